import { CUE_LIMITS, limitError } from '../limits.js';
import { Decimal } from '../values/decimal.js';
import { originOf, type Position, syntaxError } from './source.js';

export const NUMBER =
  /0[xX][\da-fA-F_]+|0o[0-7_]+|0b[01_]+|(?:\d[\d_]*(?:\.(?!\.)[\d_]*)?|\.\d[\d_]*)(?:[KMGTP]i?|[eE][-+]?\d+)?/y;

/** A `_` that is not followed by a digit, or an int with a leading zero. */
const MALFORMED = /_(?![\da-fA-F])|^(?!0[xX]).*_[eE]|^0[\d_]+(?:[KMGTP]i?)?$/;

const MULTIPLIERS = 'KMGTP';

export function numberValue(text: string, at: Position): bigint | Decimal {
  if (text.length > CUE_LIMITS.digits) throw limitError('number has too many digits', originOf(at));
  if (MALFORMED.test(text)) throw syntaxError(`${text} is not a valid number.`, at);
  const digits = text.replaceAll('_', '');
  if (/^(0[xXob].*|\d+)$/.test(digits)) return BigInt(digits);

  const [, mantissa, multiplier, binary] = /^(.*)([KMGTP])(i?)$/.exec(digits) ?? [];
  if (!mantissa || !multiplier) return Decimal.parse(digits);
  const factor = (binary ? 1024n : 1000n) ** BigInt(MULTIPLIERS.indexOf(multiplier) + 1);
  const product = Decimal.parse(mantissa).times(new Decimal(factor, 0));
  if (!product.isInteger()) throw syntaxError(`${text} is not a whole number.`, at);
  return product.truncate();
}
