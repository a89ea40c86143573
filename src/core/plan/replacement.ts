import { isDeepStrictEqual } from 'node:util';
import { describeAddress, holdsData } from '../ledger/address.js';
import { valueAt } from '../objects/data.js';
import type { Problem } from '../objects/errors.js';
import { parseKubePath } from '../objects/field-path.js';
import { type KubeObject, originOf } from '../objects/object.js';
import { describePath, type FieldPath } from '../objects/origin.js';
import type { DesiredResource } from './desired.js';
import type { Consent } from './types.js';

/** The changed fields for which a policy wants the object deleted and created again. */
export function changedRecreateFields(
  { policy }: DesiredResource,
  live: KubeObject,
  result: KubeObject,
): string[] {
  return (policy.recreateOn ?? [])
    .filter((path) => !isDeepStrictEqual(valueAt(live, path), valueAt(result, path)))
    .map(describePath);
}

export function whyReplaced(fields: readonly string[]): string {
  return `${fields.join(', ')} cannot change in place`;
}

/** The flags that a replacement needs and lacks. `claims` are those that would be deleted with the object. */
export function missingFlags(
  { address, policy }: DesiredResource,
  fields: readonly string[],
  claims: readonly string[],
  consent: Consent,
): string[] {
  const isInPolicy = (field: string): boolean =>
    policy.recreateOn?.some((named) => overlap(named, parseKubePath(field))) ?? false;
  const mayReplace = consent.replace || policy.recreate || fields.every(isInPolicy);
  const losesData = holdsData(address) || claims.length > 0;
  return [
    ...(mayReplace ? [] : ['--replace']),
    ...(losesData && !consent.deleteData ? ['--delete-data'] : []),
  ];
}

export function refusedReplacement(
  { address, source }: DesiredResource,
  fields: readonly string[],
  why: string,
  flags: readonly string[],
): Problem {
  return {
    severity: 'error',
    code: 'up/immutable',
    message: `${describeAddress(address)} would have to be deleted and created again: ${why}.`,
    at: originOf(source, parseKubePath(fields[0] ?? '')),
    next: `Undo the change, give the object a new name, or allow it with ${flags.join(' ')}.`,
  };
}

export function refusedScaling({ address, source }: DesiredResource, claims: readonly string[]): Problem {
  return {
    severity: 'error',
    code: 'up/deletes-claims',
    message: `Scaling ${describeAddress(address)} down would delete the claims ${claims.join(', ')}.`,
    at: originOf(source, ['spec', 'replicas']),
    next: 'Set persistentVolumeClaimRetentionPolicy.whenScaled to Retain, or allow it with --delete-data.',
  };
}

/** Whether one path lies within the other. */
function overlap(first: FieldPath, second: FieldPath): boolean {
  return first.every((step, index) => index >= second.length || step === second[index]);
}
