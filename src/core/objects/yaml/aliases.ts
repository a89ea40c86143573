import { isMap } from '../data.js';
import { LIMITS } from '../limits.js';

/**
 * Turns aliases into copies, so that changing one use of an anchor leaves the others alone.
 * One expander serves a whole file, since a few lines of nested aliases can stand for billions of values.
 */
export class AliasExpander {
  #values = 0;
  #characters = 0;

  /** `refuse` is called with the limit that the copy would pass. */
  copy(value: unknown, depth: number, refuse: (limit: string) => never): unknown {
    if (typeof value === 'string') this.#characters += value.length;
    if (++this.#values > LIMITS.aliasedValues) refuse(`${LIMITS.aliasedValues} values`);
    if (this.#characters > LIMITS.documentBytes) refuse(`${LIMITS.documentBytes} characters`);
    if (depth > LIMITS.nesting) refuse(`${LIMITS.nesting} levels of nesting`);
    if (Array.isArray(value)) return value.map((item) => this.copy(item, depth + 1, refuse));
    if (!isMap(value)) return value;
    const entries = Object.entries(value).map(([key, item]) => {
      this.#characters += key.length;
      return [key, this.copy(item, depth + 1, refuse)];
    });
    return Object.fromEntries(entries);
  }
}
