import { isDeepStrictEqual } from 'node:util';
import { type DataMap, getOwn, isMap } from '../objects/data.js';
import type { KubeObject } from '../objects/object.js';
import { describePath, type FieldPath } from '../objects/origin.js';
import { isSecret, MASK, withoutSecrets } from '../objects/secrets.js';

/** One field that differs. `before` is absent for an added field, and `after` for a removed one. */
export interface FieldChange {
  path: string;
  keyedPath?: string;
  before?: unknown;
  after?: unknown;
}

interface Difference {
  path: FieldPath;
  before: unknown;
  after: unknown;
}

/** The fields that differ between two states of an object, with a Secret's values masked. */
export function diffFields(before: KubeObject, after: KubeObject): FieldChange[] {
  const found = [...differences(contentOf(before), contentOf(after), [])];
  return found.map((difference) => toFieldChange(difference, isSecret(after)));
}

/** As `diffFields`, for an object that the server has not filled in: what it leaves out may be a default. */
export function diffWrittenFields(live: KubeObject, written: KubeObject): FieldChange[] {
  return diffFields(live, written).filter((change) => change.after !== undefined);
}

/** What an author can mean by an object: no status, and none of the server's bookkeeping. */
function contentOf(object: KubeObject): DataMap {
  const { status: _status, apiVersion: _apiVersion, ...content } = object;
  const { labels = {}, annotations = {}, finalizers, ownerReferences } = withoutSecrets(object).metadata;
  // With an empty map in place of an absent one, the first key to come and the last to go show by name.
  return { data: {}, ...content, metadata: { labels, annotations, finalizers, ownerReferences } };
}

function* differences(before: unknown, after: unknown, path: FieldPath): Generator<Difference> {
  if (isDeepStrictEqual(before, after)) return;
  if (isMap(before) && isMap(after)) yield* mapDifferences(before, after, path);
  else if (isListOfMaps(before) && isListOfMaps(after)) yield* listDifferences(before, after, path);
  else yield { path, before, after };
}

function* mapDifferences(before: DataMap, after: DataMap, path: FieldPath): Generator<Difference> {
  for (const key of new Set([...Object.keys(before), ...Object.keys(after)])) {
    yield* differences(getOwn(before, key), getOwn(after, key), [...path, key]);
  }
}

/** Pairs items by name where they have one, so that an inserted item does not shift all that follow. */
function* listDifferences(before: DataMap[], after: DataMap[], path: FieldPath): Generator<Difference> {
  const [oldNames, newNames] = [indexByName(before), indexByName(after)];
  if (!oldNames || !newNames) {
    for (let index = 0; index < Math.max(before.length, after.length); index++) {
      yield* differences(before[index], after[index], [...path, index]);
    }
    return;
  }
  for (const [name, index] of oldNames) {
    if (!newNames.has(name)) yield { path: [...path, index], before: before[index], after: undefined };
  }
  for (const [name, index] of newNames) {
    yield* differences(before[oldNames.get(name) ?? -1], after[index], [...path, index]);
  }
  const oldOrder = [...oldNames.keys()].filter((name) => newNames.has(name));
  const newOrder = [...newNames.keys()].filter((name) => oldNames.has(name));
  if (!isDeepStrictEqual(oldOrder, newOrder)) yield { path, before: oldOrder, after: newOrder };
}

function indexByName(items: readonly DataMap[]): Map<string, number> | undefined {
  const indexes = new Map<string, number>();
  for (const [index, { name }] of items.entries()) {
    if (typeof name !== 'string' || indexes.has(name)) return undefined;
    indexes.set(name, index);
  }
  return indexes;
}

function isListOfMaps(value: unknown): value is DataMap[] {
  return Array.isArray(value) && value.every(isMap);
}

function toFieldChange({ path, before, after }: Difference, inSecret: boolean): FieldChange {
  const hidden = inSecret && (path[0] === 'data' || path[0] === 'stringData');
  const change: FieldChange = { path: describePath(path) };
  if (before !== undefined) change.before = hidden ? MASK : before;
  if (after !== undefined) change.after = hidden ? MASK : after;
  return change;
}
