import { Field } from '../oam/application/field.js';
import type { Application, Component, Workflow, WorkflowStep } from '../oam/application/model.js';
import { allSteps } from '../oam/application/workflow.js';
import { checkExpression } from '../oam/expressions.js';
import type { Problem } from '../objects/errors.js';
import { parseKubePath } from '../objects/field-path.js';
import type { Action, WorkflowContext } from './action.js';
import { checkCondition } from './condition.js';
import { lateResourcesLike } from './late-resources.js';
import { type Order, orderSteps } from './order.js';
import { readDuration } from './steps/fields.js';
import { readAction } from './steps/index.js';

/** An Application's workflow, checked and ready to run. */
export interface Program {
  readonly context: WorkflowContext;
  readonly order: Order;
  /** In the order they were written. A step that `takesInputs` is read again during the run. */
  readonly actions: ReadonlyMap<WorkflowStep, Action>;
  readonly timeoutsMs: ReadonlyMap<WorkflowStep, number | undefined>;
}

/** It can be run only if no error was added to `problems`. */
export function readProgram(context: WorkflowContext, problems: Problem[]): Program {
  const { application } = context.oamApp;
  const workflow = withComponentsTogether(application);
  const actions = new Map<WorkflowStep, Action>();
  const timeoutsMs = new Map<WorkflowStep, number | undefined>();
  const steps = allSteps(workflow);
  const stepNames = steps.map(({ name }) => name);
  for (const step of steps) {
    const read = takesInputs(step) ? readDraft : readAction;
    actions.set(step, read(step, context, problems));
    const fields = new Field({ timeout: step.timeout, subSteps: step.subSteps }, step.locate, problems);
    timeoutsMs.set(step, readDuration(fields.get('timeout')));
    if (step.subSteps.length > 0 && step.type !== 'step-group') {
      const reason = `cannot be in a step of type "${step.type}"`;
      fields.get('subSteps').reject(reason, 'Put them in a step-group.');
    }
    if (isConditional(step)) problems.push(...checkCondition(step, stepNames));
  }
  const outputs = [...application.components, ...steps].flatMap((producer) => producer.outputs);
  for (const { valueFrom, locate } of outputs) {
    problems.push(...checkExpression(valueFrom, () => locate(['valueFrom'])));
  }
  const componentsOf = (step: WorkflowStep): Component[] =>
    actions.get(step)?.placements?.map(({ component }) => component) ?? [];
  return { context, order: orderSteps(workflow, componentsOf, problems), actions, timeoutsMs };
}

/** Whether inputs change the step's own properties. Those of `apply-component` go to its component. */
export function takesInputs({ type, inputs }: WorkflowStep): boolean {
  return type !== 'apply-component' && inputs.some(({ parameterKey }) => parameterKey);
}

export function isConditional(step: WorkflowStep): boolean {
  return Boolean(step.if) && step.if !== 'always';
}

/** One `deploy` does what the implied step for each component would, and lets the graph order their objects. */
function withComponentsTogether({ workflow }: Application): Workflow {
  const [first] = workflow.steps;
  if (!workflow.isImplied || first?.type !== 'apply-component') return workflow;
  return { ...workflow, steps: [{ ...first, name: 'deploy', type: 'deploy', properties: {} }] };
}

/** What can be said of a step before its inputs have values. Mistakes that they may cure are not reported yet. */
function readDraft(step: WorkflowStep, context: WorkflowContext, problems: Problem[]): Action {
  const found: Problem[] = [];
  const { foreseen = [], guesses = [], ...action } = readAction(step, context, found);
  const filled = step.inputs.flatMap(({ parameterKey = '' }) => parseKubePath(parameterKey).slice(0, 1));
  const lasting = found.filter(
    ({ message }) => !filled.some((key) => message.startsWith(`properties.${key}`)),
  );
  problems.push(...lasting);
  if (lasting.every(({ severity }) => severity === 'warning')) problems.push(waitsForInputs(step));
  const drafted = foreseen.map(({ objects }) =>
    lateResourcesLike(objects.map(({ source }) => source.object)),
  );
  return { ...action, guesses: [...guesses, ...drafted], isOpenEnded: true };
}

function waitsForInputs({ name, locate }: WorkflowStep): Problem {
  return {
    severity: 'warning',
    code: 'oam/waits-for-inputs',
    message: `Step "${name}" takes inputs, so what it does is known only during \`up\`.`,
    at: locate(['inputs']),
  };
}
