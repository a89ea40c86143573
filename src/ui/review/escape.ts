import { printable } from '../text.js';

/** A word that no Markdown dialect reads as markup, a link, a mention or an emoji. */
const PLAIN_WORD = /^[("']*[\p{L}\p{N}]+(?:['-][\p{L}\p{N}]+)*[)"'.,;:?]*$/u;
const PUNCTUATED = /^([("]*)(.+?)([)".,;:]{0,3})$/s;
const MAX_LENGTH = 1000;

/** A sentence as inline Markdown. Each word that is not plain becomes code, where nothing has a meaning. */
export function prose(text: string): string {
  const short = text.length > MAX_LENGTH ? `${text.slice(0, MAX_LENGTH)}…` : text;
  const words = short.match(/`[^`\n]+`[.,;:]?(?=\s|$)|\S+/g) ?? [];
  return words.map(word).join(' ');
}

function word(text: string): string {
  if (PLAIN_WORD.test(text)) return text;
  const [, opening, core = text, closing] = PUNCTUATED.exec(text) ?? [];
  return `${opening}${code(core.replace(/^`([^`]+)`$/, '$1'))}${closing}`;
}

export function code(text: string): string {
  const ticks = '`'.repeat(longestTickRun(text) + 1);
  const padding = text.includes('`') ? ' ' : '';
  return `${ticks}${padding}${printable(text)}${padding}${ticks}`;
}

export function codeBlock(language: string, text: string): string {
  const fence = '`'.repeat(Math.max(3, longestTickRun(text) + 1));
  return `${fence}${language}\n${text}\n${fence}`;
}

/** Code for a table's cell or a `<summary>`, where a code span does not protect its text. */
export function htmlCode(text: string): string {
  const escaped = printable(text).replace(
    /[^\p{L}\p{N} ./,={}-]/gu,
    (character) => `&#${character.codePointAt(0)};`,
  );
  return `<code>${escaped}</code>`;
}

function longestTickRun(text: string): number {
  return (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0);
}
