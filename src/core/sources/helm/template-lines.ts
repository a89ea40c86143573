import { groupBy, lastAtMost } from '../../objects/collections.js';

const KEY = /^[\s-]*["']?([\w./-]+)["']?:/;

/** A template's lines by their keys. One template may hold thousands of objects, which must not each read it all. */
export class TemplateLines {
  readonly #lines: readonly string[];
  readonly #byKey: Map<string | undefined, number[]>;
  readonly #byKeyAndEnd: Map<string, number[]>;
  readonly #byKind: Map<string | undefined, number[]>;

  constructor(text: string) {
    this.#lines = text.split('\n');
    const keys = this.#lines.map((line) => KEY.exec(line)?.[1]);
    this.#byKey = groupBy(keys.keys(), (index) => keys[index]);
    this.#byKeyAndEnd = groupBy(keys.keys(), (index) => keyAndEnd(keys[index], this.#unquoted(index)));
    this.#byKind = groupBy(this.#byKey.get('kind') ?? [], (index) => this.#lines[index]?.trimEnd());
  }

  at(index: number): string | undefined {
    return this.#lines[index];
  }

  /** The lines that say `kind: KIND` at the top level. */
  ofKind(kind: string): readonly number[] {
    return this.#byKind.get(`kind: ${kind}`) ?? [];
  }

  /** Whether the first `name` from `start` on spells out this name. */
  isNamed(start: number, name: string): boolean {
    return this.#unquoted(this.withKey(start, 'name') ?? -1).endsWith(`: ${name}`);
  }

  /** The first line from `start` on that has the key. */
  withKey(start: number, key: string): number | undefined {
    const candidates = this.#byKey.get(key) ?? [];
    return candidates[lastAtMost(candidates, start - 1) + 1];
  }

  /** The first line from `start` on that has the key, and spells out the value. */
  withValue(start: number, key: string, value: string): number | undefined {
    const candidates = this.#byKeyAndEnd.get(keyAndEnd(key, value));
    return candidates?.find((index) => index >= start && this.#unquoted(index).endsWith(`: ${value}`));
  }

  #unquoted(index: number): string {
    return this.#lines[index]?.replace(/["']/g, '').trimEnd() ?? '';
  }
}

/** A line and the value that it ends with agree in what follows their last colon. */
function keyAndEnd(key: string | undefined, text: string): string {
  return `${key} ${text.split(': ').at(-1)}`;
}
