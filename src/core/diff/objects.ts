import { groupBy } from '../objects/collections.js';
import { isWithin, parseKubePath } from '../objects/field-path.js';
import { type KubeObject, nameOf, type SourcedObject } from '../objects/object.js';
import { CustomKinds } from '../openapi/custom.js';
import { diffFields, type FieldChange } from './fields.js';

/** Objects by their ids. */
export type ObjectSet = ReadonlyMap<string, SourcedObject>;

/** An object that only one of two sets has, or that differs between them. */
export interface ObjectChange {
  readonly id: string;
  /** The id that the object had before the hash in its name changed. */
  readonly formerId?: string;
  readonly action: 'create' | 'update' | 'delete';
  readonly before?: SourcedObject;
  readonly after?: SourcedObject;
  /** A new object lists all that it holds, and a deleted one nothing. */
  readonly fields: readonly FieldChange[];
}

/** The suffix that Kustomize gives a generated name, or a checksum that a chart or construct appends. */
const HASH_SUFFIX = /-([2456789bcdfghkmt]{10}|[0-9a-f]{8,64})$/;

/** Compares two sets of objects. A value that is made anew at every render is no change. */
export function diffObjects(before: ObjectSet, after: ObjectSet): ObjectChange[] {
  const customKinds = new CustomKinds([...after.values()].map(({ object }) => object));
  const formerIds = renamedObjects(before, after);
  const changes: ObjectChange[] = [];
  for (const [id, current] of after) {
    const formerId = formerIds.get(id);
    const old = before.get(formerId ?? id);
    if (!old) {
      const fields = diffFields(emptyOf(current.object), current.object);
      changes.push({ id, action: 'create', after: current, fields });
      continue;
    }
    const fields = changedFields(old, current, customKinds);
    if (fields.length > 0)
      changes.push({ id, formerId, action: 'update', before: old, after: current, fields });
  }
  const renamed = new Set(formerIds.values());
  for (const [id, old] of before) {
    if (!after.has(id) && !renamed.has(id)) changes.push({ id, action: 'delete', before: old, fields: [] });
  }
  return changes;
}

function changedFields(before: SourcedObject, after: SourcedObject, customKinds: CustomKinds): FieldChange[] {
  const [old, current] = [before.object, after.object];
  const identity = [
    { path: 'apiVersion', before: old.apiVersion, after: current.apiVersion },
    { path: 'metadata.name', before: nameOf(old), after: nameOf(current) },
  ].filter((field) => field.before !== field.after);
  // A fixed value that becomes a random one is a change, so a field must be random on both sides.
  const isRandom = ({ path }: FieldChange): boolean =>
    [before, after].every(({ randomFields }) =>
      randomFields?.some((at) => isWithin(parseKubePath(path), at)),
    );
  return [...identity, ...diffFields(old, current, customKinds)].filter((field) => !isRandom(field));
}

/** Maps the new id of each object whose name has a new hash or random suffix to its old id. */
function renamedObjects(before: ObjectSet, after: ObjectSet): Map<string, string> {
  const onlyIn = (set: ObjectSet, other: ObjectSet): Map<string, string[]> => {
    const ids = [...set.keys()].filter((id) => !other.has(id));
    return groupBy(ids, (id) => stemOf(id, set.get(id)));
  };
  const gone = onlyIn(before, after);
  const formerIds = new Map<string, string>();
  for (const [stem, [id, ...rivals]] of onlyIn(after, before)) {
    const [formerId, ...formerRivals] = gone.get(stem) ?? [];
    if (id && formerId && rivals.length + formerRivals.length === 0) formerIds.set(id, formerId);
  }
  return formerIds;
}

/** The part of an id that stays the same from one render to the next. */
function stemOf(id: string, sourced: SourcedObject | undefined): string {
  const isRandom = sourced?.randomFields?.some((path) => isWithin(path, ['metadata', 'name']));
  return id.replace(isRandom ? /[^-/]*$/ : HASH_SUFFIX, '*');
}

function emptyOf({ apiVersion, kind }: KubeObject): KubeObject {
  return { apiVersion, kind, metadata: {} };
}
