import type { WorkflowStep } from '../oam/application/model.js';
import type { Problem } from '../objects/errors.js';
import { groupOf } from '../objects/object.js';
import type { Resource } from '../objects/resource.js';
import type { Batch } from './action.js';
import type { LateResources } from './late-resources.js';
import { isConditional, type Program } from './program.js';

/** What a workflow is expected to have applied when it ends. */
export interface Forecast extends Batch {
  /** By `keyOfResource`, the last form of each object, where no condition can keep it from being that. */
  readonly finalForms: ReadonlyMap<string, Resource>;
  /** No condition or input can make the run differ from this. */
  readonly isCertain: boolean;
  readonly guesses: readonly LateResources[];
  readonly warnings: readonly Problem[];
}

export function forecastOf({ order, actions }: Program): Forecast {
  const objects = new Map<string, Resource>();
  const finalForms = new Map<string, Resource>();
  const warnings: Problem[] = [];
  for (const [step, { foreseen = [] }] of actions) {
    const group = order.get(step)?.group;
    const isInDoubt = isConditional(step) || (group !== undefined && isConditional(group));
    if (isInDoubt && foreseen.length > 0) warnings.push(mayBeSkipped(step));
    for (const wanted of foreseen.flatMap((batch) => batch.objects)) {
      objects.set(keyOfResource(wanted), wanted);
      if (isInDoubt) finalForms.delete(keyOfResource(wanted));
      else finalForms.set(keyOfResource(wanted), wanted);
    }
  }
  const batches = [...actions.values()].flatMap(({ foreseen = [] }) => foreseen);
  return {
    objects: [...objects.values()],
    checks: batches.flatMap(({ checks }) => checks),
    finalForms,
    isCertain: [...actions].every(([step, { isOpenEnded }]) => !isOpenEnded && !isConditional(step)),
    guesses: [...actions.values()].flatMap(({ guesses = [] }) => guesses),
    warnings,
  };
}

/** Whether applying all of the forecast at once does what running the workflow would. */
export function isOneBatch({ context, actions }: Program): boolean {
  const { application } = context.oamApp;
  if (!application.workflow.isImplied || context.policies.pruneOnFailure) return false;
  return [...actions.values()].every(({ placements = [], foreseen = [] }) => {
    const isLinked = placements.some(
      ({ component }) => component.dependsOn.length + component.inputs.length > 0,
    );
    // A component has one batch for each of its stages.
    return !isLinked && foreseen.length <= placements.length;
  });
}

export function keyOfResource({ cluster, source: { object } }: Resource): string {
  const { namespace, name } = object.metadata;
  return JSON.stringify([cluster, groupOf(object.apiVersion), object.kind, namespace, name]);
}

function mayBeSkipped({ name, locate }: WorkflowStep): Problem {
  return {
    severity: 'warning',
    code: 'workflow/conditional',
    message: `The plan assumes that step "${name}" runs. If its condition is false, its objects are pruned instead.`,
    at: locate(['if']),
  };
}
