/** What the rules are written with. Each function but `required` passes a field that is not set. */
import { didYouMean } from '../../../objects/suggest.js';
import type { Field } from '../field.js';
import { type Format, PORT_NAME } from '../formats.js';

/** Rules by the name of the OpenAPI type that they check, such as `core.v1.Probe`. */
export type Rules = Readonly<Record<string, (field: Field) => void>>;

const LONGEST_QUOTE = 80;

/** Only names are quoted in findings, and never a field that may hold a secret. */
export function quote(text: string): string {
  return JSON.stringify(text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}…` : text);
}

/** `when` continues "is required", as in "for a NodePort Service". */
export function required(field: Field, when?: string): void {
  if (field.isSet) return;
  field.report('values/required', when ? `is required ${when}` : 'is required', `Add ${field.name}.`);
}

/** `when` continues "cannot be set". */
export function forbidden(field: Field, when: string): void {
  if (field.isSet) field.report('values/conflict', `cannot be set ${when}`, 'Remove it.');
}

/** A field that must be there in one case, and must not in any other. */
export function requiredOnlyIf(field: Field, holds: boolean, condition: string): void {
  if (holds) required(field, `when ${condition}`);
  else forbidden(field, `unless ${condition}`);
}

export function hasFormat(field: Field, format: Format): void {
  const { text } = field;
  const isEmptyItem = typeof field.key === 'number' && !field.isSet;
  if ((text !== '' || isEmptyItem) && !format.test(text)) {
    field.report('values/invalid', `must be ${format.description}`);
  }
}

export function keyHasFormat(field: Field, format: Format): void {
  if (!format.test(field.name))
    field.report('values/invalid', `has a key that must be ${format.description}`);
}

export function oneOf(field: Field, allowed: readonly string[]): void {
  if (field.text === '' || allowed.includes(field.text)) return;
  const choice = allowed.length === 1 ? allowed[0] : `one of ${allowed.join(', ')}`;
  const problem = `must be ${choice}, but is ${quote(field.text)}`;
  field.report('values/invalid', problem, didYouMean(field.text, allowed));
}

export function inRange(field: Field, least: number, most = Infinity): void {
  const { number } = field;
  if (number === undefined || (least <= number && number <= most)) return;
  const range = most === Infinity ? `at least ${least}` : `from ${least} to ${most}`;
  field.report('values/range', `must be ${range}, but is ${number}`);
}

export function notNegative(map: Field, ...names: string[]): void {
  for (const name of names) inRange(map.get(name), 0);
}

export function portNumber(field: Field): void {
  inRange(field, 1, 65_535);
}

export function portNumberOrName(field: Field): void {
  portNumber(field);
  if (/^\d+$/.test(field.text)) {
    field.report(
      'values/invalid',
      'is a number in quotes, which is read as the name of a port',
      'Remove the quotes.',
    );
  } else {
    hasFormat(field, PORT_NAME);
  }
}

/** Checks a count or a percentage, and gives its number. */
export function countOrPercent(field: Field, mostPercent = Infinity): number | undefined {
  inRange(field, 0);
  if (typeof field.value !== 'string') return field.number;
  const percent = /^\d+%$/.test(field.text) ? Number.parseInt(field.text, 10) : undefined;
  if (percent === undefined) {
    field.report('values/invalid', 'must be a number without quotes, or a percentage such as "25%"');
  } else if (percent > mostPercent) {
    field.report('values/range', `must be at most ${mostPercent}%`);
  }
  return percent;
}

/** Reports each field whose text, or other identity, an earlier one has. An empty identity is passed. */
export function unique(fields: readonly Field[], identityOf = (field: Field): string => field.text): void {
  if (fields.length < 2) return;
  const seen = new Set<string>();
  for (const field of fields) {
    const identity = identityOf(field);
    if (identity !== '' && seen.has(identity)) {
      field.report('values/duplicate', `repeats ${quote(identity)}`, 'Remove or change one of them.');
    }
    seen.add(identity);
  }
}

export function atMostOne(map: Field, names: readonly string[]): Field | undefined {
  const [first, ...others] = names.map((name) => map.get(name)).filter(({ isSet }) => isSet);
  for (const other of others) {
    other.report('values/conflict', `cannot be set together with ${first?.name}`, 'Keep one of them.');
  }
  return first;
}

export function exactlyOne(map: Field, names: readonly string[]): void {
  if (!atMostOne(map, names)) map.report('values/required', `needs one of ${names.join(', ')}`);
}
