import { isUtf8 } from 'node:buffer';
import { toConcrete } from '../eval/expressions/evaluate.js';
import { describeConcrete } from '../eval/results/describe.js';
import { type Concrete, type Value, Vertex } from '../eval/vertex.js';
import { isNumber } from '../values/atoms.js';
import type { Decimal } from '../values/decimal.js';
import { Fault, invalid, mismatch } from '../values/fault.js';
import type { Kinds } from '../values/kinds.js';

export interface Builtin {
  arity: number;
  /** How many of the last arguments may be left out. */
  optional?: number;
  /** For a predicate that can serve as a constraint: the kinds of its first argument. */
  validates?: Kinds;
  /** Its other arguments are schemas, which need not be concrete. */
  takesSchemas?: boolean;
  /** A JavaScript number is an int, and an array or object is data. */
  run: (args: Arguments) => Value | number | object;
}

export type Package = Readonly<Record<string, Builtin>>;

/** Ends a library function early, so that it can read its arguments without checking each. */
export class BuiltinFailure {
  constructor(readonly fault: Fault) {}
}

export function orFail<T>(value: T | Fault): T {
  if (value instanceof Fault) throw new BuiltinFailure(value);
  return value;
}

/** The arguments of a call, or the items of a list argument. Asking for the wrong kind fails the call. */
export class Arguments {
  constructor(
    readonly name: string,
    readonly values: readonly Value[],
    /** The vertex of the call, which new values take their run and their path from. */
    readonly near: Vertex,
  ) {}

  concrete(index: number): Concrete {
    const value = orFail(toConcrete(this.values[index] ?? null));
    if (typeof value === 'string' || value instanceof Uint8Array) this.near.run.spend(value.length >> 8);
    return value;
  }

  string(index: number): string {
    const value = this.concrete(index);
    return typeof value === 'string' ? value : this.wrongKind('a string', value);
  }

  bytes(index: number): Buffer {
    const value = this.concrete(index);
    return typeof value === 'string' || value instanceof Uint8Array
      ? Buffer.from(value)
      : this.wrongKind('text', value);
  }

  /** A string, or bytes that are valid UTF-8. */
  text(index: number): string {
    const bytes = this.bytes(index);
    return isUtf8(bytes) ? bytes.toString() : this.fail('the text is not valid UTF-8');
  }

  bool(index: number): boolean {
    const value = this.concrete(index);
    return typeof value === 'boolean' ? value : this.wrongKind('a bool', value);
  }

  bigint(index: number): bigint {
    const value = this.concrete(index);
    return typeof value === 'bigint' ? value : this.wrongKind('an int', value);
  }

  int(index: number): number {
    return Number(this.bigint(index));
  }

  number(index: number): bigint | Decimal {
    const value = this.concrete(index);
    return isNumber(value) ? value : this.wrongKind('a number', value);
  }

  struct(index: number): Vertex {
    const value = this.concrete(index);
    return value instanceof Vertex && value.isStruct ? value : this.wrongKind('a struct', value);
  }

  items(index: number): Vertex[] {
    const value = this.concrete(index);
    const items = value instanceof Vertex && value.list ? value.list.items : this.wrongKind('a list', value);
    this.near.run.spend(items.length);
    return items;
  }

  /** The items of a list, each read in the same way. */
  each<T>(index: number, read: (items: Arguments, index: number) => T): T[] {
    const items = new Arguments(this.name, this.items(index), this.near);
    return items.values.map((_, position) => read(items, position));
  }

  strings(index: number): string[] {
    return this.each(index, (items, position) => items.string(position));
  }

  fail(reason: string): never {
    throw new BuiltinFailure(invalid(`${this.name}: ${reason}`));
  }

  wrongKind(expected: string, found: Concrete): never {
    throw new BuiltinFailure(mismatch(`${expected} for ${this.name}`, describeConcrete(found)));
  }
}
