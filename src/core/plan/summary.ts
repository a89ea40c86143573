import type { FieldChange } from '../diff/fields.js';
import type { Address } from '../ledger/address.js';
import type { Problem } from '../objects/errors.js';
import { idOf } from '../objects/identity.js';
import { describeOrigin, type Origin } from '../objects/origin.js';
import { HOME_CLUSTER } from '../objects/resource.js';
import type { Action, Operation, Plan, Removal } from './types.js';

export interface Placed {
  id: string;
  /** Absent for the cluster that the command was pointed at. */
  cluster?: string;
  note?: string;
}

export interface Change extends Placed {
  action: Action;
  at?: Origin;
  fields?: readonly FieldChange[];
}

/** A plan as it is shown, and as `--json` prints it. It holds no Secret value. */
export interface PlanSummary {
  changes: Change[];
  /** Objects that are no longer wanted but stay in the cluster. */
  kept: Placed[];
  findings: readonly Problem[];
  /** More changes may follow from values that are known only during the run. */
  partial?: boolean;
}

export function summarise({
  operations,
  removals,
  findings,
  bareNamespace,
  lateResources,
}: Plan): PlanSummary {
  const deleted = removals.filter(({ action }) => action === 'delete');
  const kept = removals.filter(({ action, note }) => action !== 'delete' && note);
  return {
    changes: [
      ...(bareNamespace ? [creationOf(bareNamespace)] : []),
      ...operations.map(changeOf),
      ...deleted.map((removal) => ({ ...placedRemoval(removal), action: 'delete' as const })),
    ],
    kept: kept.map(placedRemoval),
    findings,
    partial: lateResources && true,
  };
}

export function hasWrites({ operations, removals }: Plan): boolean {
  return (
    operations.some(({ action }) => action !== 'unchanged') ||
    removals.some(({ action }) => action === 'delete' || action === 'release')
  );
}

function creationOf(namespace: Address): Change {
  return { ...placed(namespace), action: 'create', note: 'the app does not own it' };
}

function changeOf({ desired, action, fields, note }: Operation): Change {
  const change = { ...placed(desired.address), action, note };
  if (action === 'unchanged') return change;
  const { origin } = desired.source;
  const at = describeOrigin(origin) ? origin : undefined;
  return { ...change, at, fields: fields.length > 0 ? fields : undefined };
}

function placedRemoval({ entry, note }: Removal): Placed {
  return { ...placed(entry.address), note };
}

export function placed(address: Address): Placed {
  return { id: idOf(address), cluster: address.cluster === HOME_CLUSTER ? undefined : address.cluster };
}
