import type { Field } from '../../oam/application/field.js';
import { USE_CONTROLLER } from '../../oam/definitions/runnable.js';
import type { DataMap } from '../../objects/data.js';
import type { Action, Outline, StepContext } from '../action.js';

/** Something that a step's template can ask for. Its CUE side is in templates/definitions/vela. */
export interface Operation {
  /** Reads its `$params`, with no cluster. What the action gives becomes its `$returns`. */
  read(args: Field, context: StepContext): OperationAction;
  /** What it may do when its arguments depend on the run. `draft` has those that seem to be known. */
  outline?(draft: DataMap, context: StepContext): Outline;
  /** An argument that has no value is left out, instead of being an error. */
  readonly takesIncompleteArgs?: boolean;
}

export interface OperationAction extends Action {
  /** Its results, if they are known before the run. It is then never performed. */
  readonly results?: DataMap;
  /** Doing it twice is not the same as doing it once, so its results are kept for the revision. */
  readonly isSentOnce?: boolean;
}

/** Ends a pass through a template, which starts again after a pause. The message says what it waits for. */
export class NotYet extends Error {}

/** The action of an operation that only gives results. */
export function giving(results: DataMap): OperationAction {
  return { results, perform: async () => results };
}

/** For an argument that KubeVela has and Keelson lacks, and that must not be passed over. */
export function rejectIfGiven(argument: Field): void {
  if (argument.entries().length > 0) argument.reject('is not supported', USE_CONTROLLER);
}
