import { stringAt } from '../objects/data.js';
import type { KubeObject } from '../objects/object.js';
import { failed, type Health, type HealthContext, healthy, progressing } from './status.js';

/** The scheduler sets this once a Pod needs the claim's volume. */
const SELECTED_NODE = 'volume.kubernetes.io/selected-node';

export function claimHealth(claim: KubeObject, { volumeBinding }: HealthContext): Health {
  const phase = stringAt(claim, ['status', 'phase']);
  if (phase === 'Bound') return healthy();
  if (phase === 'Lost') return failed('its volume is gone');

  const className = stringAt(claim, ['spec', 'storageClassName']);
  if (volumeBinding === 'no-such-class') {
    return progressing(`there is no StorageClass "${className}", and no free volume of that class`);
  }
  const isNeeded = claim.metadata.annotations?.[SELECTED_NODE] || stringAt(claim, ['spec', 'volumeName']);
  if (!isNeeded && volumeBinding === 'WaitForFirstConsumer') return healthy('not bound until a Pod uses it');
  if (!isNeeded && volumeBinding === 'unreadable') {
    return healthy(`not bound, and not checked: you may read neither StorageClass "${className}" nor Events`);
  }
  return progressing('waiting for a volume');
}
