import type { Entry } from '../ledger/format.js';
import { valueAt } from '../objects/data.js';
import type { KubeObject } from '../objects/object.js';
import type { ResourcePolicy } from '../objects/resource-policy.js';
import { appliedState } from '../plan/applied.js';
import { restartCountOf } from '../plan/restarts.js';
import type { Operation } from '../plan/types.js';

type Entries = Map<string, Entry>;

/** Lists an object before it is written. The entry leaves out whatever would be untrue if the run were killed now. */
export function recordIntent(entries: Entries, operation: Operation, wave: number): void {
  const { key, address, policy } = operation.desired;
  if (policy.readOnly) {
    entries.delete(key);
    return;
  }
  const before = entries.get(key);
  const isKept = operation.action === 'unchanged' || operation.action === 'update';
  const isFromHelm = operation.helmRelease || (before?.fromHelm && !before.retired);
  entries.set(key, {
    address,
    wave,
    policy: storedPartOf(policy),
    uid: isKept ? operation.live?.metadata.uid : undefined,
    source: before?.source,
    applied: operation.action === 'unchanged' ? before?.applied : undefined,
    removedWhenFinished: isKept ? removedWhenFinished(operation.live) : undefined,
    pendingRestart: isKept ? (operation.restartCount ?? before?.pendingRestart) : undefined,
    clusterIdentity: operation.clusterIdentity,
    fromHelm: isFromHelm ? true : undefined,
  });
  recordPendingRestarts(entries, operation);
  // The dry run has just shown that the object is as it should be, which spares the next plan from asking.
  if (operation.action === 'unchanged' && operation.result) {
    recordResult(entries, operation, operation.result);
  }
}

/** Once the configuration is written, nothing else would tell the next run that its readers have yet to restart. */
export function recordPendingRestarts(entries: Entries, { restartedReaders = [] }: Operation): void {
  for (const { key, count } of restartedReaders) {
    const entry = entries.get(key);
    if (entry) entry.pendingRestart = count;
  }
}

function removedWhenFinished(live: KubeObject | undefined): true | undefined {
  return valueAt(live, ['spec', 'ttlSecondsAfterFinished']) === undefined ? undefined : true;
}

function storedPartOf({ lifetime, orphan, orphanOnDown, waitFor, noWait }: ResourcePolicy): Entry['policy'] {
  const stored = { lifetime, orphan, orphanOnDown, waitFor, noWait };
  return Object.values(stored).some(Boolean) ? stored : undefined;
}

export function recordResult(entries: Entries, { desired, keptLive }: Operation, live: KubeObject): void {
  const entry = entries.get(desired.key);
  if (!entry) return;
  entry.uid = live.metadata.uid;
  entry.source = desired.digest;
  entry.removedWhenFinished = removedWhenFinished(live);
  entry.applied = appliedState(desired, keptLive, live);
  if (restartCountOf(live) >= (entry.pendingRestart ?? 0)) entry.pendingRestart = undefined;
}
