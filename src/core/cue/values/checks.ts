import type { Concrete } from '../eval/vertex.js';
import {
  type Atom,
  compareAtoms,
  describeAtom,
  equalAtoms,
  isAtom,
  isNumber,
  kindOfAtom,
  textOf,
} from './atoms.js';
import { Fault, invalid } from './fault.js';
import { ALL_KINDS, KIND, type Kinds, NUMBER_KINDS } from './kinds.js';
import { compileRegexp } from './regexp.js';

/** A demand on a value: a type, a bound such as `>0`, or a validator such as `strings.MinRunes(1)`. */
export class Check {
  constructor(
    readonly kinds: Kinds,
    readonly text: string,
    /** A plain type has none. It is only asked about values of the right kind. */
    readonly accepts?: (value: Concrete) => boolean | Fault,
    readonly limit?: { operator: string; value: Atom },
  ) {}

  /** The text stands for a list or struct only as `[...]` or `{...}`, so two such checks may differ. */
  repeats(other: Check): boolean {
    return this === other || (this.text === other.text && !this.text.includes('...'));
  }
}

export const ORDERINGS: ReadonlyMap<string, (order: number) => boolean> = new Map([
  ['<', (order: number) => order < 0],
  ['<=', (order: number) => order <= 0],
  ['>', (order: number) => order > 0],
  ['>=', (order: number) => order >= 0],
]);

export function bound(operator: string, value: Atom): Check | Fault {
  const text = operator + describeAtom(value);
  const kinds = isNumber(value) ? NUMBER_KINDS : kindOfAtom(value);
  if (operator === '==') return new Check(kinds, text, (other) => isAtom(other) && equalAtoms(other, value));
  if (operator === '!=') {
    const differs = (other: Concrete): boolean => !isAtom(other) || !equalAtoms(other, value);
    return new Check(value === null ? ALL_KINDS & ~KIND.null : kinds, text, differs);
  }
  const holds = ORDERINGS.get(operator);
  if (holds && compareAtoms(value, value) !== undefined) {
    const accepts = (other: Concrete): boolean =>
      isAtom(other) && holds(compareAtoms(other, value) ?? Number.NaN);
    return new Check(kinds, text, accepts, { operator, value });
  }
  if (holds || typeof value !== 'string') return invalid(`${text} is not a valid bound`);
  const regexp = compileRegexp(value);
  if (regexp instanceof Fault) return regexp;
  return new Check(
    kinds,
    text,
    (other) => isAtom(other) && regexp.test(textOf(other)) === (operator === '=~'),
  );
}

/** Whether no value lies between a lower and an upper bound, as with `>5 & <3`. */
export function excludeEachOther({ limit: first }: Check, { limit: second }: Check): boolean {
  if (!first || !second || first.operator[0] === second.operator[0]) return false;
  const [lower, upper] = first.operator[0] === '>' ? [first, second] : [second, first];
  const order = compareAtoms(lower.value, upper.value) ?? -1;
  return order > 0 || (order === 0 && (lower.operator === '>' || upper.operator === '<'));
}
