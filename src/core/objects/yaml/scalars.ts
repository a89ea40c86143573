import { exactInteger } from '../integers.js';
import type { Dialect } from './types.js';

const GO_INTEGER = /^[-+]?(0x[\da-f]+|0o[0-7]+|0b[01]+|0[0-7]*|[1-9]\d*)$/i;
const CORE_INTEGER = /^([-+]?\d+|0o[0-7]+|0x[\da-fA-F]+)$/;
const FLOAT = /^[-+]?(\.\d+|\d+(\.\d*)?)(e[-+]?\d+)?$/i;
const SMALL_INTEGER = /^(0|[1-9]\d{0,8})$/;
const NUMBER_START = /^[-+.\d]/;
/** Text this long is no number that a float can hold, and would be slow to convert. */
const LONGEST_NUMBER = 400;

function spellings(words: string, value: unknown): [string, unknown][] {
  return words.split(' ').map((word) => [word, value]);
}

const COMMON_WORDS = [
  ...spellings(' ~ null Null NULL', null),
  ...spellings('true True TRUE', true),
  ...spellings('false False FALSE', false),
];

const WORDS: Readonly<Record<Dialect, ReadonlyMap<string, unknown>>> = {
  kubectl: new Map([
    ...COMMON_WORDS,
    ...spellings('y Y yes Yes YES on On ON', true),
    ...spellings('n N no No NO off Off OFF', false),
  ]),
  core: new Map([
    ...COMMON_WORDS,
    ...spellings('.inf .Inf .INF +.inf +.Inf +.INF', Infinity),
    ...spellings('-.inf -.Inf -.INF', -Infinity),
    ...spellings('.nan .NaN .NAN', Number.NaN),
  ]),
};

/** What a scalar without quotes or a tag means: null, a boolean, a number or its own text. */
export function plainValue(text: string, dialect: Dialect): unknown {
  const word = WORDS[dialect].get(text);
  if (word !== undefined) return word;
  if (!NUMBER_START.test(text) || text.length > LONGEST_NUMBER) return text;
  if (SMALL_INTEGER.test(text)) return Number(text);
  return (dialect === 'kubectl' ? parseGoNumber(text) : parseCoreNumber(text)) ?? text;
}

/** A number as Go reads it. Base 60 (`1:30`) and dates are not numbers there. */
export function parseGoNumber(text: string): number | bigint | undefined {
  if (!NUMBER_START.test(text)) return undefined;
  // After a leading dot, Go takes an underscore only between digits.
  if (text.startsWith('.') && /\D_|_(?!\d)/.test(text)) return undefined;
  const plain = text.replaceAll('_', '');
  return GO_INTEGER.test(plain)
    ? parseInteger(plain.replace(/^([-+]?)0(?=\d)/, '$10o'))
    : parseFloating(plain);
}

function parseCoreNumber(text: string): number | bigint | undefined {
  return CORE_INTEGER.test(text) ? parseInteger(text) : parseFloating(text);
}

function parseInteger(text: string): number | bigint | undefined {
  const magnitude = BigInt(text.replace(/^[-+]/, ''));
  const value = exactInteger(text.startsWith('-') ? -magnitude : magnitude);
  return Number.isFinite(Number(value)) ? value : undefined;
}

function parseFloating(text: string): number | bigint | undefined {
  const value = Number(text);
  if (!FLOAT.test(text) || !Number.isFinite(value)) return undefined;
  // JSON writes `1e18` as an integer, so it must equal the integer that the cluster sends back.
  return /^-?\d{16,}$/.test(String(value)) ? exactInteger(BigInt(String(value))) : value;
}

/** The offset after the quote that closes the one at `start`, or -1 if none does. */
export function endOfQuoted(text: string, start: number): number {
  const quote = text[start] === '"' ? '"' : "'";
  for (let at = text.indexOf(quote, start + 1); at >= 0; at = text.indexOf(quote, at + 1)) {
    if (quote === '"') {
      let backslashes = 0;
      while (text[at - backslashes - 1] === '\\') backslashes++;
      if (backslashes % 2 === 0) return at + 1;
    } else if (text[at + 1] === "'") {
      at++;
    } else {
      return at + 1;
    }
  }
  return -1;
}
