import type { Field } from '../../oam/application/field.js';
import type { DataMap } from '../../objects/data.js';
import type { KubeObject } from '../../objects/object.js';
import type { FieldPath } from '../../objects/origin.js';
import type { Action, Outline, StepContext } from '../action.js';

/** Something that a step's template can ask for. Its CUE side is in templates/definitions/vela. */
export interface Operation {
  /** Reads its `$params`, with no cluster. What the action gives becomes its `$returns`. */
  read(args: Field, context: OperationContext): OperationAction;
  /** What it may do when its arguments depend on the run. `draft` has those that seem to be known. */
  outline?(draft: DataMap, context: StepContext): Outline;
  /** An argument that has no value is left out, instead of being an error. */
  readonly takesIncompleteArgs?: boolean;
}

export interface OperationContext extends StepContext {
  /** The object with the argument at this path merged into it, as a trait's patch would be. */
  patched(object: KubeObject, argument: FieldPath): KubeObject;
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
