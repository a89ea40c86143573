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

/** Refuses a replacement that neither the flags nor a policy allow. */
export function missingConsent(
  desired: DesiredResource,
  fields: readonly string[],
  consent: Consent,
): Problem[] {
  const { address, policy, source } = desired;
  const paths = fields.map(parseKubePath);
  const policyAsks =
    policy.recreate || paths.every((path) => policy.recreateOn?.some((named) => overlap(named, path)));
  const missing = [
    ...(consent.replace || policyAsks ? [] : ['--replace']),
    ...(consent.deleteData || !holdsData(address) ? [] : ['--delete-data']),
  ];
  if (missing.length === 0) return [];
  return [
    {
      severity: 'error',
      code: 'up/immutable',
      message: `${describeAddress(address)} would have to be deleted and created again: ${whyReplaced(fields)}.`,
      at: originOf(source, paths[0] ?? []),
      next: `Undo the change, give the object a new name, or allow it with ${missing.join(' ')}.`,
    },
  ];
}

/** Whether one path lies within the other. */
function overlap(first: FieldPath, second: FieldPath): boolean {
  return first.every((step, index) => index >= second.length || step === second[index]);
}
