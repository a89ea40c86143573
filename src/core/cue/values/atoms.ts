import { CUE_LIMITS, limitError } from '../limits.js';
import { Decimal } from './decimal.js';
import { KIND, type Kinds } from './kinds.js';

/** A concrete value without parts. An int is a `bigint`, and a float a `Decimal`. */
export type Atom = null | boolean | bigint | Decimal | string | Uint8Array;

export function isAtom(value: unknown): value is Atom {
  if (typeof value !== 'object') return value !== undefined;
  return value === null || value instanceof Decimal || value instanceof Uint8Array;
}

export function isNumber(value: unknown): value is bigint | Decimal {
  return typeof value === 'bigint' || value instanceof Decimal;
}

export function kindOfAtom(atom: Atom): Kinds {
  if (typeof atom === 'string') return KIND.string;
  if (typeof atom === 'bigint') return KIND.int;
  if (typeof atom === 'boolean') return KIND.bool;
  if (atom === null) return KIND.null;
  return atom instanceof Decimal ? KIND.float : KIND.bytes;
}

/** CUE orders by UTF-8 bytes, which is not JavaScript's order by UTF-16 units. */
export function compareText(left: string, right: string): number {
  return Buffer.compare(Buffer.from(left), Buffer.from(right));
}

/** Negative, zero or positive, or undefined for values that have no order between them. */
export function compareAtoms(left: Atom, right: Atom): number | undefined {
  if (typeof left === 'bigint' && typeof right === 'bigint') return Math.sign(Number(left - right));
  if (isNumber(left) && isNumber(right)) return Decimal.from(left).compare(Decimal.from(right));
  if (typeof left === 'string' && typeof right === 'string') return compareText(left, right);
  if (left instanceof Uint8Array && right instanceof Uint8Array) return Buffer.compare(left, right);
  return undefined;
}

/** Numbers are equal by value, whatever their kinds. */
export function equalAtoms(left: Atom, right: Atom): boolean {
  if (left === right) return true;
  return (typeof left === 'object' || typeof right === 'object') && compareAtoms(left, right) === 0;
}

/** The text that an interpolation inserts. */
export function textOf(atom: Atom): string {
  return atom instanceof Uint8Array ? decodeBytes(atom) : String(atom);
}

/** As in Go, a whole run of invalid bytes becomes one U+FFFD. One that the bytes really hold stays. */
function decodeBytes(bytes: Uint8Array): string {
  return Buffer.from(bytes)
    .toString('latin1')
    .split('\xef\xbf\xbd')
    .map((part) =>
      Buffer.from(part, 'latin1')
        .toString()
        .replace(/\ufffd+/g, '\ufffd'),
    )
    .join('\ufffd');
}

export function describeAtom(atom: Atom): string {
  if (atom instanceof Uint8Array) return `'${JSON.stringify(textOf(atom)).slice(1, -1)}'`;
  return typeof atom === 'string' ? JSON.stringify(atom) : String(atom);
}

/** Call it before building a string, since memory may not hold one that is too long. */
export function checkTextLength(length: number): void {
  if (length > CUE_LIMITS.textLength)
    throw limitError(`string is longer than ${CUE_LIMITS.textLength} characters`);
}
