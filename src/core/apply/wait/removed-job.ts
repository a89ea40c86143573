import { hasReason } from '../../cluster/errors.js';
import { eventsAbout, involvedUid, reasonOf, textOfEvent } from '../../cluster/events.js';
import type { ClusterReader } from '../../cluster/types.js';
import { COMPLETED, failed, type Health } from '../../health/status.js';
import { jobHealth } from '../../health/workloads.js';
import type { KubeObject } from '../../objects/object.js';

/** The Job controller records one of these Events when a Job fails. */
const FAILURES = [
  'BackoffLimitExceeded',
  'DeadlineExceeded',
  'FailedIndexes',
  'MaxFailedIndexesExceeded',
  'PodFailurePolicy',
];

/**
 * The result of a Job that `ttlSecondsAfterFinished` has deleted, from the state in which it was last seen,
 * or else from its Events. Undefined if neither tells.
 */
export async function resultOfRemovedJob(
  cluster: ClusterReader,
  job: KubeObject,
): Promise<Health | undefined> {
  const lastSeen = jobHealth(job);
  if (lastSeen.state !== 'progressing') return lastSeen;
  const events = await eventsAbout(cluster, job).catch((error: unknown) => {
    if (hasReason(error, 'Forbidden')) return [];
    throw error;
  });
  // Earlier Jobs of the same name have left Events too.
  const latest = events.at(-1);
  const own = events.filter((event) => latest && involvedUid(event) === involvedUid(latest));
  const failure = own.find((event) => FAILURES.includes(reasonOf(event)));
  if (failure) return failed(`${reasonOf(failure)}: ${textOfEvent(failure)}`);
  return own.some((event) => reasonOf(event) === 'Completed') ? COMPLETED : undefined;
}
