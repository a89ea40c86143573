import { EventEmitter, once } from 'node:events';
import type { Stats } from 'node:fs';
import { join, posix, relative, sep } from 'node:path';
import { type FSWatcher, watch } from 'chokidar';
import { pause } from '../../cluster/backoff.js';
import { stringAt } from '../../objects/data.js';
import { messageOf, type Problem } from '../../objects/errors.js';
import { type Changes, type Entry, hasChanges, ROOT } from './changes.js';
import { IGNORE_FILE } from './ignore-rules.js';
import { SourceTree } from './source-tree.js';

/** A save is often several writes, and a checkout many saves. */
const QUIET_MS = 15;
/** A file that is written without a break must not hold back the others. */
const LONGEST_DELAY_MS = 500;
/** Chokidar reads a new folder before it watches it, and misses what is made in between. */
const NEW_FOLDER_RECHECK_MS = 500;

/** Tells what has changed in the source folder. Events only say where to look, and the files there decide. */
export class SourceWatch {
  readonly #tree: SourceTree;
  readonly #warn: (problem: Problem) => void;
  readonly #touched = new Set<string>();
  readonly #events = new EventEmitter();
  #lastEventTime = 0;
  #watcher?: FSWatcher;

  constructor(
    readonly root: string,
    warn: (problem: Problem) => void,
  ) {
    this.#tree = new SourceTree(root, warn);
    this.#warn = warn;
  }

  /** Everything that is there now. Later changes are given by `next`. */
  async all(): Promise<Entry[]> {
    if (!this.#watcher || this.#haveRulesChanged()) await this.#restart();
    this.#touched.clear();
    this.#tree.refresh([ROOT]);
    return this.#tree.entries;
  }

  /** Waits until something has changed. Throws if `signal` aborts. */
  async next(signal: AbortSignal): Promise<Changes> {
    for (;;) {
      if (this.#touched.size === 0) await once(this.#events, 'touch', { signal }).catch(() => {});
      await this.#settle(signal);
      signal.throwIfAborted();
      if (this.#haveRulesChanged()) await this.#restart();
      const paths = this.#touched.has(ROOT) ? [ROOT] : [...this.#touched];
      this.#touched.clear();
      const changes = this.#tree.refresh(paths);
      if (hasChanges(changes)) return changes;
    }
  }

  async close(): Promise<void> {
    await this.#watcher?.close();
  }

  async #settle(signal: AbortSignal): Promise<void> {
    const deadline = performance.now() + LONGEST_DELAY_MS;
    const remainingMs = (): number => Math.min(this.#lastEventTime + QUIET_MS, deadline) - performance.now();
    while (!signal.aborted && remainingMs() > 0) await pause(remainingMs(), signal);
  }

  #haveRulesChanged(): boolean {
    return [...this.#touched].some((path) => posix.basename(path) === IGNORE_FILE);
  }

  /** Ignored folders are not watched, so new rules need a new watcher and a look at everything. */
  async #restart(): Promise<void> {
    await this.close();
    this.#tree.rereadRules();
    const watcher = watch(this.root, {
      ignoreInitial: true,
      followSymlinks: false,
      ignorePermissionErrors: true,
      atomic: false,
      ignored: (path, stats) => this.#isUnwatched(path, stats),
    });
    this.#watcher = watcher;
    watcher.on('error', (error) => this.#warn(unwatched(error)));
    watcher.on('all', (_event, path) => this.#touch(path));
    watcher.on('addDir', (path) => setTimeout(() => this.#touch(path), NEW_FOLDER_RECHECK_MS).unref());
    // Chokidar's own events leave out a change of mode, and a second save that closely follows the first.
    watcher.on('raw', (_event, name, details) => {
      const watched = stringAt(details, ['watchedPath']);
      if (watched) this.#touch(join(watched, name ?? ''));
    });
    await new Promise<void>((resolve) => watcher.once('ready', resolve));
    this.#touched.add(ROOT);
  }

  /** Chokidar asks first without `stats`. A link is seen through the events of its folder. */
  #isUnwatched(absolute: string, stats?: Stats): boolean {
    const path = this.#relative(absolute);
    if (!stats || path === ROOT) return false;
    return stats.isSymbolicLink() || this.#tree.ignores(path, stats.isDirectory());
  }

  #touch(absolute: string): void {
    const path = this.#relative(absolute);
    if (path.split('/')[0] === '..') return;
    this.#touched.add(path);
    this.#lastEventTime = performance.now();
    this.#events.emit('touch');
  }

  #relative(absolute: string): string {
    return relative(this.root, absolute).replaceAll(sep, '/') || ROOT;
  }
}

function unwatched(error: unknown): Problem {
  return {
    severity: 'warning',
    code: 'watch/incomplete',
    message: `Some files are not being watched: ${messageOf(error)}.`,
    next: 'List generated folders in .gitignore. On Linux, raising fs.inotify.max_user_watches also helps.',
  };
}
