import { hasReason } from '../../cluster/errors.js';
import type { Problem } from '../../objects/errors.js';
import { type Address, addressKey, describeAddress } from '../address.js';
import { concurrently, groupBy } from '../collections.js';
import { failIfErrors, problemWith } from '../errors.js';
import type { Entry } from '../ledger/format.js';
import { readObjects, withLatest } from '../live.js';
import type { Removal } from '../plan/types.js';
import type { Session } from '../session.js';
import { leave } from '../sharing.js';
import { pollUntil } from '../time.js';
import type { Mandate } from './write.js';

/** Removes objects in the reverse of the order they came in. An entry goes only once its object has. */
export async function removeAll(
  removals: readonly Removal[],
  entries: Map<string, Entry>,
  mandate: Mandate,
): Promise<void> {
  for (const { entry, fate } of removals) {
    if (fate === 'forget') entries.delete(addressKey(entry.address));
    else entry.retired = true;
  }
  const active = removals.filter(({ fate }) => fate === 'delete' || fate === 'release');
  mandate.session.report({ type: 'queued', count: active.length });
  const waves = [...groupBy(active, ({ entry }) => entry.wave)].sort(([a], [b]) => b - a);
  const problems: Problem[] = [];
  for (const [, wave] of waves) {
    const failures = await concurrently(wave, (removal) => remove(removal, mandate));
    const done = wave.filter((_, index) => !failures[index]);
    const deleted = done.filter(({ fate }) => fate === 'delete');
    const lingering = await awaitGone(mandate.session, deleted, mandate.wait ? mandate.timeoutMs : 0);
    for (const removal of done)
      if (!lingering.has(removal)) entries.delete(addressKey(removal.entry.address));
    problems.push(...failures.filter((failure) => failure !== undefined));
    if (!mandate.wait || lingering.size === 0) continue;
    // The controller that has to finalize them may be among what would be deleted next.
    problems.push(...[...lingering].map(({ entry }) => stillThere(entry.address, mandate.timeoutMs)));
    break;
  }
  failIfErrors(problems);
}

async function remove(
  { entry, live, fate }: Removal,
  { session, lease }: Mandate,
): Promise<Problem | undefined> {
  const { address } = entry;
  await lease.confirm();
  session.signal.throwIfAborted();
  try {
    const cluster = await session.clusters.get(address.cluster);
    if (fate === 'release') {
      await withLatest(cluster, address, (latest) => leave(cluster, address, latest, session.app));
    } else if (!live?.metadata.deletionTimestamp) {
      await cluster.delete(address, { preconditions: { uid: live?.metadata.uid } });
    }
  } catch (error) {
    if (hasReason(error, 'Unreachable', 'Unauthorized')) throw error;
    return problemWith(address, fate, error);
  }
  session.report({
    type: 'done',
    id: describeAddress(address),
    outcome: fate === 'delete' ? 'deleted' : 'released',
  });
  return undefined;
}

/** Gives those that finalizers still hold when the time is up. */
export async function awaitGone(
  session: Session,
  removals: Removal[],
  timeoutMs: number,
): Promise<Set<Removal>> {
  let lingering = removals;
  async function areGone(): Promise<boolean> {
    const found = await readObjects(
      session.clusters,
      lingering.map(({ entry }) => entry.address),
    );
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
