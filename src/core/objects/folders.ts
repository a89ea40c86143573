import { existsSync, mkdirSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { systemCodeOf } from './errors.js';

/** Makes a folder and its missing parents. Node's own `recursive` option loops forever in places such as /proc. */
export function makeFolder(path: string): void {
  const folder = resolve(path);
  if (isFolder(folder)) return;
  if (dirname(folder) !== folder) makeFolder(dirname(folder));
  try {
    mkdirSync(folder);
  } catch (error) {
    // Another process may have made it meanwhile.
    if (systemCodeOf(error) !== 'EEXIST' || !isFolder(folder)) throw error;
  }
}

/** False also for a link that leads nowhere, or round in a loop. */
export function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}
