import { EventEmitter, once } from 'node:events';
import { existsSync, type Stats, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { type FSWatcher, watch } from 'chokidar';
import { pause } from '../cluster/backoff.js';
import { messageOf, type Problem } from '../objects/errors.js';

/** A save is often several writes, and chokidar drops a file's further changes for 50 ms after the first. */
const SETTLE_MS = 60;
/** The kernel stamps files from a coarse clock, which runs up to a tick behind ours. */
const FILE_CLOCK_LAG_MS = 20;
const FOLDER_CHECK_MS = 500;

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
  /** Which folder was at each path when its watch began. A watch stays with its folder, and not with the path. */
  readonly #folders = new Map<string, string | undefined>();
  readonly #folderChecks = setInterval(() => this.#noteReplacedFolders(), FOLDER_CHECK_MS);
  #isWatchBroken = false;

  /** In a watched folder, only the files that match `fileName` count. */
  constructor(onFault: (problem: Problem) => void, fileName = SCANNED_FILE) {
    this.#onFault = onFault;
    this.#fileName = fileName;
  }

  /** Watches just these absolute paths. A file saved after `since`, in epoch milliseconds, has changed. */
  async cover(paths: readonly string[], since: number): Promise<void> {
    this.#noteReplacedFolders();
    if (!this.#isWatchBroken && isDeepStrictEqual(new Set(paths), this.#paths)) return;
    this.#paths = new Set(paths);
    this.#isWatchBroken = false;
    const watchedBefore = this.#watcher ? watchedBy(this.#watcher) : [];
    // Chokidar shares the system's watches by path, so a new watcher would inherit a dead one.
    await this.#watcher?.close();
    // Editors replace a file rather than write to it, and git does so with folders, so watch from above.
    const parents = [...new Set(paths.map((path) => dirname(path)))];
    const ignored = ignoringAllBut(paths, parents, this.#fileName);
    this.#folders.clear();
    for (const path of [...parents, ...paths]) if (!statOf(path)?.isFile()) this.#rememberFolder(path);
    const existing = parents.filter((parent) => existsSync(parent));
    const watcher = watch(existing, { ignoreInitial: true, ignored });
    this.#watcher = watcher;
    watcher.on('error', (error) => this.#onFault(unwatched(error)));
    watcher.on('all', (event, path) => {
      if (event === 'addDir') this.#rememberFolder(path);
      else this.#noteChange(path);
      if (event === 'unlinkDir') this.#isWatchBroken = true;
    });
    if (existing.length > 0) await new Promise<void>((resolve) => watcher.once('ready', resolve));
    for (const folder of Object.keys(watcher.getWatched())) this.#rememberFolder(folder);
    // What was saved or deleted while no watch was in place raised no event.
    for (const path of watchedBy(watcher)) if (wasSavedAfter(path, since)) this.#noteChange(path);
    for (const path of watchedBefore) if (!existsSync(path)) this.#noteChange(path);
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
    clearInterval(this.#folderChecks);
    await this.#watcher?.close();
  }

  #rememberFolder(path: string): void {
    if (!this.#folders.has(path)) this.#folders.set(path, folderAt(path));
  }

  /** No event tells of a folder that was swapped quickly, or that came back after its parent had gone too. */
  #noteReplacedFolders(): void {
    for (const [path, before] of this.#folders) {
      const now = folderAt(path);
      if (now === before) continue;
      this.#folders.set(path, now);
      this.#isWatchBroken = true;
      this.#noteChange(path);
    }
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

/** Absent for a path that cannot be reached, whatever the reason. The load says what is wrong with it. */
function statOf(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}

/** A new folder often gets the inode of the one that was just deleted, so its birth counts too. */
function folderAt(path: string): string | undefined {
  const stats = statOf(path);
  return stats?.isDirectory() ? `${stats.ino} ${stats.birthtimeMs}` : undefined;
}

function watchedBy(watcher: FSWatcher): string[] {
  return Object.entries(watcher.getWatched()).flatMap(([folder, names]) =>
    names.map((name) => join(folder, name)),
  );
}

function wasSavedAfter(path: string, time: number): boolean {
  const stats = statOf(path);
  return stats?.isFile() === true && stats.ctimeMs >= time - FILE_CLOCK_LAG_MS;
}

function ignoringAllBut(
  paths: readonly string[],
  parents: readonly string[],
  fileName: RegExp,
): (path: string, stats?: Stats) => boolean {
  const named = new Set([...paths, ...parents]);
  const folders = new Set(paths.filter((path) => statOf(path)?.isDirectory()));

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
