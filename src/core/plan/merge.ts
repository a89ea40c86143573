import { type DataMap, getOwn, isMap, setOwn, valueAt } from '../objects/data.js';
import type { KubeObject } from '../objects/object.js';
import type { FieldPath } from '../objects/origin.js';
import { isSecret } from '../objects/secrets.js';
import {
  type FieldSet,
  isAppliedByKeelson,
  isOwnedWhole,
  type ManagedFields,
  managedFieldsOf,
  UPDATE_MANAGER,
} from './managed-fields.js';
import { COPY_ANNOTATIONS } from './normalize.js';

/**
 * Server-side apply can remove only the fields that Keelson itself has applied, and refuses a list with a repeated
 * key. Where an update needs more, Keelson merges the desired object over the live one itself, and sends a patch.
 */
export interface Merge {
  /** The field managers whose fields go, as Keelson's own do, unless the desired object has them. */
  readonly replacedManagers: readonly string[];
  /** Fields of others that cannot stand beside the desired ones, as paths into the merged object. */
  readonly displaced: readonly FieldPath[];
}

export const PLAIN_MERGE: Merge = { replacedManagers: [], displaced: [] };

/** Who owns one node of the live object: the managers that the merge speaks for, and all the others. */
interface Owners {
  readonly ours: readonly FieldSet[];
  readonly theirs: readonly FieldSet[];
}

/** The desired object, with those parts of the live one that others have added. */
export function mergeOverLive(desired: KubeObject, live: KubeObject, merge: Merge): KubeObject {
  // With a map of annotations to merge into, those that nobody owns stay.
  const metadata = { annotations: {}, ...desired.metadata };
  const merged = structuredClone(
    mergeMaps({ ...desired, metadata }, live, ownersOf(live, merge)),
  ) as KubeObject;
  for (const annotation of COPY_ANNOTATIONS) delete merged.metadata.annotations?.[annotation];
  for (const path of merge.displaced) removeAt(merged, path);
  return merged;
}

/** The JSON merge patch that turns the live object into the merged one. */
export function patchFor(merged: KubeObject, live: KubeObject, resourceVersion?: string): DataMap {
  const { status: _status, metadata, ...content } = withRemovedFieldsAsNull(merged, live);
  return { ...content, metadata: { ...(metadata as DataMap), managedFields: undefined, resourceVersion } };
}

/** The fields that the server objects to, and that come from the live object rather than the desired one. */
export function fieldsInTheWay(
  merged: KubeObject,
  desired: KubeObject,
  refused: readonly FieldPath[],
): FieldPath[] {
  const isForeign = (path: FieldPath): boolean =>
    valueAt(desired, path) === undefined && valueAt(merged, path) !== undefined;
  const named = refused.flatMap((path) => {
    const prefixes = path.map((_, index) => path.slice(0, index + 1));
    return prefixes.filter(isForeign).slice(0, 1);
  });
  // Of two fields that exclude each other, such as `value` and `valueFrom`, the server may name the desired one.
  const siblings = refused.flatMap((path) => {
    const parent = path.slice(0, -1);
    const fields = valueAt(merged, parent);
    if (!isMap(fields) || parent.length < 2) return [];
    return Object.keys(fields).map((field) => [...parent, field]);
  });
  // One at a time, since removing an item of a list moves those after it.
  return named.length > 0 ? named.slice(0, 1) : siblings.filter(isForeign);
}

function ownersOf(live: KubeObject, { replacedManagers }: Merge): Owners {
  const isKeelson = (entry: ManagedFields): boolean =>
    isAppliedByKeelson(entry) || entry.manager === UPDATE_MANAGER;
  const ours: FieldSet[] = [];
  const theirs: FieldSet[] = [];
  for (const entry of managedFieldsOf(live)) {
    const fields = entry.fieldsV1 ?? {};
    if (isKeelson(entry)) ours.push(fields);
    else if (entry.subresource || !replacedManagers.includes(entry.manager ?? '')) theirs.push(fields);
    else ours.push(isSecret(live) ? withoutData(fields) : fields);
  }
  return { ours, theirs };
}

/** A Secret's key that the source lacks may be the only copy of its value. */
function withoutData({ 'f:data': _data, ...fields }: FieldSet): FieldSet {
  return fields;
}

