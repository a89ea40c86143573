import { type DataMap, describeType, getOwn, isMap } from '../../objects/data.js';
import type { Problem } from '../../objects/errors.js';
import { describePath, type FieldPath, type Origin } from '../../objects/origin.js';
import { didYouMean } from '../../objects/suggest.js';
import type { YamlDocument } from '../../objects/yaml/read.js';
import { AS_LIST, AS_MAP, NO_QUOTES, ONE_VALUE, quoteAdvice } from './advice.js';
import type { Locate, Usage } from './model.js';

/**
 * A value that the user wrote, read with its shape checked. A wrong shape adds a problem and reads as
 * absent, so that one pass finds every mistake.
 */
export class Field {
  constructor(
    readonly value: unknown,
    readonly locate: Locate,
    private readonly problems: Problem[],
    private readonly path: FieldPath = [],
    private readonly lateProperties: Usage['lateProperties'] = [],
  ) {}

  get isPresent(): boolean {
    return this.value !== undefined && this.value !== null;
  }

  get(key: string): Field {
    return this.#child(key, isMap(this.value) ? getOwn(this.value, key) : undefined);
  }

  /** The same field, with its component or trait named in every origin below it. */
  ownedBy(owner: Origin): Field {
    const locate: Locate = (path, part) => ({ ...this.locate(path, part), ...owner });
    return new Field(this.value, locate, this.problems, this.path, this.lateProperties);
  }

  /** The same, for an entry that names its own component or trait under `nameKey`. */
  ownedByName(owner: 'component' | 'trait', nameKey: string): Field {
    const name = this.get(nameKey).value;
    return typeof name === 'string' && name !== '' ? this.ownedBy({ [owner]: name }) : this;
  }

  text(): string | undefined {
    if (typeof this.value === 'string') return this.value;
    return this.#mismatch('a string', typeof this.value === 'object' ? ONE_VALUE : quoteAdvice(this.value));
  }

  requiredText(): string {
    if (this.isPresent && this.value !== '') return this.text() ?? '';
    this.reject('is missing', `Add ${this.path.at(-1)}.`);
    return '';
  }

  oneOf<T extends string>(choices: readonly T[]): T | undefined {
    const text = this.text();
    const choice = choices.find((candidate) => candidate === text);
    if (text !== undefined && choice === undefined) {
      this.reject(`must be ${choices.join(' or ')}, but is "${text}"`, didYouMean(text, choices));
    }
    return choice;
  }

  flag(): boolean | undefined {
    return typeof this.value === 'boolean' ? this.value : this.#mismatch('true or false', NO_QUOTES);
  }

  count(least: number): number | undefined {
    if (typeof this.value !== 'number') return this.#mismatch('a whole number', NO_QUOTES);
    if (Number.isInteger(this.value) && this.value >= least) return this.value;
    this.reject(`must be a whole number of at least ${least}, but is ${this.value}`);
    return undefined;
  }

  map(): DataMap {
    return isMap(this.value) ? this.value : (this.#mismatch('a map', AS_MAP) ?? {});
  }

  /** Expects a map, and warns of any other key in it. `toleratedKeys` are accepted too, but never suggested. */
  withKeys(knownKeys: readonly string[], toleratedKeys: readonly string[] = []): this {
    const remedy = knownKeys.includes('properties')
      ? 'Move it under properties, or remove it'
      : 'Check its indentation, or remove it';
    for (const key of Object.keys(this.map())) {
      if (knownKeys.includes(key) || toleratedKeys.includes(key)) continue;
      this.problems.push({
        severity: 'warning',
        code: 'oam/unknown-field',
        message: `${describePath([...this.path, key])} is not a known field, and has no effect.`,
        at: this.locate([key], 'key'),
        next: didYouMean(key, knownKeys) ?? `${remedy}. The fields here are ${knownKeys.join(', ')}.`,
      });
    }
    return this;
  }

  /** Warns if the field is there, for one that KubeVela reads and Keelson does not. */
  ignore(next: string): void {
    if (!this.isPresent) return;
    const message = `${describePath(this.path)} has no effect.`;
    this.problems.push({ severity: 'warning', code: 'oam/unused-field', message, at: this.locate(), next });
  }

  entries(): [string, Field][] {
    return Object.entries(this.map()).map(([key, value]) => [key, this.#child(key, value)]);
  }

  items(): Field[] {
    if (!Array.isArray(this.value)) return this.#mismatch('a list', AS_LIST) ?? [];
    return this.value.map((item, index) => this.#child(index, item));
  }

  /** The items that are maps, each with no keys but `knownKeys`. `own` names the owner of an item. */
  maps(knownKeys: readonly string[], own = (item: Field): Field => item): Field[] {
    return this.items()
      .map(own)
      .filter((item) => {
        if (!item.isPresent) item.reject('is empty', 'Remove it.');
        return isMap(item.withKeys(knownKeys).value);
      });
  }

  texts(): string[] {
    return this.items().flatMap((item) => item.text() ?? []);
  }

  textMap(): Record<string, string> {
    return Object.fromEntries(this.entries().map(([key, field]) => [key, field.text() ?? '']));
  }

  /** `complaint` continues a sentence that begins with the field's path. */
  reject(complaint: string, next?: string): void {
    if (this.lateProperties?.some((key) => key === this.path[1])) return;
    const message = `${describePath(this.path)} ${complaint}.`;
    this.problems.push({ severity: 'error', code: 'oam/invalid', message, at: this.locate(), next });
  }

  #mismatch(expected: string, next: string): undefined {
    if (this.isPresent) this.reject(`must be ${expected}, but is ${describeType(this.value)}`, next);
    return undefined;
  }

  #child(step: string | number, value: unknown): Field {
    const locate: Locate = (path = [], part) => this.locate([step, ...path], part);
    return new Field(value, locate, this.problems, [...this.path, step], this.lateProperties);
  }
}

export function rootField(document: YamlDocument, problems: Problem[]): Field {
  return new Field(document.value, (path = [], part) => document.locate(path, part), problems);
}

/** The properties of a policy or a step. */
export function propertiesField(usage: Usage, problems: Problem[]): Field {
  return new Field(usage.properties, usage.locateProperty, problems, ['properties'], usage.lateProperties);
}
