import { type DataMap, getOwn, isMap, setOwn, valueAt } from '../objects/data.js';
import type { KubeObject } from '../objects/object.js';
import type { FieldPath } from '../objects/origin.js';

/**
 * The object with the live values at these paths. Leaving the fields out instead would make the server
 * reset those that only Keelson has ever set.
 */
export function withLiveValues(
  object: KubeObject,
  live: KubeObject,
  paths: readonly FieldPath[],
): KubeObject {
  if (paths.length === 0) return object;
  const copy = structuredClone(object);
  for (const path of paths) {
    const value = valueAt(live, path);
    if (value === undefined) deleteAt(copy, path);
    else setAt(copy, path, value);
  }
  return copy;
}

function deleteAt(root: DataMap, path: FieldPath): void {
  const [holder, field] = [valueAt(root, path.slice(0, -1)), path.at(-1)];
  if (isMap(holder) && typeof field === 'string') delete holder[field];
}

function setAt(root: DataMap, path: FieldPath, value: unknown): void {
  const [holder, field] = [holderOf(root, path), path.at(-1)];
  if (Array.isArray(holder) && typeof field === 'number') holder[field] = value;
  if (isMap(holder) && typeof field === 'string') setOwn<unknown>(holder, field, value);
}

/** What holds the last step of a path. Maps on the way are made; items of lists are not. */
function holderOf(root: DataMap, path: FieldPath): unknown {
  let holder: unknown = root;
  for (const [index, step] of path.slice(0, -1).entries()) {
    const leadsToMap = typeof path[index + 1] === 'string';
    if (isMap(holder) && typeof step === 'string' && leadsToMap) {
      setOwn<unknown>(holder, step, getOwn(holder, step) ?? {});
    }
    holder = valueAt(holder, [step]);
  }
  return holder;
}
