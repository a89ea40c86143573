import { CUE_LIMITS, limitError, unsupportedError } from '../limits.js';
import { Decimal } from '../values/decimal.js';
import type { Arguments, Package } from './builtin.js';

function baseOf(args: Arguments): number {
  const base = args.int(1);
  if (base < 2 || base > 36) throw unsupportedError(`${args.name} in base ${base}`);
  return base;
}

function parseInteger(args: Arguments, base: number, bits: number): bigint {
  const text = args.string(0);
  const digits = Array.from(text.replace(/^[-+]/, ''), (digit) => Number.parseInt(digit, base));
  if (digits.length === 0 || digits.some(Number.isNaN))
    args.fail(`${JSON.stringify(text)} is not an integer`);
  if (text.length > CUE_LIMITS.digits) throw limitError('number has too many digits');
  if (bits < 0 || bits > 64) args.fail(`${bits} is not a size in bits`);
  const sign = text.startsWith('-') ? -1n : 1n;
  let value = 0n;
  for (const digit of digits) {
    value = value * BigInt(base) + sign * BigInt(digit);
    if (bits > 0 && BigInt.asIntN(bits, value) !== value) args.fail(`${text} is out of range`);
  }
  return value;
}

function parseBool(args: Arguments): boolean {
  const text = args.string(0);
  if (/^(1|t|T|true|True|TRUE)$/.test(text)) return true;
  return /^(0|f|F|false|False|FALSE)$/.test(text)
    ? false
    : args.fail(`${JSON.stringify(text)} is not a bool`);
}

function parseDouble(args: Arguments): Decimal {
  const text = args.string(0);
  if (args.int(1) === 32) throw unsupportedError(`${args.name} with 32 bits`);
  const isNumber = /^[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?$/i.test(text) && Number.isFinite(Number(text));
  return isNumber
    ? Decimal.parse(Number(text).toExponential())
    : args.fail(`${JSON.stringify(text)} is not a number`);
}

export const strconv: Package = {
  Atoi: { arity: 1, run: (args) => parseInteger(args, 10, 0) },
  FormatBool: { arity: 1, run: (args) => String(args.bool(0)) },
  FormatInt: { arity: 2, run: (args) => args.bigint(0).toString(baseOf(args)) },
  ParseBool: { arity: 1, run: parseBool },
  ParseFloat: { arity: 2, run: parseDouble },
  ParseInt: { arity: 3, run: (args) => parseInteger(args, baseOf(args), args.int(2)) },
};