function ownersBelow({ ours, theirs }: Owners, step: string | undefined): Owners {
  const below = (sets: readonly FieldSet[]): FieldSet[] =>
    sets.flatMap((fields) => (step === undefined ? [] : (fields[step] ?? [])));
  return { ours: below(ours), theirs: below(theirs) };
}

function mergeValues(desired: unknown, live: unknown, owners: Owners): unknown {
  const sets = [...owners.ours, ...owners.theirs];
  const isAtomic = sets.length > 0 && sets.every(isOwnedWhole);
  if (isAtomic) return desired;
  if (isMap(desired) && isMap(live)) return mergeMaps(desired, live, owners);
  if (Array.isArray(desired) && Array.isArray(live)) return mergeLists(desired, live, owners);
  return desired;
}

function mergeMaps(desired: DataMap, live: DataMap, owners: Owners): DataMap {
  const merged: DataMap = {};
  for (const field of new Set([...Object.keys(desired), ...Object.keys(live)])) {
    const [desiredValue, liveValue] = [getOwn(desired, field), getOwn(live, field)];
    const below = ownersBelow(owners, `f:${field}`);
    const value =
      desiredValue === undefined
        ? partOfOthers(liveValue, below)
        : mergeValues(desiredValue, liveValue, below);
    if (value !== undefined) setOwn<unknown>(merged, field, value);
  }
  return merged;
}

/** The desired items come first, so that each has the same index in the merged list. */
function mergeLists(desired: readonly unknown[], live: readonly unknown[], owners: Owners): unknown[] {
  const steps = [...owners.ours, ...owners.theirs].flatMap(Object.keys).filter((step) => step !== '.');
  if (steps.length === 0) return [...desired];
  const keyFields = new Set(steps.flatMap((step) => (step.startsWith('k:') ? Object.keys(keyIn(step)) : [])));
  const keyOf = (item: unknown): string => itemKey(item, [...keyFields].sort());
  const stepOfKey = new Map(steps.map((step) => [keyOf(keyIn(step)), step]));
  const ownersOfItem = (item: unknown): Owners => ownersBelow(owners, stepOfKey.get(keyOf(item)));
  const liveItems = new Map(live.map((item) => [keyOf(item), item]));
  const desiredKeys = new Set(desired.map(keyOf));
  return [
    ...desired.map((item) => mergeValues(item, liveItems.get(keyOf(item)), ownersOfItem(item))),
    ...live.filter((item) => !desiredKeys.has(keyOf(item)) && isItemOfOthers(ownersOfItem(item))),
  ];
}

function keyIn(step: string): DataMap {
  return JSON.parse(step.slice('k:'.length));
}

/** A port's protocol is a part of its key, and the only such part in Kubernetes that has a default. */
function itemKey(item: unknown, keyFields: readonly string[]): string {
  if (keyFields.length === 0) return JSON.stringify(item);
  const valueOfField = (field: string): unknown =>
    valueAt(item, [field]) ?? (field === 'protocol' ? 'TCP' : '');
  return JSON.stringify(keyFields.map(valueOfField));
}

/** Editing a field of one of our items does not make the item somebody else's. */
function isItemOfOthers({ ours, theirs }: Owners): boolean {
  return ours.length === 0 || theirs.some((fields) => isOwnedWhole(fields) || '.' in fields);
}

/**
 * The part that is kept of a live value which the desired object lacks. A value with no owner was set by the server.
 */
function partOfOthers(live: unknown, owners: Owners): unknown {
  if (owners.ours.length === 0) return live;
  if (owners.theirs.length === 0) return undefined;
  if (owners.theirs.every(isOwnedWhole)) return live;
  if (Array.isArray(live)) return mergeLists([], live, owners);
  return isMap(live) ? mergeMaps({}, live, owners) : live;
}

function removeAt(root: DataMap, path: FieldPath): void {
  const [parent, step] = [valueAt(root, path.slice(0, -1)), path.at(-1)];
  if (Array.isArray(parent) && typeof step === 'number') parent.splice(step, 1);
  if (isMap(parent) && typeof step === 'string') delete parent[step];
}

function withRemovedFieldsAsNull(merged: DataMap, live: DataMap): DataMap {
  const patch = { ...merged };
  for (const [field, before] of Object.entries(live)) {
    const after = getOwn(merged, field);
    if (after === undefined) setOwn<unknown>(patch, field, null);
    else if (isMap(after) && isMap(before))
      setOwn<unknown>(patch, field, withRemovedFieldsAsNull(after, before));
  }
  return patch;
}
