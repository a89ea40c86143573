import { type DataMap, getOwn } from '../../objects/data.js';
import { didYouMean, nearest } from '../../objects/suggest.js';
import { type Edition, isNewer, SCHEMA_VERSIONS } from '../model/editions.js';
import { fieldsIn, isIn, membersIn, rulesIn } from '../model/inspect.js';
import type { ListShape, Shape, StructShape, TextShape } from '../model/shapes.js';
import { at, type Key } from '../places.js';
import { quote, Report, series } from '../report.js';
import {
  checkEntriesAreText,
  checkType,
  inside,
  reportSeveralMembers,
  type Spot,
  spotOfItem,
  subject,
} from './spots.js';

/**
 * Checks a value against the model, with the verdict of the generated JSON schema.
 * It walks the model itself, since a schema validator cannot say which union member was meant.
 */
export function checkSchema(value: DataMap, shape: StructShape, edition: Edition): Report {
  const check = new SchemaCheck(edition);
  check.struct(value, shape, '');
  return check.report;
}

interface Refusal {
  expected: string;
  /** Another schema version would take the value. */
  isInOtherVersion?: boolean;
  next?: string;
}

class SchemaCheck {
  readonly report = new Report();

  constructor(private readonly edition: Edition) {}

  struct(value: DataMap, shape: StructShape, label: string): void {
    const explained = new Set<string>();
    for (const name of Object.keys(value)) {
      const field = getOwn(shape.fields, name);
      const spot = { holder: value, key: name, label: inside(label, name) };
      if (field && isIn(this.edition, field)) this.#value(value[name], field, spot);
      else if (shape.open) continue;
      else if (field) explained.add(this.#fromOtherEdition(field, spot));
      else explained.add(this.#unknownField(shape, spot, label));
    }
    for (const [name, field] of fieldsIn(this.edition, shape).required) {
      if (name in value || explained.has(name)) continue;
      const message = `${subject(label)} has no ${name}.`;
      this.report.error('missing-field', { message, at: at(value), next: `Add ${name}. ${field.doc}` });
    }
    if (shape.union && !shape.union.members.some((member) => explained.has(member))) {
      this.#union(value, shape, label);
    }
  }

  #value(value: unknown, shape: Shape, spot: Spot): void {
    if (!checkType(value, shape.kind, spot, this.report)) return;
    if (shape.kind === 'text') this.#text(value as string, shape, spot);
    if (shape.kind === 'list') this.#list(value as unknown[], shape, spot.label);
    if (shape.kind === 'map' && shape.holds === 'text') {
      checkEntriesAreText(value as DataMap, spot.label, this.report);
    }
    if (shape.kind === 'struct') this.struct(value as DataMap, shape, spot.label);
  }

  #text(value: string, shape: TextShape, spot: Spot): void {
    const { values, pattern, maxLength } = rulesIn(this.edition, shape);
    if (values && !values.includes(value)) {
      const isInOtherVersion = shape.values?.includes(value);
      const next = isInOtherVersion ? this.#raiseTo(shape, value) : didYouMean(value, values);
      this.#refuse(value, spot, { expected: series(values, 'or'), isInOtherVersion, next });
    } else if (maxLength !== undefined && value.length > maxLength) {
      this.#refuse(value, spot, {
        expected: `at most ${maxLength} characters long`,
        isInOtherVersion: value.length <= (shape.maxLength ?? 0),
        next: 'Shorten it.',
      });
    } else if (pattern && !pattern.regex.test(value)) {
      this.#refuse(value, spot, { expected: pattern.meaning });
    }
  }

  #refuse(value: string, { holder, key, label }: Spot, { expected, isInOtherVersion, next }: Refusal): void {
    this.report.error(isInOtherVersion ? 'not-in-version' : 'invalid-value', {
      message: `${label} must be ${expected}, but is ${quote(value)}.`,
      at: at(holder, key),
      next,
    });
  }

  #raiseTo(shape: TextShape, value: string): string {
    const first = SCHEMA_VERSIONS.find((version) => rulesIn(version, shape).values?.includes(value));
    return `Set schemaVersion to ${first} or later.`;
  }

  #list(items: unknown[], shape: ListShape, label: string): void {
    const seen = new Set<unknown>();
    for (const [index, item] of items.entries()) {
      this.#value(item, shape.item, spotOfItem(items, index, shape, label));
      if (shape.unique && typeof item === 'string' && seen.has(item)) {
        const message = `${label} lists ${quote(item)} twice.`;
        this.report.error('duplicate', { message, at: at(items, index), next: 'Remove one.' });
      }
      seen.add(item);
    }
  }

  #union(value: DataMap, shape: StructShape, label: string): void {
    const members = membersIn(this.edition, shape);
    const set = Object.keys(value).filter((name) => members.includes(name));
    if (set.length > 1) {
      reportSeveralMembers(value, set, label, this.report);
    } else if (set.length === 0 && !shape.union?.optional) {
      const message = `${label} needs ${members.length > 1 ? 'one of ' : ''}${series(members, 'or')}.`;
      this.report.error('missing-field', { message, at: at(value), next: 'Add the one that you mean.' });
    }
  }

  /** Gives the field that was probably meant, so that it is not also reported as missing. */
  #unknownField(shape: StructShape, { holder, key }: Spot, label: string): string {
    const known = fieldsIn(this.edition, shape).all.map(([name]) => name);
    const meant = nearest(String(key), known) ?? '';
    this.report.error('unknown-field', {
      message: `${subject(label)} has an unknown field ${quote(String(key))}.`,
      at: at(holder, key, 'key'),
      next: meant ? `Did you mean "${meant}"?` : adviceOnUnknown(key, known),
    });
    return meant;
  }

  #fromOtherEdition(field: Shape, { holder, key, label }: Spot): string {
    const first = SCHEMA_VERSIONS.find((version) => isIn(version, field));
    let next = 'Remove it: only a DevWorkspace can have it.';
    if (first && this.edition !== 'workspace' && isNewer(first, this.edition)) {
      next = `Set schemaVersion to ${first} or later.`;
    } else if (first) {
      next = `Remove it: the last version that has it is ${SCHEMA_VERSIONS.findLast((version) => isIn(version, field))}.`;
    }
    const message = `${label} is not part of schema version ${this.edition}.`;
    this.report.error('not-in-version', { message, at: at(holder, key, 'key'), next });
    return String(key);
  }
}

function adviceOnUnknown(key: Key, known: readonly string[]): string {
  if (String(key).startsWith('$')) return 'Remove it: overrides have no patch directives.';
  return `Remove it, or check its indentation. The fields here are ${series(known, 'and')}.`;
}
