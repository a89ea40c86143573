import { isMap } from '../data.js';
import { UserError } from '../errors.js';
import { LIMITS } from '../limits.js';
import type { Origin } from '../origin.js';

/**
 * Turns aliases into copies, so that changing one use of an anchor leaves the others alone.
 * One expander serves a whole file, since a few lines of nested aliases can stand for billions of values.
 */
export class AliasExpander {
  #values = 0;
  #characters = 0;

  /** `written` is the size of the document without its aliases, which does not count towards the limits. */
  expand(root: unknown, written: { values: number; characters: number }, at: Origin): unknown {
    this.#values -= written.values;
    this.#characters -= written.characters;
    return this.#copy(root, 0, at);
  }

  #copy(value: unknown, depth: number, at: Origin): unknown {
    if (typeof value === 'string') this.#characters += value.length;
    if (++this.#values > LIMITS.aliasedValues) throw tooLarge(`${LIMITS.aliasedValues} values`, at);
    if (this.#characters > LIMITS.documentBytes) throw tooLarge(`${LIMITS.documentBytes} characters`, at);
    if (depth > LIMITS.nesting) throw tooLarge(`${LIMITS.nesting} levels of nesting`, at);
    if (Array.isArray(value)) return value.map((item) => this.#copy(item, depth + 1, at));
    if (!isMap(value)) return value;
    const entries = Object.entries(value).map(([key, item]) => {
      this.#characters += key.length;
      return [key, this.#copy(item, depth + 1, at)];
    });
    return Object.fromEntries(entries);
  }
}

function tooLarge(limit: string, at: Origin): UserError {
  return new UserError(`The aliases in this document expand past the limit of ${limit}.`, {
    code: 'yaml/alias-limit',
    at,
    next: 'Look for an anchor that contains itself, or for aliases of aliases, and write those values out.',
  });
}
