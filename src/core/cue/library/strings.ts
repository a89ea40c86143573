import { checkTextLength, compareText } from '../values/atoms.js';
import { KIND } from '../values/kinds.js';
import type { Arguments, Builtin, Package } from './builtin.js';

/** Go's idea of white space, which unlike JavaScript's has U+0085 and lacks U+FEFF. */
const SPACES =
  '\t\n\v\f\r \u0085\u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u2028\u2029\u202f\u205f\u3000';

function ofOne(run: (text: string) => string | string[] | number[]): Builtin {
  return { arity: 1, run: (args) => run(args.string(0)) };
}

function ofTwo(run: (text: string, other: string) => string | string[] | number): Builtin {
  return { arity: 2, run: (args) => run(args.string(0), args.string(1)) };
}

function predicate(holds: (text: string, other: string) => boolean): Builtin {
  return { arity: 2, validates: KIND.string, run: (args) => holds(args.string(0), args.string(1)) };
}

function trim(text: string, cutset: string, ends: 'left' | 'right' | 'both'): string {
  const characters = [...text];
  const cut = new Set(cutset);
  const first = characters.findIndex((character) => !cut.has(character));
  if (first < 0) return '';
  const last = characters.findLastIndex((character) => !cut.has(character));
  return characters.slice(ends === 'right' ? 0 : first, ends === 'left' ? undefined : last + 1).join('');
}

function split(text: string, separator: string, limit = -1): string[] {
  const parts = separator === '' ? [...text] : text.split(separator);
  if (limit < 0 || parts.length <= limit) return parts;
  return limit === 0 ? [] : [...parts.slice(0, limit - 1), parts.slice(limit - 1).join(separator)];
}

function join(parts: string[], separator: string): string {
  checkTextLength(parts.reduce((total, part) => total + part.length + separator.length, 0));
  return parts.join(separator);
}

function replace(args: Arguments): string {
  const [text, old, replacement, limit] = [args.string(0), args.string(1), args.string(2), args.int(3)];
  const parts = old === '' ? ['', ...text, ''] : text.split(old);
  if (limit < 0 || limit >= parts.length - 1) return join(parts, replacement);
  return join([...parts.slice(0, limit), parts.slice(limit).join(old)], replacement);
}

function repeat(args: Arguments): string {
  const [text, count] = [args.string(0), args.int(1)];
  if (count < 0) args.fail('the count is negative');
  checkTextLength(Math.max(text.length, 1) * count);
  return text.repeat(count);
}

function sliceRunes(args: Arguments): string {
  const [runes, from, to] = [[...args.string(0)], args.int(1), args.int(2)];
  if (from < 0 || from > to || to > runes.length) args.fail('the index is out of range');
  return runes.slice(from, to).join('');
}

/** Go counts positions in UTF-8 bytes. */
function byteIndex(text: string, index: number): number {
  return index < 0 ? -1 : Buffer.byteLength(text.slice(0, index));
}

/** Go maps one character to one character, so `ß` has no capital. */
function mapCase(text: string, map: (character: string) => string): string {
  return Array.from(text, (character) =>
    map(character).length === character.length ? map(character) : character,
  ).join('');
}

export const strings: Package = {
  Compare: ofTwo(compareText),
  Contains: predicate((text, part) => text.includes(part)),
  ContainsAny: predicate((text, characters) => [...characters].some((character) => text.includes(character))),
  Count: ofTwo((text, part) => (part === '' ? [...text].length + 1 : text.split(part).length - 1)),
  Fields: ofOne((text) => text.split(new RegExp(`[${SPACES}]+`)).filter(Boolean)),
  HasPrefix: predicate((text, prefix) => text.startsWith(prefix)),
  HasSuffix: predicate((text, suffix) => text.endsWith(suffix)),
  Index: ofTwo((text, part) => byteIndex(text, text.indexOf(part))),
  Join: { arity: 2, run: (args) => join(args.strings(0), args.string(1)) },
  LastIndex: ofTwo((text, part) => byteIndex(text, text.lastIndexOf(part))),
  MaxRunes: { arity: 2, validates: KIND.string, run: (args) => [...args.string(0)].length <= args.int(1) },
  MinRunes: { arity: 2, validates: KIND.string, run: (args) => [...args.string(0)].length >= args.int(1) },
  Repeat: { arity: 2, run: repeat },
  Replace: { arity: 4, run: replace },
  Runes: ofOne((text) => Array.from(text, (character) => character.codePointAt(0) ?? 0)),
  SliceRunes: { arity: 3, run: sliceRunes },
  Split: ofTwo(split),
  SplitN: { arity: 3, run: (args) => split(args.string(0), args.string(1), args.int(2)) },
  ToCamel: ofOne((text) => text.replace(/(?<=^|\s)\S/gu, (first) => first.toLowerCase())),
  ToLower: ofOne((text) => mapCase(text, (character) => character.toLowerCase())),
  ToTitle: ofOne((text) => text.replace(/(?<=^|\s)\S/gu, (first) => first.toUpperCase())),
  ToUpper: ofOne((text) => mapCase(text, (character) => character.toUpperCase())),
  Trim: ofTwo((text, cutset) => trim(text, cutset, 'both')),
  TrimLeft: ofTwo((text, cutset) => trim(text, cutset, 'left')),
  TrimPrefix: ofTwo((text, prefix) => (text.startsWith(prefix) ? text.slice(prefix.length) : text)),
  TrimRight: ofTwo((text, cutset) => trim(text, cutset, 'right')),
  TrimSpace: ofOne((text) => trim(text, SPACES, 'both')),
  TrimSuffix: ofTwo((text, suffix) =>
    text.endsWith(suffix) ? text.slice(0, text.length - suffix.length) : text,
  ),
};
