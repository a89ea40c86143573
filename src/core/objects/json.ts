import { LIMITS } from './limits.js';

/** JSON allows these as they are, but a terminal obeys them, and a YAML parser refuses or folds them. */
const UNSAFE = /[\u007F-\u009F\u2028-\u202E\u2066-\u2069\uFEFF\uFFFE\uFFFF]/g;

/** JSON that is safe to print, and that means the same when read as YAML, as the body of an apply is. */
export function writeJson(value: unknown, indent?: number): string {
  return JSON.stringify(value, null, indent).replace(UNSAFE, unicodeEscape);
}

/** `\u001b` for the escape character. */
export function unicodeEscape(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

/** A JSON object, or undefined to leave the text to the YAML parser, which can say where a fault is. */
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

/** The number of keys, or NaN for what YAML reads differently: data nested to its limit, or a number too large to hold. */
function keysIn(value: unknown, depth: number): number {
  if (depth >= LIMITS.nesting || value === Infinity || value === -Infinity) return Number.NaN;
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
