import type { FieldPath } from '../origin.js';
import type { Part } from './types.js';

/** Where an entry of a map or list starts. An item has no key, so both offsets are those of its value. */
export interface EntryOffsets {
  readonly key: number;
  readonly value: number;
}

/** What a reader makes of one document. */
export interface Parsed {
  readonly value: unknown;
  /** The offset of its first content. */
  readonly start: number;
}

/** Where each entry of one document was written. A reader fills it in only when a position is asked for. */
export class Offsets {
  readonly #entries = new Map<unknown, Map<string, EntryOffsets>>();

  set(collection: object, step: string | number, offsets: EntryOffsets): void {
    const entries = this.#entries.get(collection) ?? new Map();
    this.#entries.set(collection, entries.set(String(step), offsets));
  }

  get(collection: unknown, step: string | number): EntryOffsets | undefined {
    return this.#entries.get(collection)?.get(String(step));
  }

  /** If the document does not have the whole path, this gives the key of the last step that it has. */
  find(document: Parsed, path: FieldPath, part: Part): number {
    let { value } = document;
    let found: EntryOffsets = { key: document.start, value: document.start };
    for (const step of path) {
      const entry = this.get(value, step);
      if (!entry) return found.key;
      found = entry;
      value = (value as Record<string, unknown>)[step];
    }
    const isCollection = typeof value === 'object' && value !== null;
    return isCollection ? found.key : found[part];
  }
}
