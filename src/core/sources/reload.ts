import { dirname, resolve } from 'node:path';
import { KeelsonError, type Problem, UserError } from '../objects/errors.js';
import { STDIN } from '../project/conventions.js';
import { isExistingFolder, isInside } from './paths.js';
import { kindOfPath } from './registry.js';
import type { SourceOptions } from './types.js';
import { FileWatch } from './watch-files.js';

/** An app may read any file in its folder. Editors hide their swap files, or end their names with `~`. */
const VISIBLE_FILE = /^(?!\.).*(?<!~|\.pyc)$|^\.devfile\.|^\.env(\.|$)/;
const CODE_FILE = /\.([cm]?[jt]s|py|go|java|cs)$/;
/** The event for a write comes a little after it. */
const EVENT_LAG_MS = 80;

/** What one load read and wrote, as absolute paths. */
export interface Round {
  inputs: readonly string[];
  outputs?: readonly string[];
}

interface ReloadOptions {
  cwd: string;
  /** The load that has been done already. Without one, the loop starts by loading. */
  loaded?: Round;
  /** Paths in which any file counts, whether or not a load has read it. */
  roots?: readonly string[];
  signal?: AbortSignal;
  /** A load is over, with these problems if it failed. Any change from now on starts another. */
  onWatching(problems: readonly Problem[]): void;
  /** Some files cannot be watched. */
  onFault(problem: Problem): void;
}

/** Runs `load` after each change to what it last read, until `signal` aborts. A failed load does not end that. */
export async function reloadOnChange(load: () => Promise<Round>, options: ReloadOptions): Promise<void> {
  const { cwd, loaded, roots = [], signal } = options;
  const watch = new FileWatch(options.onFault, roots.length > 0 ? VISIBLE_FILE : undefined);
  let last: Round = loaded ?? { inputs: [] };
  let problems: readonly Problem[] = [];
  // A load that was done before the loop began is at most as old as this process.
  let started = performance.timeOrigin;

  async function reload(): Promise<void> {
    started = Date.now();
    try {
      last = await load();
      problems = [];
    } catch (error) {
      problems = problemsOf(error);
    }
  }

  try {
    if (!loaded) await reload();
    for (;;) {
      // The file at fault may be one that the last good load never read, such as a new import.
      const atFault = problems.flatMap(({ at }) => (at?.file ? [resolve(cwd, at.file)] : []));
      await watch.cover([...roots, ...last.inputs, ...atFault], started);
      const matters = needsAnotherRound(last, atFault, Date.now() + EVENT_LAG_MS);
      options.onWatching(problems);
      if (!(await watch.nextChange(signal, matters))) return;
      await reload();
    }
  } finally {
    await watch.close();
  }
}

/** A checkout can take a file or folder away in the middle of a load. That change starts another load. */
function problemsOf(error: unknown): readonly Problem[] {
  if (error instanceof KeelsonError) return error.problems;
  const isGone =
    error instanceof Error && 'code' in error && ['ENOENT', 'ENOTDIR'].includes(String(error.code));
  if (!isGone) throw error;
  return [{ severity: 'error', code: 'file/unreadable', message: `${error.message}.` }];
}

/** Where a change may matter before anything has been read: an app's whole folder, or the source itself. */
export function rootsOf({ files = [], cwd }: SourceOptions): string[] {
  if (files.includes(STDIN)) {
    throw new UserError('Standard input cannot be watched.', { code: 'usage', next: 'Name a file with -f.' });
  }
  if (files.length === 0) return [cwd];
  return files.map((name) => {
    const path = resolve(cwd, name);
    const isAppFile = !isExistingFolder({ name, path }) && kindOfPath(path, false)?.runsCode;
    return isAppFile ? dirname(path) : path;
  });
}

/** What changed before the round ended may be the app's own doing, so only a source counts then. */
function needsAnotherRound(
  round: Round,
  atFault: readonly string[],
  ended: number,
): (path: string, time: number) => boolean {
  const outputs = new Set(round.outputs);
  const inputs = [...round.inputs, ...atFault];
  const isSource = (path: string): boolean =>
    CODE_FILE.test(path) || inputs.some((input) => isInside(input, path));
  return (path, time) => !outputs.has(path) && (time > ended || isSource(path));
}
