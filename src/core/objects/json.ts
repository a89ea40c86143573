import { exactInteger } from './integers.js';
import { LIMITS } from './limits.js';

/** JSON allows these as they are, but a terminal obeys them, and a YAML parser refuses or folds them. */
const UNSAFE = /[\u007F-\u009F\u2028-\u202E\u2066-\u2069\uFEFF\uFFFE\uFFFF]/g;

/** An integer outside a string with enough digits to pass 2^53. Text inside a string may match too. */
const LONG_INTEGER = /(?:^|[\s:,[-])\d{16}/;
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

type Replacer = (key: string, value: unknown) => unknown;

/** As `JSON.parse`, but an integer above 2^53 becomes a bigint and keeps its digits. */
export function parseJson(text: string): unknown {
  const rounded: unknown = JSON.parse(text);
  if (!LONG_INTEGER.test(text)) return rounded;
  const marker = uniqueMarker();
  const marked = text.replace(STRING_OR_NUMBER, (token) => {
    return /^-?\d{16,}$/.test(token) ? `"${marker}${token}"` : token;
  });
  if (marked.length === text.length) return rounded;
  return JSON.parse(marked, (_key, value) => {
    const isMarked = typeof value === 'string' && value.startsWith(marker);
    return isMarked ? exactInteger(BigInt(value.slice(marker.length))) : value;
  });
}

/** As `JSON.stringify`, which throws on a bigint. This writes its digits. */
export function stringifyJson(value: unknown, replacer?: Replacer | null, indent?: number): string {
  try {
    return JSON.stringify(value, replacer ?? undefined, indent);
  } catch {
    // A bigint is rare, so only data that holds one pays for marking it. Any other error is thrown again.
    const marker = uniqueMarker();
    const mark: Replacer = (key, item) => {
      const replaced = replacer ? replacer(key, item) : item;
      return typeof replaced === 'bigint' ? `${marker}${replaced}` : replaced;
    };
    return JSON.stringify(value, mark, indent).replace(new RegExp(`"${marker}(-?\\d+)"`, 'g'), '$1');
  }
}

/** Node 20's JSON cannot read or write a number's own digits, so they pass through it as a marked string. */
function uniqueMarker(): string {
  return crypto.randomUUID();
}

/** JSON that is safe to print, and that means the same when read as YAML, as the body of an apply is. */
export function writeJson(value: unknown, indent?: number): string {
  return stringifyJson(value, null, indent).replace(UNSAFE, unicodeEscape);
}

/** `\u001b` for the escape character. */
export function unicodeEscape(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

/** Parses JSON quickly. Returns undefined when the YAML reader must take over, for example to locate an error. */
export function readJson(text: string): unknown {
  try {
    const value: unknown = JSON.parse(text);
    // `JSON.parse` says nothing of a key that appears twice.
    return keysIn(value, 1) === keysWritten(text) ? value : undefined;
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}

/** Counts the keys. Returns NaN for data that is nested too deeply or holds a number that may have been rounded. */
function keysIn(value: unknown, depth: number): number {
  if (depth >= LIMITS.nesting || (typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER))
    return Number.NaN;
  if (typeof value !== 'object' || value === null) return 0;
  const items = Object.values(value);
  let keys = Array.isArray(value) ? 0 : items.length;
  for (const item of items) keys += keysIn(item, depth + 1);
  return keys;
}

/** Outside strings, only a key is followed by a colon. */
function keysWritten(json: string): number {
  const unescaped = json.replace(/\\./g, '');
  let keys = 0;
  let isInString = false;
  for (let at = 0; at < unescaped.length; at++) {
    const character = unescaped[at];
    if (character === '"') isInString = !isInString;
    else if (character === ':' && !isInString) keys++;
  }
  return keys;
}
