import { describeAddress } from '../ledger/address.js';
import { type App, describeApp, isOwnedBy, ownerOf } from '../ledger/app.js';
import type { Entry } from '../ledger/format.js';
import type { Problem } from '../objects/errors.js';
import type { KubeObject } from '../objects/object.js';
import type { DesiredResource } from './desired.js';
import { helmReleaseOf } from './helm-releases.js';
import { isSharedBy } from './sharing.js';
import type { Consent } from './types.js';

/** On what terms an app may list an object that exists already. */
export type Claim = 'owned' | 'adopted' | 'guest' | 'refused';

export function claimOn(
  live: KubeObject,
  { policy }: DesiredResource,
  { app, entry, consent }: { app: App; entry?: Entry; consent: Consent },
): Claim {
  if (isOwnedBy(live, app)) return 'owned';
  const owner = ownerOf(live);
  // If the app has written it, somebody has since replaced its labels. If not, a run stopped while adopting it.
  if (!owner && entry && entry.uid === live.metadata.uid) return entry.source ? 'owned' : 'adopted';
  if (owner && policy.shared && isSharedBy(live, owner)) return 'guest';
  const policyAdopts = !owner && (policy.adopt || policy.shared);
  return consent.adopt || policyAdopts ? 'adopted' : 'refused';
}

export function notOurs(live: KubeObject, { address, source }: DesiredResource): Problem {
  const owner = ownerOf(live);
  const manager = live.metadata.labels?.['app.kubernetes.io/managed-by'];
  const release = helmReleaseOf(live, address.cluster);
  const tool = release ? `the Helm release ${release.namespace}/${release.name}` : manager;
  const withoutApp = tool ? `is managed by ${tool}` : 'belongs to no app';
  const whose = owner ? `belongs to app ${describeApp(owner)}` : withoutApp;
  return {
    severity: 'error',
    code: owner ? 'up/owned-elsewhere' : 'up/unowned',
    message: `${describeAddress(address)} exists already, and ${whose}.`,
    at: source.origin,
    next: 'Rename or remove it in the source, or take it over with --adopt.',
  };
}
