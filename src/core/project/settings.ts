import { dirname, isAbsolute, join } from 'node:path';
import { describeType, isMap, valueAt } from '../objects/data.js';
import type { Problem } from '../objects/errors.js';
import { describePath, type FieldPath, type Origin } from '../objects/origin.js';
import { didYouMean } from '../objects/suggest.js';
import type { YamlDocument } from '../objects/yaml/read.js';

/** One value of `keelson.yaml`. Reading it as the wrong type adds a problem and gives an empty result. */
export class Setting {
  readonly value: unknown;

  constructor(
    private readonly document: YamlDocument,
    private readonly problems: Problem[],
    private readonly fieldPath: FieldPath = [],
  ) {
    this.value = valueAt(document.value, fieldPath) ?? undefined;
  }

  locate(path: FieldPath = []): Origin {
    return this.document.locate([...this.fieldPath, ...path]);
  }

  get(key: string | number): Setting {
    return new Setting(this.document, this.problems, [...this.fieldPath, key]);
  }

  text(): string | undefined {
    if (this.value === undefined || typeof this.value === 'string') return this.value;
    this.expected('a string', 'Write one value, in quotes.');
    return undefined;
  }

  /** A path as the working folder sees it. An address stays as it is. */
  path(): string | undefined {
    const path = this.text();
    if (path === undefined || isAbsolute(path) || path.includes('://')) return path;
    return join(dirname(this.document.origin.file ?? ''), path);
  }

  /** A single value counts as a list of one. */
  items(): Setting[] {
    if (Array.isArray(this.value)) return this.value.map((_, index) => this.get(index));
    return this.value === undefined ? [] : [this];
  }

  texts(): string[] {
    return this.items().flatMap((item) => item.text() ?? []);
  }

  paths(): string[] {
    return this.items().flatMap((item) => item.path() ?? []);
  }

  keys(): string[] {
    if (isMap(this.value)) return Object.keys(this.value);
    if (this.value !== undefined) this.expected('a map', 'Write each entry as `key: value`.');
    return [];
  }

  allowOnly(known: readonly string[]): void {
    for (const key of this.keys().filter((each) => !known.includes(each))) {
      const next = didYouMean(key, known) ?? `The settings are ${known.join(', ')}.`;
      this.refuse(`"${key}" is no setting.`, next, this.document.locate([...this.fieldPath, key], 'key'));
    }
  }

  refuse(message: string, next: string, at: Origin = this.locate()): void {
    this.problems.push({ severity: 'error', code: 'project/invalid', message, at, next });
  }

  private expected(type: string, next: string): void {
    const field = describePath(this.fieldPath) || 'the whole file';
    this.refuse(`Expected ${type} for ${field}, but found ${describeType(this.value)}.`, next);
  }
}
