import { parseFieldPath } from '../../cue/field-path.js';
import { ANY_VALUE } from '../../cue/types.js';
import { fillStepInputs } from '../../oam/application/inputs.js';
import type { DataMap } from '../../objects/data.js';
import { type Problem, UserError } from '../../objects/errors.js';
import type { Outline, StepContext } from '../action.js';
import type { Operation, OperationAction } from '../operations/operation.js';
import type { Call } from './evaluation.js';
import type { StepTemplate } from './step-template.js';

/**
 * What a step will do, found by going through its template without running anything. Whatever only the run knows
 * is a stand-in that notices when it is read. An operation that was found without reading one is certain.
 */
export function previewTemplate(template: StepTemplate): Outline {
  const { problems } = template.context;
  let readsOfUnknowns = 0;
  const unknown = (): symbol => {
    readsOfUnknowns++;
    return ANY_VALUE;
  };
  const revision = { appRevision: unknown, appRevisionNum: unknown };
  const evaluation = template.evaluate(revision, propertiesWith(unknown, template.context));
  const outlines: Outline[] = [];
  const seen = new Set<Operation>();
  while (true) {
    const readsBefore = readsOfUnknowns;
    const call = evaluation.next();
    const isCertain = readsOfUnknowns === readsBefore;
    if (!call) return mergeOutlines([...outlines, ...(isCertain ? [] : hiddenOutlines(template, seen))]);

    const operation = template.operationOf(call);
    seen.add(operation);
    const action = isCertain ? tryAction(template, call) : undefined;
    if (action) outlines.push(action);
    if (!isCertain) {
      problems.push(...missingProperties(template, call));
      outlines.push({ ...operation.outline?.(call.args, template.context), isOpenEnded: true });
    }
    evaluation.record(call, action?.results ? () => action.results : unknown);
  }
}

/** The step's properties, with a stand-in for the value of each input that is still to come. */
function propertiesWith(standIn: unknown, { step, problems }: StepContext): DataMap {
  if (!step.lateProperties) return step.properties;
  try {
    return fillStepInputs(step, new Map(step.inputs.map(({ from }) => [from, standIn]))).properties;
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    problems.push(...error.problems);
    return step.properties;
  }
}

function tryAction(template: StepTemplate, call: Call): OperationAction | undefined {
  try {
    return template.actionOf(call);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    template.context.problems.push(...error.problems.filter((problem) => !isAboutLate(problem, template)));
    return undefined;
  }
}

/** The faults of an uncertain call that no result or input can fix. */
function missingProperties(template: StepTemplate, { faults }: Call): Problem[] {
  const missing = template.explain(faults).filter(({ code }) => code === 'oam/missing-property');
  return missing.filter((problem) => !isAboutLate(problem, template));
}

/** Whether it is about a property that an input will fill in. */
function isAboutLate({ at }: Problem, { context }: StepTemplate): boolean {
  const [name] = parseFieldPath(at?.property ?? '') ?? [];
  return context.step.lateProperties?.some((late) => late === name) ?? false;
}

/** A condition or a loop over something unknown may yield any operation that the template names. */
function hiddenOutlines({ operations, context }: StepTemplate, seen: ReadonlySet<Operation>): Outline[] {
  return operations.map((operation) => {
    const { effect, ...outline } = operation.outline?.({}, context) ?? {};
    return {
      ...outline,
      isOpenEnded: true,
      effect: effect && !seen.has(operation) ? `perhaps ${effect}` : undefined,
    };
  });
}

function mergeOutlines(outlines: readonly Outline[]): Outline {
  const effects = new Set(outlines.flatMap(({ effect }) => effect ?? []));
  return {
    batches: outlines.flatMap(({ batches = [] }) => batches),
    lateResources: outlines.flatMap(({ lateResources = [] }) => lateResources),
    placements: outlines.flatMap(({ placements = [] }) => placements),
    removals: outlines.flatMap(({ removals = [] }) => removals),
    isOpenEnded: outlines.some(({ isOpenEnded }) => isOpenEnded),
    effect: [...effects].join('; ') || undefined,
  };
}
