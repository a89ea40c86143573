import { type Dirent, existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { UserError } from '../objects/errors.js';
import type { Origin } from '../objects/origin.js';
import { unreadable } from '../objects/text.js';
import { isInside } from '../synth/output/folder.js';
import type { Entry } from './types.js';

export { isInside };

/** A path, and then each folder above it. */
export function* ancestors(path: string): Generator<string> {
  for (let each = path; ; each = dirname(each)) {
    yield each;
    if (each === dirname(each)) return;
  }
}

/** The top of the Git work tree that holds a path. */
export function repositoryRoot(path: string): string | undefined {
  return [...ancestors(path)].find((folder) => existsSync(join(folder, '.git')));
}

/** Throws if there is nothing at the path. */
export function isExistingFolder({ name, path }: Entry): boolean {
  try {
    return statSync(path).isDirectory();
  } catch (error) {
    throw unreadable(name, error);
  }
}

/** The deepest folder that holds all these folders. */
export function commonFolder(folders: readonly string[]): string {
  const candidates = [...ancestors(folders[0] ?? '/')];
  return candidates.find((each) => folders.every((folder) => isInside(each, folder))) ?? '/';
}

/**
 * The folder that a source may read files from: its repository, or else the working folder. Without this
 * limit, a link or a `../` in a pull request could copy any file of the machine into a report.
 */
export function boundaryOf(path: string, cwd: string): string {
  return repositoryRoot(path) ?? (isInside(cwd, path) ? cwd : path);
}

/** Reads a file that a source names. `at` is where it does so. */
export function readWithin(boundary: string, file: Entry, at: Origin): Buffer {
  try {
    if (isInside(realpathSync(boundary), realpathSync(file.path))) return readFileSync(file.path);
  } catch (error) {
    const { message, code, next } = unreadable(file.name, error);
    throw new UserError(message, { code, next, at });
  }
  throw new UserError(`${file.name} leads outside the repository, so it is not read.`, {
    code: 'source/outside-repository',
    at,
    next: 'Move the file into the repository.',
  });
}

export function entryAt(path: string, cwd: string): Entry {
  return { name: relative(cwd, path) || '.', path };
}

/** In the order of their names. */
export function childrenOf(folder: Entry): Dirent[] {
  try {
    return readdirSync(folder.path, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
  } catch (error) {
    throw unreadable(folder.name, error);
  }
}
