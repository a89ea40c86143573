import { mkdirSync, mkdtempSync, realpathSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { dirname, join, sep } from 'node:path';
import pLimit from 'p-limit';
import { onExit } from 'signal-exit';
import { CacheEntry } from './cache.js';
import { type Outcome, run } from './programs.js';

/** One more than there are processors keeps them busy while a program starts or its files are written. */
const inTurn = pLimit(availableParallelism() + 1);

/** These Go programs end within moments. Collecting garbage less often saves kustomize a fifth of its time. */
const GO_HEAP_GROWTH = '400';

export interface Job {
  /** An absolute path. */
  program: string;
  /** All that the program reads, by relative path. */
  files: ReadonlyMap<string, string | Buffer>;
  args(folder: string): string[];
  /** False if the output holds decrypted values, or depends on more than the files and arguments. */
  isCached: boolean;
}

/**
 * Runs a program on a private copy of its input files. The user's own files are never written to, and
 * the cache key is sure to cover all that the program saw. Its messages lose the path of the copy.
 */
export async function runOnCopy(job: Job): Promise<Outcome> {
  const entry = job.isCached ? new CacheEntry(inputsOf(job)) : undefined;
  const stdout = entry?.read();
  if (stdout !== undefined) return { succeeded: true, stdout, stderr: '' };
  const outcome = await inTurn(() => runInTemporaryFolder(job));
  if (outcome.succeeded) entry?.write(outcome.stdout);
  return outcome;
}

function inputsOf({ program, files, args }: Job): (string | Buffer)[] {
  const { size, mtimeMs } = statSync(program);
  const sorted = [...files].sort(([a], [b]) => (a < b ? -1 : 1));
  return [JSON.stringify([program, size, mtimeMs, args('.')]), ...sorted.flat()];
}

async function runInTemporaryFolder({ program, files, args }: Job): Promise<Outcome> {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'keelson-render-')));
  const cleanUp = (): void => rmSync(folder, { recursive: true, force: true });
  // The folder may hold Secrets, so an interrupted run must not leave it.
  const removeExitHook = onExit(cleanUp);
  try {
    for (const [name, content] of files) {
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      writeFileSync(join(folder, name), content);
    }
    const outcome = await run(program, args(folder), { GOGC: process.env.GOGC ?? GO_HEAP_GROWTH });
    return { ...outcome, stderr: outcome.stderr.replaceAll(folder + sep, '').replaceAll(folder, '.') };
  } finally {
    removeExitHook();
    cleanUp();
  }
}
