import type { SourcedObject } from './object.js';
import type { Origin } from './origin.js';

/** A part of the sources that could not be rendered, such as a remote chart under `--offline`. */
export interface Unseen {
  /** Says what was not rendered, and why. */
  message: string;
  at: Origin;
  next?: string;
  /** The Flux or Argo CD object that would apply its objects. */
  owner?: SourcedObject;
  /** Where its namespaced objects would go. Absent if they could go anywhere. */
  namespace?: string;
  /** The name of each of its objects is expected to hold one of these. Absent if it could be any name. */
  names?: readonly string[];
}

/** Whether an object that seems to be missing could be among those that were not seen. */
export function couldExplain(unseen: Unseen, target: { namespace?: string; name?: string }): boolean {
  const { namespace, name } = target;
  if (namespace && unseen.namespace !== undefined && namespace !== unseen.namespace) return false;
  return name === undefined || (unseen.names?.some((part) => name.includes(part)) ?? true);
}
