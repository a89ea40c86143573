import { type DataMap, getOwn, isMap, setOwn, valueAt } from '../../objects/data.js';
import type { KubeObject } from '../../objects/object.js';
import type { FieldPath } from '../../objects/origin.js';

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
  for (const path of paths) put(copy, path, valueAt(live, path));
  return copy;
}

function put(root: DataMap, path: FieldPath, value: unknown): void {
  const field = path.at(-1);
  const holder = value === undefined ? valueAt(root, path.slice(0, -1)) : holderOf(root, path);
  if (Array.isArray(holder) && typeof field === 'number' && value !== undefined) holder[field] = value;
  if (!isMap(holder) || typeof field !== 'string') return;
  if (value === undefined) delete holder[field];
  else setOwn<unknown>(holder, field, value);
}

/** What holds the last step of a path. Maps on the way are made; items of lists are not. */
function holderOf(root: DataMap, path: FieldPath): unknown {
  let holder: unknown = root;
  for (const [index, step] of path.slice(0, -1).entries()) {
    const leadsToMap = typeof path[index + 1] === 'string';
    if (isMap(holder) && typeof step === 'string' && leadsToMap)
      setOwn<unknown>(holder, step, getOwn(holder, step) ?? {});
    holder = valueAt(holder, [step]);
  }
  return holder;
}
