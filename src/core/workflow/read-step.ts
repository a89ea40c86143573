import { Field } from '../oam/application/field.js';
import type { WorkflowStep } from '../oam/application/model.js';
import type { Problem } from '../objects/errors.js';
import { parseKubePath } from '../objects/field-path.js';
import type { Action, WorkflowContext } from './action.js';
import { checkCondition } from './condition.js';
import { lateResourcesLike } from './late-resources.js';
import { readDuration } from './steps/fields.js';
import { readAction } from './steps/index.js';

/** All that can be known of one step before the run. */
export interface ReadStep {
  readonly written: WorkflowStep;
  readonly group?: WorkflowStep;
  /** For a step that `takesInputs` this is a draft, and the step is read again during the run. */
  readonly action: Action;
  readonly timeoutMs?: number;
  /** A condition, its own or its group's, can keep it from running. */
  readonly isConditional: boolean;
}

/** `steps` are all those of the workflow. */
export function readStep(
  written: WorkflowStep,
  steps: readonly WorkflowStep[],
  context: WorkflowContext,
  problems: Problem[],
): ReadStep {
  const read = takesInputs(written) ? readDraft : readAction;
  const action = read(written, context, problems);
  const fields = new Field(
    { timeout: written.timeout, subSteps: written.subSteps },
    written.locate,
    problems,
  );
  const timeoutMs = readDuration(fields.get('timeout'));
  if (written.subSteps.length > 0 && written.type !== 'step-group') {
    fields
      .get('subSteps')
      .reject(`cannot be in a step of type "${written.type}"`, 'Put them in a step-group.');
  }
  if (hasCondition(written))
    problems.push(
      ...checkCondition(
        written,
        steps.map(({ name }) => name),
      ),
    );

  const group = steps.find(({ subSteps }) => subSteps.includes(written));
  const isConditional = hasCondition(written) || (group !== undefined && hasCondition(group));
  if (isConditional && action.batches?.length) problems.push(mayBeSkipped(written));
  return { written, group, action, timeoutMs, isConditional };
}

/** Whether inputs change the step's own properties. Those of `apply-component` go to its component. */
export function takesInputs({ type, inputs }: WorkflowStep): boolean {
  return type !== 'apply-component' && inputs.some(({ parameterKey }) => parameterKey);
}

function hasCondition(step: WorkflowStep): boolean {
  return Boolean(step.if) && step.if !== 'always';
}

/** Reads a step before its inputs have values. Mistakes that those values may fix are not reported yet. */
function readDraft(step: WorkflowStep, context: WorkflowContext, problems: Problem[]): Action {
  const found: Problem[] = [];
  const lateProperties = step.inputs.flatMap(({ parameterKey = '' }) =>
    parseKubePath(parameterKey).slice(0, 1),
  );
  const {
    batches = [],
    lateResources = [],
    ...action
  } = readAction({ ...step, lateProperties }, context, found);
  problems.push(...found);
  const drafts = batches.map(({ resources }) =>
    lateResourcesLike(resources.map(({ source }) => source.object)),
  );
  const late = [...lateResources, ...drafts];
  const isSound = found.every(({ severity }) => severity === 'warning');
  if (isSound && late.length > 0) problems.push(waitsForInputs(step));
  return { ...action, lateResources: late, isOpenEnded: true };
}

function waitsForInputs({ name, locate }: WorkflowStep): Problem {
  return {
    severity: 'warning',
    code: 'oam/waits-for-inputs',
    message: `Step "${name}" takes inputs, so what it does is known only during \`up\`.`,
    at: locate(['inputs']),
  };
}

function mayBeSkipped({ name, locate }: WorkflowStep): Problem {
  return {
    severity: 'warning',
    code: 'workflow/conditional',
    message: `The plan assumes that step "${name}" runs. If its condition is false, its objects are pruned instead.`,
    at: locate(['if']),
  };
}
