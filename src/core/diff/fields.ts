import { isDeepStrictEqual } from 'node:util';
import { type DataMap, getOwn, isMap, valueAt } from '../objects/data.js';
import type { KubeObject } from '../objects/object.js';
import { describePath, type FieldPath } from '../objects/origin.js';
import { isSecret, MASK, withoutCopyAnnotations, withoutSecrets } from '../objects/secrets.js';
import type { CustomKinds } from '../openapi/custom.js';
import { listKeysAt } from '../openapi/list-keys.js';
import { pairItems } from './lists.js';

/** One field that differs. `before` is absent for an added field, and `after` for a removed one. */
export interface FieldChange {
  path: string;
  /** The path with list items named by their keys, as in `containers[name=web].image`, if any has one. */
  keyedPath?: string;
  before?: unknown;
  after?: unknown;
}

/** A value of one side. `shown` is the same value with Secrets masked. */
interface Side {
  value: unknown;
  shown: unknown;
}

interface Place {
  path: FieldPath;
  keyedPath: string;
  before: Side;
  after: Side;
}

/** The object whose lists are compared, and the CRDs that may say how. */
interface Kind {
  object: KubeObject;
  customKinds?: CustomKinds;
}

/** The fields that differ between two states of an object, with the values of Secrets masked. */
export function diffFields(before: KubeObject, after: KubeObject, customKinds?: CustomKinds): FieldChange[] {
  const root = { path: [], keyedPath: '', before: sideOf(before), after: sideOf(after) };
  return [...changesAt(root, { object: after, customKinds })];
}

/** As `diffFields`, for an object that the server has not filled in: what it leaves out may be a default. */
export function diffWrittenFields(live: KubeObject, written: KubeObject): FieldChange[] {
  return diffFields(live, written).filter((change) => change.after !== undefined);
}

function sideOf(written: KubeObject): Side {
  const object = withoutCopyAnnotations(withStringDataEncoded(written));
  return { value: contentOf(object), shown: contentOf(withoutSecrets(object)) };
}

/** The server stores `stringData` in `data`, so a value that only moves between them has not changed. */
function withStringDataEncoded(object: KubeObject): KubeObject {
  const { stringData, ...rest } = object;
  const data = object.data ?? {};
  if (!isSecret(object) || !isMap(stringData) || !isMap(data)) return object;
  const encoded = Object.entries(stringData).map(([key, value]) => {
    return [key, typeof value === 'string' ? Buffer.from(value).toString('base64') : value];
  });
  return { ...rest, data: { ...data, ...Object.fromEntries(encoded) } };
}

/** What an author can mean by an object: no status, and none of the server's bookkeeping. */
function contentOf(object: KubeObject): DataMap {
  const { status: _status, apiVersion: _apiVersion, ...content } = object;
  const { labels, annotations, finalizers, ownerReferences } = object.metadata;
  return { ...content, metadata: { labels, annotations, finalizers, ownerReferences } };
}

/** When one of these maps comes or goes, its keys are listed one by one. */
const LISTED_MAPS = new Set(['labels', 'annotations', 'data', 'binaryData']);

function* changesAt(place: Place, kind: Kind): Generator<FieldChange> {
  const absent = LISTED_MAPS.has(String(place.path.at(-1))) ? {} : undefined;
  const before = place.before.value ?? absent;
  const after = place.after.value ?? absent;
  if (isDeepStrictEqual(before, after)) return;
  if (place.before.shown === MASK && place.after.shown === MASK) yield changeAt(place);
  else if (isMap(before) && isMap(after)) yield* mapChanges(place, before, after, kind);
  else if (isListOfMaps(before) && isListOfMaps(after)) yield* listChanges(place, before, after, kind);
  else yield changeAt(place);
}

function* mapChanges(place: Place, before: DataMap, after: DataMap, kind: Kind): Generator<FieldChange> {
  for (const key of new Set([...Object.keys(before), ...Object.keys(after)])) {
    if (getOwn(before, key) === getOwn(after, key)) continue;
    const step = describePath([key]);
    const separator = place.keyedPath === '' || step.startsWith('[') ? '' : '.';
    const field = {
      path: [...place.path, key],
      keyedPath: `${place.keyedPath}${separator}${step}`,
      before: within(place.before, key),
      after: within(place.after, key),
    };
    yield* changesAt(field, kind);
  }
}

function* listChanges(place: Place, before: DataMap[], after: DataMap[], kind: Kind): Generator<FieldChange> {
  const isMasked = place.before.shown === MASK || place.after.shown === MASK;
  if (isMasked) return yield changeAt(place);
  const { pairs, reordered } = pairItems(
    before,
    after,
    listKeysAt(kind.object, place.path, kind.customKinds),
  );
  for (const pair of pairs) {
    const index = pair.after ?? pair.before ?? 0;
    const item = {
      path: [...place.path, index],
      keyedPath: `${place.keyedPath}[${pair.key ?? index}]`,
      before: within(place.before, pair.before),
      after: within(place.after, pair.after),
    };
    yield* changesAt(item, kind);
  }
  if (reordered) yield { ...pathsOf(place), ...reordered };
}

function within(side: Side, step: string | number | undefined): Side {
  const value = step === undefined ? undefined : (valueAt(side.value, [step]) ?? undefined);
  if (step === undefined || value === undefined) return { value: undefined, shown: undefined };
  return { value, shown: side.shown === MASK ? MASK : valueAt(side.shown, [step]) };
}

function isListOfMaps(value: unknown): value is DataMap[] {
  return Array.isArray(value) && value.every(isMap);
}

function changeAt(place: Place): FieldChange {
  const change: FieldChange = pathsOf(place);
  if (place.before.value !== undefined) change.before = place.before.shown;
  if (place.after.value !== undefined) change.after = place.after.shown;
  return change;
}

function pathsOf(place: Place): Pick<FieldChange, 'path' | 'keyedPath'> {
  const path = describePath(place.path);
  return path === place.keyedPath ? { path } : { path, keyedPath: place.keyedPath };
}
