import YAML from 'yaml';
import type { DataMap } from '../../../objects/data.js';
import { layOut, type Spelling } from '../../../objects/yaml/layout.js';
import { isPlainMap } from './plain-data.js';

/** These options, with the `yaml` package, define cdk8s's bytes. */
const OPTIONS = { version: '1.1', lineWidth: 0, keepUndefined: true } as const;

const SIMPLE_KEY = /^[A-Za-z][\w./-]{0,500}$/;
const SIMPLE_VALUE = /^[A-Za-z/]([\w./@=: -]*[\w./@=-])?$/;
/** Matches text that starts with a letter but that YAML 1.1 would read as another type or as the start of a map. */
const NOT_PLAIN = /^(y|n|yes|no|on|off|true|false|null|e-?\d+)$|: /i;

export function writeStream(documents: readonly unknown[]): string {
  const writer = new BlockWriter();
  return documents.map((document) => (document === undefined ? '\n' : writer.write(document))).join('---\n');
}

/**
 * Lays out maps, lists and simple scalars itself, several times faster than the `yaml` package and with
 * the same bytes. It asks the package for any other scalar, and for the whole of an unusual document.
 */
class BlockWriter implements Spelling {
  readonly #oneLiners = new Map<unknown, string>();
  readonly #seen = new Set<unknown>();

  write(document: unknown): string {
    this.#seen.clear();
    const isUsual = isPlainMap(document) && this.#isUsual(document);
    return isUsual ? `${layOut(document, this)}\n` : YAML.stringify(document, OPTIONS);
  }

  /** A document is unusual if it has a class instance, an odd key, or a value used twice, which gets an anchor. */
  #isUsual(value: unknown): boolean {
    if (typeof value !== 'object' || value === null) return true;
    if (this.#seen.has(value)) return false;
    this.#seen.add(value);
    if (Array.isArray(value)) return value.every((item) => this.#isUsual(item));
    if (!isPlainMap(value)) return false;
    return Object.keys(value).every(
      (key) => SIMPLE_KEY.test(key) && !NOT_PLAIN.test(key) && this.#isUsual(value[key]),
    );
  }

  keysOf(map: DataMap): string[] {
    return Object.keys(map);
  }

  key(key: string): string {
    return key;
  }

  scalar(value: unknown, indent: string): string {
    if (value === null || value === undefined) return 'null';
    if (typeof value === 'string' && SIMPLE_VALUE.test(value) && !NOT_PLAIN.test(value)) return value;
    if (typeof value === 'string' && /^\d+$/.test(value)) return `"${value}"`;
    const isInteger = Number.isSafeInteger(value) && !Object.is(value, -0);
    if (isInteger || typeof value === 'boolean') return `${value}`;
    const text = this.#oneLiners.get(value) ?? scalarAt(value, indent);
    if (!text.includes('\n')) this.#oneLiners.set(value, text);
    return text;
  }
}

/** Nested lists put the scalar at the right indent, which its later lines need. */
function scalarAt(value: unknown, indent: string): string {
  let nested = value;
  for (let width = 0; width < indent.length; width += 2) nested = [nested];
  return YAML.stringify(nested, OPTIONS).slice(indent.length, -1);
}
