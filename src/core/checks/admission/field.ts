import type { GraphNode } from '../../graph/types.js';
import { getOwn, isMap } from '../../objects/data.js';
import { describePath, type FieldPath } from '../../objects/origin.js';
import type { Report, Severity } from '../types.js';
import { describeObject } from '../wording.js';

/** The object that is being checked, and what has been found in it. */
export interface Subject {
  readonly node: GraphNode;
  /** The minor version of Kubernetes to check for. */
  readonly minor: number;
  readonly reports: Report[];
}

/**
 * A place in an object, whether or not anything is written there. A value of an unexpected type reads as
 * empty, so a rule needs no type checks of its own.
 */
export class Field {
  constructor(
    readonly subject: Subject,
    readonly value: unknown,
    readonly parent?: Field,
    readonly key: string | number = '',
  ) {}

  get(key: string): Field {
    return new Field(this.subject, isMap(this.value) ? getOwn(this.value, key) : undefined, this, key);
  }

  at(...keys: string[]): Field {
    return keys.reduce<Field>((field, key) => field.get(key), this);
  }

  /** The items of a list. */
  get items(): Field[] {
    if (!Array.isArray(this.value)) return [];
    return this.value.map((item, index) => new Field(this.subject, item, this, index));
  }

  /** One field of each item of a list. */
  each(key: string): Field[] {
    return this.items.map((item) => item.get(key));
  }

  /** The fields of a map. */
  get entries(): Field[] {
    const { subject, value } = this;
    return isMap(value) ? Object.keys(value).map((key) => new Field(subject, value[key], this, key)) : [];
  }

  get name(): string {
    return String(this.key);
  }

  /** The API server does not tell null, an empty string or an empty list from an absent field. */
  get isSet(): boolean {
    const { value } = this;
    return Array.isArray(value) ? value.length > 0 : value !== undefined && value !== null && value !== '';
  }

  get text(): string {
    return typeof this.value === 'string' ? this.value : '';
  }

  get number(): number | undefined {
    return typeof this.value === 'number' || typeof this.value === 'bigint' ? Number(this.value) : undefined;
  }

  get path(): FieldPath {
    return this.parent ? [...this.parent.path, this.key] : [];
  }

  /** `problem` continues a sentence that starts with the field's path, as in "must be a string". */
  report(code: string, problem: string, next?: string, severity?: Severity): void {
    const { node, reports } = this.subject;
    const field = this.path;
    const start = field.length > 0 ? `${describeObject(node)}: ${describePath(field)}` : describeObject(node);
    reports.push({ code, field, message: `${start} ${problem}.`, next, severity });
  }
}
