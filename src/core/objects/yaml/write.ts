import { writeJson } from '../json.js';
import { layOut, type Spelling } from './layout.js';
import { plainValue } from './scalars.js';

/** What a terminal obeys, or a YAML reader refuses or takes for a line break. */
const NEEDS_ESCAPE =
  /[^\t\n -~\u00A1-\u2027\u202F-\u2065\u206A-\uD7FF\uE000-\uFEFE\uFF00-\uFFFD\u{10000}-\u{10FFFF}]/u;
const LOOKS_LIKE_SYNTAX =
  /^(?:[ #,[\]{}&*!|>'"%@`]|[-?:](?: |$)|---|\.\.\.|<<$|=$)|: | #|[: ]$|[^\S ]|[\u200B\u2060]/;
/** What kubectl takes for text, but other YAML 1.1 readers for a date, a number in base 60 or a float. */
const OTHERS_MISREAD =
  /^(?:\d{4}-\d\d?-\d\d?(?:$|[Tt ]+\d\d?:)|[-+]?(?:\d[\d_]*:[\d:._]+|[\d_]*\.[\d_]*|[\d_.]+e[-+]?\d+|\.inf|\.nan)$)/i;
/** Readers look no further than 1024 characters for the colon of a key. */
const LONGEST_SIMPLE_KEY = 1000;

const SPELLING: Spelling = {
  keysOf: (map) => Object.keys(map).filter((key) => map[key] !== undefined),
  key(key, indent) {
    const text = oneLine(key);
    return text.length > LONGEST_SIMPLE_KEY ? `? ${text}\n${indent}` : text;
  },
  scalar(value, indent) {
    if (typeof value === 'string')
      return fitsBlock(value) ? literalBlock(value, indent || '  ') : oneLine(value);
    return typeof value === 'number' ? numberText(value) : String(value ?? null);
  },
};

/** One YAML document that means the same to kubectl and to YAML 1.1 and 1.2 readers. Keeps key order. */
export function writeYaml(value: unknown): string {
  return `${layOut(value, SPELLING)}\n`;
}

export function writeYamlStream(values: readonly unknown[]): string {
  return values.map(writeYaml).join('---\n');
}

function oneLine(text: string): string {
  const needsQuotes =
    LOOKS_LIKE_SYNTAX.test(text) ||
    NEEDS_ESCAPE.test(text) ||
    OTHERS_MISREAD.test(text) ||
    plainValue(text, 'kubectl') !== text;
  return needsQuotes ? writeJson(text) : text;
}

/** Readers disagree on a block whose last line holds only spaces. */
function fitsBlock(text: string): boolean {
  if (!text.includes('\n') || NEEDS_ESCAPE.test(text)) return false;
  const content = text.trimEnd();
  return content !== '' && !/\n[ \t]/.test(text.slice(content.length));
}

function literalBlock(text: string, indent: string): string {
  let chomping = text.endsWith('\n') ? '' : '-';
  if (text.endsWith('\n\n')) chomping = '+';
  const header = `|${/^\n*[ \t]/.test(text) ? '2' : ''}${chomping}`;
  const lines = text.replace(/\n$/, '').split('\n');
  return [header, ...lines.map((line) => line && indent + line)].join('\n');
}

function numberText(value: number): string {
  if (Number.isNaN(value)) return '.nan';
  // YAML 1.1 wants a dot before an exponent.
  return String(value)
    .replace('Infinity', '.inf')
    .replace(/^(-?\d+)e/, '$1.e');
}
