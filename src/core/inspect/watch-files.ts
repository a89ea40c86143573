import { EventEmitter, once } from 'node:events';
import { type Stats, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { type FSWatcher, watch } from 'chokidar';
import { pause } from '../cluster/backoff.js';

/** A save is often several writes, and a checkout many saves. */
const SETTLE_MS = 100;
/** The kernel stamps files from a coarse clock, which runs up to a tick behind ours. */
const FILE_CLOCK_LAG_MS = 20;

/** In a folder, only what a scan could read counts. Editors keep swap files there, and users their logs. */
const SCANNED_FILE = /^(?!\.).*\.(ya?ml|json|cue)$|^Appfile$|^\.devfile\.ya?ml$/i;
const UNSCANNED_FOLDER = /^\.|^node_modules$/;

/** Tells when any of a changing set of files and folders has changed. */
export class FileWatch {
  readonly #onError: (error: unknown) => void;
  #paths = new Set<string>();
  #watcher?: FSWatcher;
  #hasChanged = false;
  readonly #events = new EventEmitter();

  constructor(onError: (error: unknown) => void) {
    this.#onError = onError;
  }

  /** Watches just these absolute paths. A file saved after `since`, in epoch milliseconds, has changed. */
  async cover(paths: readonly string[], since: number): Promise<void> {
    if (isDeepStrictEqual(new Set(paths), this.#paths)) return;
    this.#paths = new Set(paths);
    const previous = this.#watcher;
    // Editors replace a file rather than write to it, and git does so with folders, so watch from above.
    const parents = [...new Set(paths.map((path) => dirname(path)))];
    const watcher = watch(parents, { ignoreInitial: true, ignored: ignoringAllBut(paths, parents) });
    this.#watcher = watcher;
    watcher.on('error', this.#onError).on('all', (event) => {
      if (event !== 'addDir') this.#noteChange();
    });
    if (paths.length > 0) await new Promise<void>((resolve) => watcher.once('ready', resolve));
    // A save before the watch was in place raised no event.
    if (watchedBy(watcher).some((path) => wasSavedAfter(path, since))) this.#noteChange();
    await previous?.close();
  }

  /** Waits for a change since the last call returned. False if `signal` aborts first. */
  async nextChange(signal: AbortSignal): Promise<boolean> {
    if (!this.#hasChanged) await once(this.#events, 'change', { signal }).catch(() => {});
    await pause(SETTLE_MS, signal);
    this.#hasChanged = false;
    return !signal.aborted;
  }

  async close(): Promise<void> {
    await this.#watcher?.close();
  }

  #noteChange(): void {
    this.#hasChanged = true;
    this.#events.emit('change');
  }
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
    return !isScanned(dirname(path)) || (stats?.isFile() === true && !SCANNED_FILE.test(basename(path)));
  };
}
