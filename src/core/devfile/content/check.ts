import { type DataMap, getOwn } from '../../objects/data.js';
import { didYouMean } from '../../objects/suggest.js';
import type { Edition } from '../model/editions.js';
import { fieldsIn, isIn, rulesIn } from '../model/inspect.js';
import type { ListShape, Shape, StructShape, TextShape } from '../model/shapes.js';
import { at } from '../places.js';
import { joinWords, quote, Report } from '../report.js';
import { adviceOnMissing, adviceOnUnknown, adviceOnVersion } from './advice.js';
import { checkEntries, checkType, reportSeveralMembers } from './basic-checks.js';
import { type Position, subject } from './position.js';

/**
 * Checks a value against the model, with the verdict of the generated JSON schema.
 * It walks the model itself, since a schema validator cannot say which union member was meant.
 */
export function checkSchema(value: DataMap, shape: StructShape, edition: Edition): Report {
  const check = new SchemaCheck(edition);
  check.struct(value, shape, undefined);
  return check.report;
}

interface Refusal {
  reason?: string;
  /** True if another schema version would accept the value. */
  isInOtherVersion?: boolean;
  next: string;
}

class SchemaCheck {
  readonly report = new Report();

  constructor(private readonly edition: Edition) {}

  struct(value: DataMap, shape: StructShape, position: Position | undefined): void {
    // These fields already have an error, so they are not reported as missing too.
    const explained: string[] = [];
    for (const name of Object.keys(value)) {
      const field = getOwn(shape.fields, name);
      const inner = { collection: value, key: name, within: shape, above: position };
      if (field && isIn(this.edition, field)) {
        this.#value(value[name], field, inner);
      } else if (!shape.open) {
        const meant = field
          ? this.#fromOtherEdition(field, inner)
          : this.#unknown(name, value, shape, position);
        if (meant) explained.push(meant);
      }
    }
    for (const { name, field } of fieldsIn(this.edition, shape).required) {
      if (name in value || explained.includes(name)) continue;
      const message = `${subject(position)} has no ${name}.`;
      this.report.error('missing-field', { message, at: at(value), next: adviceOnMissing(name, field) });
    }
    if (shape.union && !explained.some((name) => shape.union?.members.includes(name))) {
      this.#union(value, shape, position);
    }
  }

  #value(value: unknown, shape: Shape, position: Position): void {
    if (!checkType(value, shape, position, this.report)) return;
    if (shape.kind === 'text') this.#text(value as string, shape, position);
    else if (shape.kind === 'list') this.#list(value as unknown[], shape, position);
    else if (shape.kind === 'map') checkEntries(value as DataMap, shape, position, this.report);
    else if (shape.kind === 'struct') this.struct(value as DataMap, shape, position);
  }

  #text(value: string, shape: TextShape, position: Position): void {
    const { values, pattern, maxLength } = rulesIn(this.edition, shape);
    if (values && !values.includes(value)) {
      this.#refuse(value, position, this.#notListed(value, values, shape));
    } else if (pattern && !pattern.regex.test(value)) {
      this.#refuse(value, position, { next: `Use ${pattern.meaning}.` });
    }
    if (maxLength !== undefined && value.length > maxLength) {
      this.#refuse(value, position, {
        reason: `: it is longer than ${maxLength} characters`,
        isInOtherVersion: value.length <= (shape.maxLength ?? 0),
        next: 'Shorten it.',
      });
    }
  }

  #notListed(value: string, values: readonly string[], shape: TextShape): Refusal {
    if (!shape.values?.includes(value)) {
      return { next: didYouMean(value, values) ?? `Use ${joinWords(values, 'or')}.` };
    }
    return {
      reason: ` in schema version ${this.edition}`,
      isInOtherVersion: true,
      next: adviceOnVersion(
        this.edition,
        (version) => rulesIn(version, shape).values?.includes(value) === true,
      ),
    };
  }

  #refuse(value: string, position: Position, { reason = '', isInOtherVersion, next }: Refusal): void {
    this.report.error(isInOtherVersion ? 'not-in-version' : 'invalid-value', {
      message: `${subject(position)} cannot be ${quote(value)}${reason}.`,
      at: at(position.collection, position.key),
      next,
    });
  }

  #list(items: unknown[], shape: ListShape, position: Position): void {
    const seen = shape.unique ? new Set<unknown>() : undefined;
    for (let index = 0; index < items.length; index++) {
      const item = items[index];
      this.#value(item, shape.item, { collection: items, key: index, within: shape, above: position });
      if (seen?.has(item) && typeof item === 'string') {
        const message = `${subject(position)} lists ${quote(item)} twice.`;
        this.report.error('duplicate', { message, at: at(items, index), next: 'Remove one.' });
      }
      seen?.add(item);
    }
  }

  #union(value: DataMap, shape: StructShape, position: Position | undefined): void {
    const { members } = fieldsIn(this.edition, shape);
    const set = Object.keys(value).filter((name) => members.includes(name));
    if (set.length > 1) {
      reportSeveralMembers(value, set, position, this.report);
    } else if (set.length === 0 && !shape.union?.optional) {
      this.report.error('missing-field', {
        message: `${subject(position)} has no ${joinWords(members, 'or')}.`,
        at: at(value),
        next: members.length > 1 ? 'Add one of them.' : 'Add it.',
      });
    }
  }

  #unknown(
    name: string,
    value: DataMap,
    shape: StructShape,
    position: Position | undefined,
  ): string | undefined {
    const { next, meant } = adviceOnUnknown(name, { value, shape, position }, this.edition);
    const message = `${subject(position)} has an unknown field ${quote(name)}.`;
    this.report.error('unknown-field', { message, at: at(value, name, 'key'), next });
    return meant;
  }

  #fromOtherEdition(field: Shape, { collection, key, above }: Position): string {
    this.report.error('not-in-version', {
      message: `${subject(above)} cannot have ${quote(String(key))} in schema version ${this.edition}.`,
      at: at(collection, key, 'key'),
      next: adviceOnVersion(this.edition, (version) => isIn(version, field)),
    });
    return String(key);
  }
}
