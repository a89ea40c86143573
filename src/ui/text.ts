import { unicodeEscape } from '../core/objects/json.js';

/** Control characters, line separators and the marks that reverse the direction of text. */
const UNPRINTABLE = /[\p{Cc}\u2028\u2029\u202A-\u202E\u2066-\u2069]/gu;

/** Users' text, safe to show on one line of a terminal: it cannot move the cursor or set a colour. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, unicodeEscape);
}

/** As `printable`, but line breaks stay, and each later line starts with `indent`. */
export function printableLines(text: string, indent = ''): string {
  const lines = text.replaceAll('\t', '  ').split(/\r?\n/);
  return lines.map(printable).join(`\n${indent}`);
}

/** `1 object`, `2 objects`. */
export function count(amount: number, singular: string, plural = `${singular}s`): string {
  return `${amount} ${amount === 1 ? singular : plural}`;
}
