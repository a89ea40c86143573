import { structuredPatch } from 'diff';
import type { FieldChange } from '../core/diff/fields.js';
import { stringifyJson } from '../core/objects/json.js';
import { writeYaml } from '../core/objects/yaml/write.js';
import { count, printable } from './text.js';
import type { Theme } from './theme.js';

/** One line of a diff. Its text is safe to print. */
export interface DiffLine {
  sign: '+' | '-' | '~' | ' ' | '#';
  text: string;
}

/** Longer values and lines are cut. `--json` has them whole. */
const VALUE_LENGTH = 200;
/** How much of a long value is kept on each side of the part that changed. */
const CONTEXT_LENGTH = 30;
/** A map or list that needs more than this on one line is written as YAML. */
const INLINE_LENGTH = 80;
const MAX_VALUE_LINES = 150;
/** A text diff takes time quadratic in the number of edits. Past this many lines, only their size is shown. */
const MAX_EDITED_LINES = 1000;

export const ACTION_MARKS = {
  create: { sign: '+', meaning: 'success' },
  update: { sign: '~', meaning: 'changed' },
  replace: { sign: '!', meaning: 'error' },
  delete: { sign: '-', meaning: 'error' },
} as const;

export function formatAction(action: keyof typeof ACTION_MARKS, theme: Theme): string {
  const { sign, meaning } = ACTION_MARKS[action];
  return theme[meaning](`${sign} ${action.padEnd(7)}`);
}

export function formatFields(fields: readonly FieldChange[], theme: Theme): string[] {
  return fields.flatMap(fieldLines).map((line) => formatLine(line, theme));
}

export function formatLine({ sign, text }: DiffLine, theme: Theme): string {
  const colours = { '+': theme.success, '-': theme.error, '~': String, ' ': theme.faint, '#': theme.strong };
  return colours[sign](`${sign} ${text}`);
}

export function fieldLines({ path, keyedPath, before, after }: FieldChange): DiffLine[] {
  const field = printable(keyedPath ?? path);
  if (before === undefined) return wholeValue('+', field, after);
  if (after === undefined) return wholeValue('-', field, before);
  const heading: DiffLine = { sign: '~', text: `${field}:` };
  if (needsLines(before) || needsLines(after)) return [heading, ...textDiff(asText(before), asText(after))];
  const [old, now] = aroundChange(stringifyJson(before), stringifyJson(after));
  if (old.length + now.length <= INLINE_LENGTH) return [{ sign: '~', text: `${field}: ${old} -> ${now}` }];
  return [heading, { sign: '-', text: `  ${old}` }, { sign: '+', text: `  ${now}` }];
}

function wholeValue(sign: DiffLine['sign'], field: string, value: unknown): DiffLine[] {
  if (!needsLines(value)) return [{ sign, text: `${field}: ${cut(stringifyJson(value))}` }];
  const lines = asText(value).trimEnd().split('\n');
  const shown = lines.slice(0, MAX_VALUE_LINES).map(cut);
  if (lines.length > shown.length) shown.push(`… and ${count(lines.length - shown.length, 'more line')}`);
  return [{ sign, text: `${field}:` }, ...shown.map((line) => ({ sign, text: `  ${line}` }))];
}

function needsLines(value: unknown): boolean {
  if (typeof value === 'string') return value.trimEnd().includes('\n');
  return typeof value === 'object' && stringifyJson(value).length > INLINE_LENGTH;
}

function asText(value: unknown): string {
  return typeof value === 'string' ? value : writeYaml(value);
}

function textDiff(before: string, after: string): DiffLine[] {
  const patch = structuredPatch('', '', before, after, '', '', {
    context: 2,
    maxEditLength: MAX_EDITED_LINES,
  });
  if (!patch) return [{ sign: ' ', text: `  more than ${MAX_EDITED_LINES} lines differ` }];
  return patch.hunks.flatMap(({ lines }, index): DiffLine[] => {
    const gap: DiffLine[] = index > 0 ? [{ sign: ' ', text: '  …' }] : [];
    return [...gap, ...hunkLines(lines.filter((line) => !line.startsWith('\\')))];
  });
}

/** Each of `lines` starts with its sign. A long line is cut around where it differs from its counterpart. */
function hunkLines(lines: readonly string[]): DiffLine[] {
  const textsOf = (sign: string): string[] =>
    lines.filter((line) => line.startsWith(sign)).map((line) => line.slice(1));
  const counterparts = { '-': textsOf('+').values(), '+': textsOf('-').values() };
  return lines.map((line) => {
    const sign = line[0];
    if (sign !== '+' && sign !== '-') return { sign: ' ', text: `  ${cut(line.slice(1))}` };
    const [text] = aroundChange(line.slice(1), counterparts[sign].next().value ?? '');
    return { sign, text: `  ${text}` };
  });
}

/** Shortens two long texts by leaving out the start and the end that they share. */
function aroundChange(first: string, second: string): [string, string] {
  if (Math.max(first.length, second.length) <= VALUE_LENGTH) return [cut(first), cut(second)];
  const shortest = Math.min(first.length, second.length);
  let start = 0;
  while (start < shortest && first[start] === second[start]) start++;
  let end = 0;
  while (start + end < shortest && first.at(-1 - end) === second.at(-1 - end)) end++;
  const [head, tail] = [Math.max(0, start - CONTEXT_LENGTH), Math.max(0, end - CONTEXT_LENGTH)];
  const excerpt = (text: string): string =>
    `${head > 0 ? '…' : ''}${cut(text.slice(head, text.length - tail))}${tail > 0 ? '…' : ''}`;
  return [excerpt(first), excerpt(second)];
}

/** Keeps both ends, since an excerpt has a change at each. */
function cut(text: string): string {
  const half = VALUE_LENGTH / 2;
  const short = text.length > VALUE_LENGTH ? `${text.slice(0, half)}…${text.slice(-half)}` : text;
  return printable(short.replaceAll('\t', '  '));
}
