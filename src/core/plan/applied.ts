import { digestOf } from '../ledger/digest.js';
import type { Applied } from '../ledger/format.js';
import type { KubeObject } from '../objects/object.js';
import type { FieldPath } from '../objects/origin.js';
import type { DesiredResource } from './desired.js';
import { isAppliedByKeelson, managedFieldsOf } from './managed-fields.js';

/**
 * Whoever changes or removes a field takes it out of Keelson's entry in `managedFields`. So while
 * the source and that entry stay the same, there is nothing to apply, and no request is needed to know it.
 */
export function appliedState(
  desired: DesiredResource,
  keptLive: readonly FieldPath[],
  live: KubeObject,
): Applied {
  const ours = managedFieldsOf(live).find(isAppliedByKeelson);
  return {
    sent: keptLive.length === 0 ? desired.digest : digestOf([desired.digest, keptLive]),
    fields: digestOf([live.metadata.uid, ours?.fieldsV1]),
  };
}
