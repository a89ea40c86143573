import pLimit from 'p-limit';
import { failIfErrors, KeelsonError } from './errors.js';

const REQUESTS_AT_ONCE = 32;

/** Maps items concurrently. After a failure it starts no new work, but waits for the work that is running. */
export async function concurrently<T, R>(items: Iterable<T>, work: (item: T) => Promise<R>): Promise<R[]> {
  const failures: unknown[] = [];
  const results: R[] = [];
  await pLimit(REQUESTS_AT_ONCE).map(items, async (item, index) => {
    try {
      if (failures.length === 0) results[index] = await work(item);
    } catch (error) {
      failures.push(error);
    }
  });
  if (failures.length > 0) throw failures[0];
  return results;
}

/** Like `Promise.all`, but it waits for every promise, and then throws the problems of all that failed. */
export async function allEnded<T>(work: readonly Promise<T>[]): Promise<T[]> {
  const outcomes = await Promise.allSettled(work);
  const rejected = outcomes.filter((outcome) => outcome.status === 'rejected');
  // Work that waited for a failed promise fails with that same error.
  const errors = new Set(rejected.map(({ reason }) => reason));
  const problems = [...errors].flatMap((error) => {
    if (error instanceof KeelsonError) return error.problems;
    throw error;
  });
  failIfErrors(problems);
  return Promise.all(work);
}
