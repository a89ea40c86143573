import { existsSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { unreadable } from '../objects/text.js';
import type { Entry } from './types.js';

export { isInside } from '../synth/output/folder.js';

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
