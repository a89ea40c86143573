import { setTimeout as sleep } from 'node:timers/promises';

/** Doubles from 100 ms up to `maxMs`, with jitter so that many waiting requests do not return at once. */
export function backoffMs(failures: number, maxMs = 2000): number {
  return Math.min(100 * 2 ** failures, maxMs) * (0.5 + Math.random() / 2);
}

/** Waits, but returns at once when `signal` aborts. */
export function pause(ms: number, signal?: AbortSignal): Promise<void> {
  return sleep(ms, undefined, { signal }).catch(() => {});
}
