import { EventEmitter, once } from 'node:events';
import { type Stats, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { type FSWatcher, watch } from 'chokidar';
import { pause } from '../cluster/backoff.js';
import { messageOf, type Problem } from '../objects/errors.js';

/** A save is often several writes, and a checkout many saves. */
const SETTLE_MS = 100;
/** The kernel stamps files from a coarse clock, which runs up to a tick behind ours. */
const FILE_CLOCK_LAG_MS = 20;

/** In a folder, only what a scan could read counts. Editors keep swap files there, and users their logs. */
const SCANNED_FILE = /^(?!\.).*\.(ya?ml|json|cue)$|^Appfile$|^\.devfile\.ya?ml$/i;
const UNSCANNED_FOLDER = /^\.|^node_modules$/;

/** Tells when any of a changing set of files and folders has changed. */
export class FileWatch {
  readonly #onFault: (problem: Problem) => void;
  readonly #fileName: RegExp;
  #paths = new Set<string>();
  #watcher?: FSWatcher;
  /** When each path was last seen to change. */
  readonly #changes = new Map<string, number>();
  readonly #events = new EventEmitter();

  /** In a watched folder, only the files that match `fileName` count. */
  constructor(onFault: (problem: Problem) => void, fileName = SCANNED_FILE) {
    this.#onFault = onFault;
    this.#fileName = fileName;
  }

  /** Watches just these absolute paths. A file saved after `since`, in epoch milliseconds, has changed. */
  async cover(paths: readonly string[], since: number): Promise<void> {
    if (isDeepStrictEqual(new Set(paths), this.#paths)) return;
    this.#paths = new Set(paths);
    const previous = this.#watcher;
    // Editors replace a file rather than write to it, and git does so with folders, so watch from above.
    const parents = [...new Set(paths.map((path) => dirname(path)))];
    const ignored = ignoringAllBut(paths, parents, this.#fileName);
    const watcher = watch(parents, { ignoreInitial: true, ignored });
    this.#watcher = watcher;
    watcher.on('error', (error) => this.#onFault(unwatched(error)));
    watcher.on('all', (event, path) => {
      if (event !== 'addDir') this.#noteChange(path);
    });
    if (paths.length > 0) await new Promise<void>((resolve) => watcher.once('ready', resolve));
    // A save before the watch was in place raised no event.
    for (const path of watchedBy(watcher)) if (wasSavedAfter(path, since)) this.#noteChange(path);
    await previous?.close();
  }

  /** Waits for a change that `matters` since the last call returned. False if `signal` aborts first. */
  async nextChange(
    signal?: AbortSignal,
    matters: (path: string, time: number) => boolean = () => true,
  ): Promise<boolean> {
    while (!signal?.aborted && ![...this.#changes].some(([path, time]) => matters(path, time))) {
      this.#changes.clear();
      await once(this.#events, 'change', { signal }).catch(() => {});
    }
    await pause(SETTLE_MS, signal);
    this.#changes.clear();
    return !signal?.aborted;
  }

  async close(): Promise<void> {
    await this.#watcher?.close();
  }

  #noteChange(path: string): void {
    this.#changes.set(path, Date.now());
    this.#events.emit('change');
  }
}

function unwatched(error: unknown): Problem {
  const message = `Some files are not being watched: ${messageOf(error)}.`;
  return { severity: 'warning', code: 'watch/incomplete', message };
}

function watchedBy(watcher: FSWatcher): string[] {
  return Object.entries(watcher.getWatched()).flatMap(([folder, names]) =>
    names.map((name) => join(folder, name)),
  );
}

function wasSavedAfter(path: string, time: number): boolean {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats?.isFile() === true && stats.ctimeMs >= time - FILE_CLOCK_LAG_MS;
}

function ignoringAllBut(
  paths: readonly string[],
  parents: readonly string[],
  fileName: RegExp,
): (path: string, stats?: Stats) => boolean {
  const named = new Set([...paths, ...parents]);
  const folders = new Set(paths.filter((path) => statSync(path, { throwIfNoEntry: false })?.isDirectory()));

  function isScanned(folder: string): boolean {
    if (folders.has(folder)) return true;
    return (
      folder !== dirname(folder) && !UNSCANNED_FOLDER.test(basename(folder)) && isScanned(dirname(folder))
    );
  }

  return (path, stats) => {
    if (named.has(path)) return false;
    if (stats?.isDirectory()) return !isScanned(path);
    // Chokidar asks first without `stats`, and again once it has them.
    return !isScanned(dirname(path)) || (stats?.isFile() === true && !fileName.test(basename(path)));
  };
}
