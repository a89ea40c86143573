import { pause } from './backoff.js';

/** Polls with a growing interval. False if the time runs out first; throws if `signal` aborts. */
export async function pollUntil(
  isDone: () => Promise<boolean>,
  timeoutMs: number,
  signal: AbortSignal,
): Promise<boolean> {
  const deadline = performance.now() + timeoutMs;
  for (let intervalMs = 100; !(await isDone()); intervalMs = Math.min(2 * intervalMs, 1000)) {
    const leftMs = deadline - performance.now();
    if (leftMs <= 0) return false;
    await pause(Math.min(intervalMs, leftMs), signal);
    signal.throwIfAborted();
  }
  return true;
}
