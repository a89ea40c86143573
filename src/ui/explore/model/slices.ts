import { setImmediate as nextTurn } from 'node:timers/promises';

const BATCH = 100;
const SLICE_MS = 8;

/** Works through a long list in batches, with pauses in which key presses are handled. */
export async function inSlices<T>(items: readonly T[], work: (batch: T[]) => void): Promise<void> {
  let started = performance.now();
  for (let from = 0; from < items.length; from += BATCH) {
    work(items.slice(from, from + BATCH));
    if (performance.now() - started < SLICE_MS) continue;
    await nextTurn();
    started = performance.now();
  }
}
