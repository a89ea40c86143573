import { createContext, Script } from 'node:vm';

export class TimeLimitError extends Error {}

/** `vm` serves only to interrupt a call that does not return. It isolates nothing here. */
const CALL = new Script('work()');
const context = createContext();

/**
 * Runs `work`, which must be safe to interrupt and repeat, for at most `limitMs` of processor time.
 * Only wall time can interrupt it, so work that a busy machine kept waiting runs again with more.
 * It has to overrun twice, since a first run also pays for compiling the code that it reaches.
 */
export function withinLimit<T>(limitMs: number, work: () => T): T {
  let wallMs = Math.ceil(limitMs * 1.1);
  let overruns = 0;
  while (overruns < 2) {
    const before = process.cpuUsage();
    try {
      context.work = work;
      return CALL.runInContext(context, { timeout: wallMs });
    } catch (error) {
      if (!isInterruption(error)) throw error;
    }
    const { user, system } = process.cpuUsage(before);
    if ((user + system) / 1000 >= limitMs) overruns++;
    else wallMs *= 2;
  }
  throw new TimeLimitError(`it ran for more than ${limitMs} ms`);
}

/** The error is made in the script's context, and so is no instance of this one's `Error`. */
function isInterruption(error: unknown): boolean {
  return (error as { code?: unknown } | null)?.code === 'ERR_SCRIPT_EXECUTION_TIMEOUT';
}
