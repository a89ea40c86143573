import type { Entry } from '../ledger/format.js';
import { type DataMap, getOwn, isMap, setOwn, valueAt } from '../objects/data.js';
import type { KubeObject } from '../objects/object.js';
import type { FieldPath } from '../objects/origin.js';
import type { DesiredResource } from './desired.js';
import { RESTART_COUNT, restartCountOf } from './restarts.js';
import type { Operation } from './types.js';

const NOT_CONTENT = new Set(['apiVersion', 'kind', 'metadata', 'status']);

/** The fields that an update leaves as they are. The empty path means that there is to be no update. */
export function pathsKeptLive(
  desired: DesiredResource,
  live: KubeObject,
  { entry, isScaled, restarts }: { entry?: Entry; isScaled: boolean; restarts: boolean },
): FieldPath[] {
  const occasion = entry?.source === desired.digest ? 'drift' : 'update';
  const rules = (desired.policy.applyOnce ?? []).filter(({ when }) => when === 'always' || when === occasion);
  const paths = rules.flatMap(({ path, when }): FieldPath[] => {
    if (path.length > 0 || entry?.source !== undefined) return [path];
    // An object that the app has never written needs its labels, even if its content must stay.
    const content = Object.keys({ ...live, ...desired.object }).filter((field) => !NOT_CONTENT.has(field));
    return when === 'always' ? content.map((field) => [field]) : [];
  });
  if (isScaled) paths.push(['spec', 'replicas']);
  // Taking the count off the Pod template would restart the workload once more.
  if (restarts || restartCountOf(live) > 0) paths.push(RESTART_COUNT);
  return paths;
}

/**
 * The desired object, with the live values of the fields that are kept. Leaving those fields out instead would make
 * the server reset the ones that only Keelson has ever set.
 */
export function objectToSend({ desired, keptLive, restartCount }: Operation, live: KubeObject): KubeObject {
  if (keptLive.length === 0) return desired.object;
  const copy = structuredClone(desired.object);
  for (const path of keptLive) {
    const value = valueAt(live, path);
    if (value === undefined) deleteAt(copy, path);
    else setAt(copy, path, value);
  }
  if (restartCount) setAt(copy, RESTART_COUNT, String(restartCount));
  return copy;
}

function deleteAt(root: DataMap, path: FieldPath): void {
  const [parent, field] = [valueAt(root, path.slice(0, -1)), path.at(-1)];
  if (isMap(parent) && typeof field === 'string') delete parent[field];
}

function setAt(root: DataMap, path: FieldPath, value: unknown): void {
  const [parent, field] = [parentOf(root, path), path.at(-1)];
  if (Array.isArray(parent) && typeof field === 'number') parent[field] = value;
  if (isMap(parent) && typeof field === 'string') setOwn<unknown>(parent, field, value);
}

/** The map or list that has the last step of a path. Maps on the way are made; items of lists are not. */
function parentOf(root: DataMap, path: FieldPath): unknown {
  let parent: unknown = root;
  for (const [index, step] of path.slice(0, -1).entries()) {
    const leadsToMap = typeof path[index + 1] === 'string';
    if (isMap(parent) && typeof step === 'string' && leadsToMap) {
      setOwn<unknown>(parent, step, getOwn(parent, step) ?? {});
    }
    parent = valueAt(parent, [step]);
  }
  return parent;
}
