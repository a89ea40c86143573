import { readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { systemCodeOf } from '../../objects/errors.js';

/** What these folders hold is no source, and they are large. */
const UNREAD = new Set(['.git', 'node_modules']);

/** Compares files and folders of two checkouts. Each is read once, however many environments share it. */
export class FileComparer {
  readonly #verdicts = new Map<string, boolean>();

  /** Whether two paths have the same content, following symbolic links. Two absent paths are the same. */
  isSame(first: string, second: string): boolean {
    try {
      return this.#compare(first, second);
    } catch (error) {
      // What cannot be read counts as changed, so that the render reports it.
      if (systemCodeOf(error)) return false;
      throw error;
    }
  }

  #compare(first: string, second: string): boolean {
    const [a, b] = [first, second].map((path) => statSync(path, { throwIfNoEntry: false }));
    if (!a || !b) return a === b;
    const key = `${realpathSync.native(first)}\0${realpathSync.native(second)}`;
    const known = this.#verdicts.get(key);
    if (known !== undefined) return known;
    // A link to a folder above leads back here, and adds nothing to compare.
    this.#verdicts.set(key, true);
    let isSame = false;
    try {
      if (a.isDirectory() && b.isDirectory()) isSame = this.#compareFolders(first, second);
      if (a.isFile() && b.isFile())
        isSame = a.size === b.size && readFileSync(first).equals(readFileSync(second));
    } finally {
      this.#verdicts.set(key, isSame);
    }
    return isSame;
  }

  #compareFolders(first: string, second: string): boolean {
    const names = new Set([...readdirSync(first), ...readdirSync(second)]);
    return [...names].every(
      (name) => UNREAD.has(name) || this.#compare(join(first, name), join(second, name)),
    );
  }
}
