import { CUE_LIMITS, limitError } from '../../limits.js';
import { compareAtoms, isAtom, isNumber, textOf } from '../../values/atoms.js';
import { bound, ORDERINGS } from '../../values/checks.js';
import { Decimal } from '../../values/decimal.js';
import { Fault, invalid } from '../../values/fault.js';
import { compileRegexp } from '../../values/regexp.js';
import { describeConcrete } from '../results/describe.js';
import { listOf } from '../unify/lists.js';
import { type Concrete, type Value, Vertex } from '../vertex.js';
import { equalData } from './equality.js';

const LARGEST_INT = 10n ** BigInt(CUE_LIMITS.digits);

export function applyUnary(operator: string, value: Concrete): Value {
  if (operator === '!' && typeof value === 'boolean') return !value;
  if (operator === '+' && isNumber(value)) return value;
  if (operator === '-' && isNumber(value)) return typeof value === 'bigint' ? -value : value.negated();
  if (isAtom(value) && !['!', '+', '-'].includes(operator)) return bound(operator, value);
  return invalid(`cannot apply ${operator} to ${describeConcrete(value)}`);
}

export function applyBinary(operator: string, left: Concrete, right: Concrete, near: Vertex): Value {
  const result = tryBinary(operator, left, right, near);
  if (result !== undefined) return result;
  return invalid(`cannot apply ${operator} to ${describeConcrete(left)} and ${describeConcrete(right)}`);
}

function tryBinary(operator: string, left: Concrete, right: Concrete, near: Vertex): Value | undefined {
  if (operator === '==' || operator === '!=') {
    const isEqual = equalData(left, right);
    return isEqual instanceof Fault ? isEqual : isEqual === (operator === '==');
  }
  if (operator === '&&' || operator === '||') return logic(operator, left, right);
  if (operator === '=~' || operator === '!~') return match(operator, left, right);
  const holds = ORDERINGS.get(operator);
  if (holds) {
    const order = isAtom(left) && isAtom(right) ? compareAtoms(left, right) : undefined;
    return order === undefined ? undefined : holds(order);
  }
  if (isNumber(left) && isNumber(right)) return arithmetic(operator, left, right);
  if (operator === '+') return concatenate(left, right, near);
  if (operator !== '*') return undefined;
  return typeof left === 'bigint' ? repeat(right, left, near) : repeat(left, right, near);
}

function logic(operator: string, left: Concrete, right: Concrete): boolean | undefined {
  if (typeof left !== 'boolean' || typeof right !== 'boolean') return undefined;
  return operator === '&&' ? left && right : left || right;
}

function match(operator: string, text: Concrete, pattern: Concrete): Value | undefined {
  if ((typeof text !== 'string' && !(text instanceof Uint8Array)) || typeof pattern !== 'string')
    return undefined;
  const regexp = compileRegexp(pattern);
  return regexp instanceof Fault ? regexp : regexp.test(textOf(text)) === (operator === '=~');
}

function arithmetic(operator: string, left: bigint | Decimal, right: bigint | Decimal): Value | undefined {
  if (typeof left === 'bigint' && typeof right === 'bigint' && operator !== '/') {
    const result = integerArithmetic(operator, left, right);
    if (typeof result === 'bigint' && (result > LARGEST_INT || -result > LARGEST_INT)) {
      throw limitError(`number has more than ${CUE_LIMITS.digits} digits`);
    }
    return result;
  }
  const [first, second] = [Decimal.from(left), Decimal.from(right)];
  if (operator === '+') return first.plus(second);
  if (operator === '-') return first.plus(second.negated());
  if (operator === '*') return first.times(second);
  if (operator !== '/') return undefined;
  return second.coefficient === 0n ? invalid('division by zero') : first.dividedBy(second);
}

/** `quo` and `rem` truncate. `div` and `mod` are Euclidean: the remainder is never negative. */
export function integerArithmetic(operator: string, left: bigint, right: bigint): bigint | Fault {
  if (operator === '+') return left + right;
  if (operator === '-') return left - right;
  if (operator === '*') return left * right;
  if (right === 0n) return invalid('division by zero');
  if (operator === 'quo') return left / right;
  const remainder = left % right;
  if (operator === 'rem') return remainder;
  const magnitude = right < 0n ? -right : right;
  const modulus = remainder < 0n ? remainder + magnitude : remainder;
  return operator === 'mod' ? modulus : (left - modulus) / right;
}

/** CUE dropped `+` and `*` on lists in 0.11, but stored definitions still use them. */
function concatenate(left: Concrete, right: Concrete, near: Vertex): Value | undefined {
  if (typeof left === 'string' && typeof right === 'string') {
    near.run.spendOnText(left.length + right.length);
    return left + right;
  }
  if (left instanceof Uint8Array && right instanceof Uint8Array) {
    near.run.spendOnText(left.length + right.length);
    return Buffer.concat([left, right]);
  }
  if (!(left instanceof Vertex && left.list && right instanceof Vertex && right.list)) return undefined;
  return listOf([...left.list.items, ...right.list.items], near);
}

export function repeat(value: Concrete, times: Concrete, near: Vertex): Value | undefined {
  if (typeof times !== 'bigint' || times < 0n) return undefined;
  const count = Math.min(Number(times), Number.MAX_SAFE_INTEGER);
  if (typeof value === 'string' || value instanceof Uint8Array) {
    near.run.spendOnText(value.length * count);
    return typeof value === 'string' ? value.repeat(count) : Buffer.alloc(value.length * count, value);
  }
  if (!(value instanceof Vertex) || !value.list) return undefined;
  const { items } = value.list;
  near.run.spend(count * (items.length + 1));
  return listOf(Array.from({ length: count }, () => items).flat(), near);
}
