import { dirname, resolve } from 'node:path';
import { KeelsonError, type Problem, UserError } from '../objects/errors.js';
import { isInside } from '../synth/output/folder.js';
import { inspectTarget, STDIN } from './files.js';
import type { SourceOptions } from './types.js';
import { FileWatch } from './watch-files.js';

/** An app may read any file in its folder. Editors hide their swap files, or end their names with `~`. */
const VISIBLE_FILE = /^(?!\.).*(?<!~|\.pyc)$|^\.devfile\.|^\.env(\.|$)/;
const CODE_FILE = /\.([cm]?[jt]s|py|go|java|cs)$/;
/** The event for a write comes a little after it. */
const EVENT_LAG_MS = 80;

/** What one round read and wrote, as absolute paths. */
export interface Round {
  inputs: readonly string[];
  outputs: readonly string[];
}

interface Observer {
  onProblems(problems: readonly Problem[]): void;
  /** A round is over, and any change from now on starts another. */
  onWatching(): void;
}

/** Runs `work` now and after each change to the sources or to what it read. A failed round does not end that. */
export async function repeatOnChange(
  sources: SourceOptions,
  work: () => Promise<Round>,
  { onProblems, onWatching }: Observer,
): Promise<never> {
  const roots = rootsOf(sources);
  const watch = new FileWatch((problem) => onProblems([problem]), VISIBLE_FILE);
  let last: Round = { inputs: [], outputs: [] };
  for (;;) {
    const started = Date.now();
    let faultyFiles: string[] = [];
    try {
      last = await work();
    } catch (error) {
      if (!(error instanceof KeelsonError)) throw error;
      onProblems(error.problems);
      faultyFiles = error.problems.flatMap(({ at }) => (at?.file ? resolve(sources.cwd, at.file) : []));
    }
    await watch.cover([...roots, ...last.inputs, ...faultyFiles], started);
    const matters = needsAnotherRound(last, Date.now() + EVENT_LAG_MS);
    onWatching();
    await watch.nextChange(undefined, matters);
  }
}

/** Where a change may matter before anything has been read: an app's whole folder, or the source itself. */
function rootsOf({ files = [], cwd }: SourceOptions): string[] {
  if (files.includes(STDIN)) {
    throw new UserError('Standard input cannot be watched.', { code: 'usage', next: 'Name a file with -f.' });
  }
  if (files.length === 0) return [cwd];
  return files.map((name) => {
    const target = inspectTarget(name, cwd);
    return target.kind === 'constructs' ? dirname(target.path) : target.path;
  });
}

/** What changed before the round ended may be the app's own doing, so only a source counts then. */
function needsAnotherRound(round: Round, ended: number): (path: string, time: number) => boolean {
  const outputs = new Set(round.outputs);
  const isSource = (path: string): boolean =>
    CODE_FILE.test(path) || round.inputs.some((input) => isInside(input, path));
  return (path, time) => !outputs.has(path) && (time > ended || isSource(path));
}
