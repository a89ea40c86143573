import { FIELD_MANAGER } from '../cluster/writer.js';
import { listAt } from '../objects/data.js';
import type { KubeObject } from '../objects/object.js';

/** Keelson's field manager for writes other than server-side apply, so that their fields can be told apart. */
export const UPDATE_MANAGER = 'keelson-overwrite';

/**
 * The fields that a manager owns, as a tree. A key is `f:NAME` for a field, `k:{…}` or `v:VALUE` for an item of a
 * list, or `.` for the node itself. A node with no keys is owned whole.
 */
export interface FieldSet {
  readonly [step: string]: FieldSet;
}

/** An item of `metadata.managedFields`. */
export interface ManagedFields {
  readonly manager?: string;
  readonly operation?: string;
  readonly subresource?: string;
  readonly fieldsV1?: FieldSet;
}

export function managedFieldsOf(live: KubeObject): readonly ManagedFields[] {
  return listAt(live, ['metadata', 'managedFields']) as readonly ManagedFields[];
}

export function isAppliedByKeelson({ manager, operation }: ManagedFields): boolean {
  return manager === FIELD_MANAGER && operation === 'Apply';
}

export function isOwnedWhole(fields: FieldSet): boolean {
  return Object.keys(fields).length === 0;
}

/** The managers once Keelson alone owns what it has applied. A field with a second owner could never be removed. */
export function withKeelsonAsSoleOwner(managers: readonly ManagedFields[]): ManagedFields[] {
  const applied = managers.find(isAppliedByKeelson)?.fieldsV1 ?? {};
  return managers.flatMap((entry) => {
    if (isAppliedByKeelson(entry) || entry.subresource) return [entry];
    const fieldsV1 = difference(entry.fieldsV1 ?? {}, applied);
    return entry.manager === UPDATE_MANAGER || isOwnedWhole(fieldsV1) ? [] : [{ ...entry, fieldsV1 }];
  });
}

function difference(fields: FieldSet, removed: FieldSet): FieldSet {
  const remaining = Object.entries(fields).flatMap(([step, below]) => {
    if (!removed[step]) return [[step, below]];
    const rest = difference(below, removed[step]);
    return isOwnedWhole(rest) ? [] : [[step, rest]];
  });
  return Object.fromEntries(remaining);
}
