/** Doubles from 100 ms up to `mostMs`, with jitter so that many waiting requests do not return at once. */
export function backoffMs(failures: number, mostMs = 2000): number {
  return Math.min(100 * 2 ** failures, mostMs) * (0.5 + Math.random() / 2);
}
