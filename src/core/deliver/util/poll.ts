import { setTimeout as sleep } from 'node:timers/promises';

/** Ends early by throwing the signal's own reason. */
export async function pause(milliseconds: number, signal: AbortSignal): Promise<void> {
  await sleep(milliseconds, undefined, { signal }).catch(() => signal.throwIfAborted());
}

/** Asks until the answer is yes, ever less often. False when the time runs out first. */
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
  }
  return true;
}
