import { hasReason } from '../cluster/errors.js';
import { hasTimeToLive } from '../health/workloads.js';
import { concurrently } from '../objects/concurrency.js';
import { type DataMap, valueAt } from '../objects/data.js';
import type { DesiredResource } from '../plan/desired.js';
import { leasedAccess, type WriteContext } from './context.js';

const TIME_TO_LIVE = ['spec', 'ttlSecondsAfterFinished'];
/** The largest that the field takes. It is not left out, since some admission policies require it. */
const LONGEST_SECONDS = 2 ** 31 - 1;

/** A Job that the cluster removed before a run had seen its result would have to run again. */
export function withLongestTimeToLive(hook: DesiredResource): DesiredResource {
  if (!hasTimeToLive(hook.object)) return hook;
  const spec = { ...(hook.object.spec as DataMap), ttlSecondsAfterFinished: LONGEST_SECONDS };
  return { ...hook, object: { ...hook.object, spec } };
}

/** Gives the Jobs among these hooks the time to live of their sources. It counts from when they finished. */
export async function restoreTimeToLive(
  hooks: readonly DesiredResource[],
  context: WriteContext,
): Promise<void> {
  const jobs = hooks.filter(({ object }) => hasTimeToLive(object));
  await concurrently(jobs, async ({ address, object }) => {
    const cluster = await leasedAccess(context, address.cluster);
    const live = await cluster.get(address);
    if (!live || valueAt(live, TIME_TO_LIVE) !== LONGEST_SECONDS) return;
    const spec = { ttlSecondsAfterFinished: valueAt(object, TIME_TO_LIVE) };
    await cluster.patch(address, { metadata: { uid: live.metadata.uid }, spec }).catch((error: unknown) => {
      if (!hasReason(error, 'NotFound')) throw error;
    });
  });
}
