import type { KubeObject } from '../../objects/object.js';
import type { Entry } from '../ledger/format.js';
import { appliedState } from '../plan/applied.js';
import type { Operation } from '../plan/types.js';

type Entries = Map<string, Entry>;

/** Lists an object before it is written, claiming nothing that a kill could make untrue. */
export function recordIntent(entries: Entries, operation: Operation, wave: number): void {
  const { key, address, handling } = operation.target;
  if (handling.readOnly) {
    entries.delete(key);
    return;
  }
  const { lifetime, orphan } = handling;
  const before = entries.get(key);
  const isKept = operation.action === 'unchanged' || operation.action === 'update';
  entries.set(key, {
    address,
    wave,
    handling: lifetime || orphan ? { lifetime, orphan } : undefined,
    uid: isKept ? operation.live?.metadata.uid : undefined,
    source: before?.source,
    applied: operation.action === 'unchanged' ? before?.applied : undefined,
  });
  // The dry run has just shown that the object is as it should be, which spares the next plan from asking.
  if (operation.action === 'unchanged' && operation.result) {
    recordResult(entries, operation, operation.result);
  }
}

export function recordResult(entries: Entries, { target, keptLive }: Operation, live: KubeObject): void {
  const entry = entries.get(target.key);
  if (!entry) return;
  entry.uid = live.metadata.uid;
  entry.source = target.digest;
  entry.applied = appliedState(target, keptLive, live);
}
