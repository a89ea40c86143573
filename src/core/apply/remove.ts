import { pollUntil } from '../cluster/poll.js';
import { type Address, addressKey, describeAddress, holdsData } from '../ledger/address.js';
import { isOwnedBy } from '../ledger/app.js';
import type { Entry } from '../ledger/format.js';
import type { Session } from '../ledger/session.js';
import { groupBy } from '../objects/collections.js';
import { concurrently } from '../objects/concurrency.js';
import { listAt, valueAt } from '../objects/data.js';
import { failIfErrors, type Problem } from '../objects/errors.js';
import type { KubeObject } from '../objects/object.js';
import { retryOnConflict } from '../plan/conditional-write.js';
import { isTask } from '../plan/hooks.js';
import { isBuiltIn } from '../plan/normalize.js';
import { readObjects } from '../plan/read-live.js';
import { endsTheRun, problemWith } from '../plan/request-errors.js';
import { leave, otherSharers } from '../plan/sharing.js';
import type { Removal } from '../plan/types.js';
import { leasedAccess, type WriteContext } from './context.js';

/**
 * Removes objects in the reverse of the order they came in, except that whatever an operator may have to finalize
 * goes before the workloads. An entry goes only once its object has.
 */
export async function removeAll(
  removals: readonly Removal[],
  entries: Map<string, Entry>,
  context: WriteContext,
): Promise<void> {
  const { session } = context;
  const forget = ({ entry }: Removal): boolean => entries.delete(addressKey(entry.address));
  for (const removal of removals) {
    if (removal.action === 'forget') forget(removal);
    else removal.entry.retired = true;
  }
  const active = removals.filter(({ action }) => action === 'delete' || action === 'release');
  session.report({ type: 'queued', count: active.length });
  const first = new Set(active.some(runsPods) ? active.filter(mayNeedOperator) : []);
  const rest = active.filter((removal) => !first.has(removal));
  // Even with --no-wait: once its operator is gone, an object's finalizer would hold it for good.
  failIfErrors(await removeInWaves([...first], forget, { ...context, wait: true }));
  failIfErrors(await removeInWaves(rest, forget, context));
}

async function removeInWaves(
  removals: readonly Removal[],
  forget: (removal: Removal) => void,
  context: WriteContext,
): Promise<Problem[]> {
  const { session, wait, timeoutMs } = context;
  const waves = [...groupBy(removals, waveOf)].sort(([a], [b]) => b - a);
  const problems: Problem[] = [];
  for (const [, wave] of waves) {
    const outcomes = await concurrently(wave, (removal) => remove(removal, context));
    const deleted = wave.filter((_, index) => outcomes[index] === 'deleted');
    const released = wave.filter((_, index) => outcomes[index] === 'released');
    const lingering = await awaitGone(session, deleted, wait ? timeoutMs : 0);
    for (const removal of [...released, ...deleted]) if (!lingering.has(removal)) forget(removal);
    problems.push(...outcomes.filter((outcome) => typeof outcome !== 'string'));
    if (!wait || lingering.size === 0) continue;
    // The controller that has to finalize them may be among what would be deleted next.
    problems.push(...[...lingering].map(({ entry }) => stillThere(entry.address, timeoutMs)));
    break;
  }
  return problems;
}

/** Hook Jobs and Pods go first, since even a finished Pod holds up the deletion of a claim that it has mounted. */
function waveOf({ entry }: Removal): number {
  return entry.hook && isTask(entry.address) ? Number.MAX_SAFE_INTEGER : entry.wave;
}

function runsPods({ entry: { address }, live }: Removal): boolean {
  return (
    isBuiltIn(address.group) && (address.kind === 'Pod' || valueAt(live, ['spec', 'template']) !== undefined)
  );
}

/** Kubernetes clears its own finalizers, and a claim cannot go before the Pods that use it. */
function mayNeedOperator(removal: Removal): boolean {
  const { address } = removal.entry;
  const finalizers = listAt(removal.live, ['metadata', 'finalizers']);
  const hasForeignFinalizer = finalizers.some((name) => !/(^|\.)kubernetes\.io\//.test(String(name)));
  return !isBuiltIn(address.group) || (hasForeignFinalizer && !holdsData(address) && !runsPods(removal));
}

type Outcome = 'deleted' | 'released';

async function remove(removal: Removal, context: WriteContext): Promise<Outcome | Problem> {
  const { session } = context;
  const { address } = removal.entry;
  session.signal.throwIfAborted();
  try {
    const outcome = await deleteOrRelease(removal, context);
    session.report({ type: 'done', id: describeAddress(address), outcome });
    return outcome;
  } catch (error) {
    if (endsTheRun(error)) throw error;
    return problemWith(address, removal.action, error);
  }
}

/** If another app has taken or joined the object since the plan was made, it is released instead of deleted. */
async function deleteOrRelease(
  { entry, live: planned, action }: Removal,
  context: WriteContext,
): Promise<Outcome> {
  const { app } = context.session;
  const cluster = await leasedAccess(context, entry.address.cluster);
  const address = { ...entry.address, apiVersion: planned?.apiVersion ?? entry.address.apiVersion };
  const isOursAlone = (live: KubeObject): boolean =>
    isOwnedBy(live, app) && otherSharers(live, app).length === 0;
  return retryOnConflict(cluster, address, planned, async (live) => {
    if (!live || live.metadata.uid !== planned?.metadata.uid) return 'deleted';
    if (action === 'release' || !isOursAlone(live)) {
      await leave(cluster, address, live, app);
      return 'released';
    }
    const { uid, resourceVersion, deletionTimestamp } = live.metadata;
    if (!deletionTimestamp) await cluster.delete(address, { preconditions: { uid, resourceVersion } });
    return 'deleted';
  });
}

/** Waits until the objects are gone. Returns those that finalizers still hold when the time is up. */
export async function awaitGone(
  session: Session,
  removals: Removal[],
  timeoutMs: number,
): Promise<Set<Removal>> {
  let lingering = removals;
  async function areGone(): Promise<boolean> {
    const addresses = lingering.map(({ entry }) => entry.address);
    const found = await readObjects(session.clusters, addresses);
    lingering = lingering.filter(
      ({ entry, live }) => found.get(addressKey(entry.address))?.metadata.uid === live?.metadata.uid,
    );
    return lingering.length === 0;
  }
  await pollUntil(areGone, timeoutMs, session.signal);
  return new Set(lingering);
}

export function stillThere(address: Address, timeoutMs: number): Problem {
  return {
    severity: 'error',
    code: 'up/still-deleting',
    message: `${describeAddress(address)} is still being deleted after ${timeoutMs / 1000} s.`,
    next: 'See which of its metadata.finalizers holds it, then run the command again.',
  };
}
