import {
  type Address,
  addressKey,
  holdsData,
  isCrd,
  isNamespace,
  namespaceAddress,
} from '../ledger/address.js';
import { type App, isOwnedBy } from '../ledger/app.js';
import type { Entry } from '../ledger/format.js';
import type { Session } from '../ledger/session.js';
import { groupBy } from '../objects/collections.js';
import { concurrently } from '../objects/concurrency.js';
import { KeelsonError, type Problem } from '../objects/errors.js';
import type { KubeObject } from '../objects/object.js';
import { withAnnotatedPolicy } from '../objects/policy-annotations.js';
import { definedKind } from '../objects/scope.js';
import type { LateResources } from '../workflow/late-resources.js';
import { mayKeep } from '../workflow/late-resources.js';
import { readObjects } from './read-live.js';
import { problemWith } from './request-errors.js';
import { isSharedBy, otherSharers } from './sharing.js';
import type { Consent, Removal } from './types.js';

interface RemovalOptions {
  session: Session;
  consent: Consent;
  /** The app's objects that remain. Absent when the whole app goes. */
  staying?: readonly Pick<Entry, 'address' | 'uid'>[];
  lateResources?: readonly LateResources[];
}

/** Decides what becomes of the entries that are no longer wanted. */
export async function planRemovals(entries: readonly Entry[], options: RemovalOptions): Promise<Removal[]> {
  const { session, staying } = options;
  const byKind = groupBy(entries, ({ address }) => `${address.cluster} ${address.group} ${address.kind}`);
  const planned = await concurrently(byKind.values(), (ofKind) => planKind(ofKind, options));
  // Two contexts may lead to one cluster, and two API groups to one kind.
  const stayingUids = new Set(staying?.map(({ uid }) => uid));
  const removals = planned.flat().map((removal): Removal => {
    const isAlias = removal.live !== undefined && stayingUids.has(removal.live.metadata.uid);
    return isAlias ? { entry: removal.entry, action: 'forget' } : removal;
  });

  const spared = removals.filter(({ action }) => action === 'keep' || action === 'release');
  const remaining = [...(staying ?? []), ...spared.map(({ entry }) => entry)].map(({ address }) => address);
  const ledgerStays = staying !== undefined || spared.some(({ action }) => action === 'keep');
  const ledgerNamespace = addressKey(namespaceAddress(session.app.namespace));
  return removals.map((removal) => {
    const { address } = removal.entry;
    const holdsObjects = isNamespace(address) || isCrd(address);
    if (removal.action !== 'delete' || !holdsObjects) return removal;
    const holdsLedger = ledgerStays && addressKey(address) === ledgerNamespace;
    const isInUse = holdsLedger || remaining.some((other) => holds(removal, other));
    return isInUse ? { ...removal, action: 'keep', note: 'objects that stay would go with it' } : removal;
  });
}

/** What cannot be read stays listed, so that a cluster which has gone away does not block the app for good. */
async function planKind(entries: readonly Entry[], options: RemovalOptions): Promise<Removal[]> {
  try {
    const addresses = entries.map(({ address }) => address);
    const live = await readObjects(options.session.clusters, addresses);
    return entries.map((entry) => planRemoval(entry, live.get(addressKey(entry.address)), options));
  } catch (error) {
    if (!(error instanceof KeelsonError)) throw error;
    return entries.map((entry) => ({ entry, action: 'keep', note: 'it cannot be read', unreadable: error }));
  }
}

function planRemoval(entry: Entry, live: KubeObject | undefined, options: RemovalOptions): Removal {
  const { session, consent, staying, lateResources } = options;
  if (!live) return { entry, action: 'forget' };
  const removal = (action: Removal['action'], note?: string): Removal => ({ entry, live, action, note });
  if (!isStillOurs(entry, live, session.app)) {
    if (isSharedBy(live, session.app)) return removal('release', 'another app owns it');
    return removal('forget', 'it is no longer the object that this app made');
  }
  if (mayKeep(lateResources ?? [], live)) return removal('keep', 'the workflow decides during the run');
  // The live object counts too: people add a keep annotation by hand just before they take an object out.
  const { lifetime = 'revision', orphan, orphanOnDown } = withAnnotatedPolicy(entry.policy ?? {}, live);
  if (staying && lifetime !== 'revision') return removal('keep', 'a policy keeps it');
  if (lifetime === 'forever' || orphan || (orphanOnDown && !staying)) {
    return removal('release', 'a policy keeps it');
  }
  if (otherSharers(live, session.app).length > 0) return removal('release', 'other apps share it');
  if (holdsData(entry.address) && !consent.deleteData) {
    return removal('keep', 'only --delete-data deletes it');
  }
  return removal('delete');
}

/** An entry has no UID if its run was killed between creating the object and recording that. */
function isStillOurs({ uid }: Entry, live: KubeObject, app: App): boolean {
  return isOwnedBy(live, app) && (uid === undefined || uid === live.metadata.uid);
}

/** Whether deleting a Namespace or a CustomResourceDefinition would take the other object with it. */
function holds({ entry: { address }, live }: Removal, other: Address): boolean {
  if (address.cluster !== other.cluster) return false;
  if (isNamespace(address)) return other.namespace === address.name;
  const { group, kind } = definedKind(live);
  return group === other.group && kind === other.kind;
}

export function unreadableProblems(removals: readonly Removal[], severity: Problem['severity']): Problem[] {
  return removals.flatMap(({ entry, unreadable }) => {
    return unreadable ? [{ ...problemWith(entry.address, 'delete', unreadable), severity }] : [];
  });
}
