import { Decimal } from '../values/decimal.js';
import { NUMBER_KINDS } from '../values/kinds.js';
import type { Arguments, Builtin, Package } from './builtin.js';

/** `goesOutward` says whether a number between two ints becomes the one further from zero. */
function rounding(goesOutward: (fraction: Decimal) => boolean): Builtin {
  const run = (args: Arguments): bigint => {
    const value = Decimal.from(args.number(0));
    const whole = value.truncate();
    if (value.isInteger() || !goesOutward(value.plus(Decimal.from(-whole)))) return whole;
    return whole + (value.coefficient < 0n ? -1n : 1n);
  };
  return { arity: 1, run };
}

function magnitude(value: Decimal): Decimal {
  return value.coefficient < 0n ? value.negated() : value;
}

function isMultiple(args: Arguments): boolean {
  const divisor = Decimal.from(args.number(1));
  if (divisor.coefficient === 0n) args.fail('division by zero');
  return Decimal.from(args.number(0)).dividedBy(divisor).isInteger();
}

/** Unlike the operators, CUE's library gives an int for any result that is whole. */
export function asResult(value: bigint | Decimal): bigint | Decimal {
  return value instanceof Decimal && value.isInteger() ? value.truncate() : value;
}

export const math: Package = {
  Abs: { arity: 1, run: (args) => asResult(magnitude(Decimal.from(args.number(0)))) },
  Ceil: rounding((fraction) => fraction.coefficient > 0n),
  Floor: rounding((fraction) => fraction.coefficient < 0n),
  MultipleOf: { arity: 2, validates: NUMBER_KINDS, run: isMultiple },
  Round: rounding((fraction) => magnitude(fraction).compare(new Decimal(5n, -1)) >= 0),
  Trunc: rounding(() => false),
};
