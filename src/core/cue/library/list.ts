import { equalData } from '../eval/expressions/equality.js';
import { toConcrete } from '../eval/expressions/evaluate.js';
import { select } from '../eval/expressions/lookup.js';
import { applyBinary, repeat } from '../eval/expressions/operators.js';
import { concrete, read } from '../eval/read.js';
import { type Concrete, type Value, Vertex } from '../eval/vertex.js';
import { tokenize } from '../syntax/lexer.js';
import { parseWhole } from '../syntax/parse-expressions.js';
import { resolveNames } from '../syntax/scope.js';
import { compareText } from '../values/atoms.js';
import type { Decimal } from '../values/decimal.js';
import { Fault } from '../values/fault.js';
import { KIND } from '../values/kinds.js';
import { type Arguments, type Builtin, orFail, type Package } from './builtin.js';
import { asResult } from './math.js';

type Numeric = bigint | Decimal;

function operate(args: Arguments, left: Numeric, operator: string, right: Numeric): Value {
  args.near.run.spend(1);
  return orFail(applyBinary(operator, left, right, args.near));
}

function compute(args: Arguments, left: Numeric, operator: '+' | '*', right: Numeric): Numeric {
  return operate(args, left, operator, right) as Numeric;
}

function numbersOf(args: Arguments): Numeric[] {
  return args.each(0, (items, index) => items.number(index));
}

function fold(operator: '+' | '*', start: bigint): Builtin {
  const run = (args: Arguments): Numeric =>
    asResult(numbersOf(args).reduce((total, next) => compute(args, total, operator, next), start));
  return { arity: 1, run };
}

function extreme(operator: string): Builtin {
  const run = (args: Arguments): Numeric => {
    const numbers = numbersOf(args);
    if (numbers.length === 0) args.fail('the list is empty');
    return asResult(numbers.reduce((best, next) => (operate(args, next, operator, best) ? next : best)));
  };
  return { arity: 1, run };
}

function range(args: Arguments): Numeric[] {
  const [start, limit, step] = [args.number(0), args.number(1), args.number(2)];
  if (operate(args, step, '==', 0n)) args.fail('the step is zero');
  const before = operate(args, step, '>', 0n) ? '<' : '>';
  if (operate(args, limit, before, start)) args.fail('the step leads away from the limit');
  const numbers: Numeric[] = [];
  for (let next = start; operate(args, next, before, limit); next = compute(args, next, '+', step)) {
    numbers.push(asResult(next));
  }
  return numbers;
}

function flatten(args: Arguments, items: Vertex[], depth: number): Vertex[] {
  args.near.run.enter();
  const flat = items.flatMap((item) => {
    const inner = depth === 0 ? undefined : read(item).list?.items;
    args.near.run.spend(inner?.length ?? 0);
    return inner ? flatten(args, inner, depth - 1) : [item];
  });
  args.near.run.leave();
  return flat;
}

function includes(items: Vertex[], sought: Concrete): boolean {
  return items.some((item) => {
    item.run.spend(1);
    const value = concrete(item);
    // Unlike `==`, this tells 1 from 1.0.
    return !(value instanceof Fault) && typeof value === typeof sought && equalData(value, sought) === true;
  });
}

function hasUniqueItems(args: Arguments): boolean {
  const items = args.items(0);
  return items.every((item, index) => {
    const value = concrete(item);
    return value instanceof Fault || !includes(items.slice(0, index), value);
  });
}

function count(args: Arguments, index: number): number {
  return args.int(index) >= 0 ? args.int(index) : args.fail('the index is negative');
}

function slice(args: Arguments): Vertex[] {
  const [items, from, to] = [args.items(0), count(args, 1), count(args, 2)];
  return from <= to && to <= items.length ? items.slice(from, to) : args.fail('the index is out of range');
}

/** A comparer is a struct whose `less` depends on its `x` and `y`. */
function sort(args: Arguments): Vertex[] {
  const comparer = args.struct(1);
  const isLess = (x: Vertex, y: Vertex): boolean => {
    const both = args.near.unifying([{ x, y }, comparer]);
    return orFail(toConcrete(select(both, 'less'))) === true;
  };
  return args.items(0).toSorted((x, y) => (isLess(x, y) ? -1 : Number(isLess(y, x))));
}

function comparerOf(less: string): Builtin {
  const run = ({ near }: Arguments): Vertex => {
    const value = parseWhole(tokenize({ text: `{T: number | string, x: T, y: T, less: ${less}}` }));
    if (value.kind === 'struct') resolveNames({ imports: [], root: value });
    return near.holding(value);
  };
  return { arity: 0, run };
}

function repeatList(args: Arguments): ReturnType<Builtin['run']> {
  args.items(0); // Fails for a string, which `repeat` would take.
  return repeat(args.concrete(0), args.bigint(1), args.near) ?? args.fail('the count is negative');
}

function hasMinItems(args: Arguments): boolean | Fault {
  if (args.items(0).length >= args.int(1)) return true;
  const value = args.concrete(0);
  const canGrow = value instanceof Vertex && value.list?.isOpen;
  return canGrow ? new Fault('incomplete', 'invalid', `needs at least ${args.int(1)} items`) : false;
}

export const list: Package = {
  Ascending: comparerOf('x < y'),
  Concat: { arity: 1, run: (args) => args.each(0, (lists, index) => lists.items(index)).flat() },
  Contains: { arity: 2, validates: KIND.list, run: (args) => includes(args.items(0), args.concrete(1)) },
  Descending: comparerOf('x > y'),
  Drop: { arity: 2, run: (args) => args.items(0).slice(count(args, 1)) },
  FlattenN: { arity: 2, run: (args) => flatten(args, args.items(0), args.int(1)) },
  Max: extreme('>'),
  MaxItems: { arity: 2, validates: KIND.list, run: (args) => args.items(0).length <= args.int(1) },
  Min: extreme('<'),
  MinItems: { arity: 2, validates: KIND.list, run: hasMinItems },
  Product: fold('*', 1n),
  Range: { arity: 3, run: range },
  Repeat: { arity: 2, run: repeatList },
  Reverse: { arity: 1, run: (args) => args.items(0).toReversed() },
  Slice: { arity: 3, run: slice },
  Sort: { arity: 2, run: sort },
  SortStable: { arity: 2, run: sort },
  SortStrings: { arity: 1, run: (args) => args.strings(0).sort(compareText) },
  Sum: fold('+', 0n),
  Take: { arity: 2, run: (args) => args.items(0).slice(0, count(args, 1)) },
  UniqueItems: { arity: 1, validates: KIND.list, run: hasUniqueItems },
};
