import {
  type Address,
  addressKey,
  describeAddress,
  holdsData,
  isCrd,
  isNamespace,
  namespaceAddress,
} from '../ledger/address.js';
import { type App, isOwnedBy } from '../ledger/app.js';
import type { Entry } from '../ledger/format.js';
import type { Session } from '../ledger/session.js';
import { groupBy, uniqueBy } from '../objects/collections.js';
import { concurrently } from '../objects/concurrency.js';
import { listAt } from '../objects/data.js';
import type { Problem } from '../objects/errors.js';
import type { KubeObject } from '../objects/object.js';
import { withAnnotatedPolicy } from '../objects/policy-annotations.js';
import { definedKind } from '../objects/scope.js';
import type { LateResources } from '../workflow/late-resources.js';
import { mayKeep } from '../workflow/late-resources.js';
import { Dependents } from './dependents.js';
import { identifyOthers, reusedContext } from './other-clusters.js';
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
  /** The workloads have been rolled out, so a Pod that still runs from an earlier template is there to stay. */
  afterRollout?: boolean;
}

/** The kinds without which a Pod cannot start, or start again. */
const NEEDED_BY_PODS = new Set(['ConfigMap', 'PersistentVolumeClaim', 'Secret', 'ServiceAccount']);

/** Decides what becomes of the entries that are no longer desired. */
export async function planRemovals(entries: readonly Entry[], options: RemovalOptions): Promise<Removal[]> {
  const { session, staying } = options;
  const byKind = groupBy(entries, ({ address }) => `${address.cluster} ${address.group} ${address.kind}`);
  const planned = await concurrently(byKind.values(), (ofKind) => planKind(ofKind, options));
  // Two contexts may lead to one cluster, and two API groups to one kind.
  const stayingUids = new Set(staying?.map(({ uid }) => uid));
  const distinct = planned.flat().map((removal): Removal => {
    const isAlias = removal.live !== undefined && stayingUids.has(removal.live.metadata.uid);
    return isAlias ? { entry: removal.entry, action: 'forget' } : removal;
  });

  const dependents = new Dependents(session.clusters);
  const withClaims = await spareClaims(distinct, dependents, options);
  const removals = await spareWhatPodsNeed(withClaims, dependents, options);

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
  const { clusters } = options.session;
  try {
    const addresses = entries.map(({ address }) => address);
    const live = await readObjects(clusters, addresses);
    const identities = await identifyOthers(clusters, addresses);
    return entries.map((entry) => {
      const problem = reusedContext(entry, identities.get(entry.address.cluster));
      if (!problem) return planRemoval(entry, live.get(addressKey(entry.address)), options);
      return options.consent.force ? { entry, action: 'forget' } : unreadable(entry, problem);
    });
  } catch (error) {
    return entries.map((entry) => unreadable(entry, problemWith(entry.address, 'delete', error)));
  }
}

function unreadable(entry: Entry, problem: Problem): Removal {
  return { entry, action: 'keep', note: 'it cannot be read', unreadable: problem };
}

/** Keeps an object whose deletion would take claims with it. */
async function spareClaims(
  removals: readonly Removal[],
  dependents: Dependents,
  { consent, staying }: RemovalOptions,
): Promise<Removal[]> {
  const guarded = await concurrently(removals, async (removal): Promise<Removal> => {
    const { entry, live, action } = removal;
    const claims = live && action === 'delete' ? await dependents.claimsOf(entry.address, live) : [];
    if (claims.length === 0) return removal;
    const withClaims = `with the claims ${claims.join(', ')}`;
    if (consent.deleteData) return { ...removal, note: withClaims };
    return { ...removal, action: 'keep', note: `only --delete-data deletes it, ${withClaims}` };
  });
  const stranded = guarded.find((removal, index) => {
    const isKeptForClaims = removal.action !== removals[index]?.action;
    return isKeptForClaims && needsOwnOperator(removal, removals);
  });
  if (!stranded || staying) return guarded;
  // Without its operator, a later `down --delete-data` could never delete it.
  const note = `the operator of ${describeAddress(stranded.entry.address)} may need it`;
  return guarded.map((removal) =>
    removal.action === 'delete' ? { ...removal, action: 'keep', note } : removal,
  );
}

/** Keeps an object that a Job or Pod of the app needs, though its workload's template no longer names it. */
async function spareWhatPodsNeed(
  removals: readonly Removal[],
  dependents: Dependents,
  options: RemovalOptions,
): Promise<readonly Removal[]> {
  const { consent, staying, afterRollout = false } = options;
  if (consent.force) return removals;
  const kept = removals.filter(({ action }) => action === 'keep').map(({ live }) => live?.metadata.uid);
  const remaining = new Set([...(staying ?? []).map(({ uid }) => uid), ...kept]);
  const scope = { remaining, includePods: afterRollout || !staying };
  return concurrently(removals, async (removal): Promise<Removal> => {
    const { entry, live, action } = removal;
    const mayBeNeeded =
      action === 'delete' && entry.address.group === '' && NEEDED_BY_PODS.has(entry.address.kind);
    const user = live && mayBeNeeded && (await dependents.userOf(entry.address, live, scope));
    return user ? { ...removal, action: 'keep', note: `${user} still needs it` } : removal;
  });
}

/** Whether an object has finalizers, and the app defines its kind, and so probably runs what clears them. */
function needsOwnOperator({ entry, live }: Removal, removals: readonly Removal[]): boolean {
  const definitions = removals.filter((other) => isCrd(other.entry.address));
  const hasFinalizers = listAt(live, ['metadata', 'finalizers']).length > 0;
  return hasFinalizers && definitions.some((definition) => holds(definition, entry.address));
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
  const problems = removals.flatMap((removal) =>
    removal.unreadable ? [{ ...removal.unreadable, severity }] : [],
  );
  return uniqueBy(problems, ({ message }) => message);
}
