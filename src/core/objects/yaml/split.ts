import { lastAtMost } from '../collections.js';
import type { Origin } from '../origin.js';
import { endOfQuoted } from './scalars.js';

/** Matches the end of a document. */
const BOUNDARY = /\n(?=---\s)|\n\.\.\.(?:[ \t][^\n]*)?\n/g;
const ONLY_DIRECTIVES = /^(?:[ \t]*(?:#.*)?\n)*%/;

/** A stretch of a file that holds one document, so that it can be parsed, or fail, on its own. */
export class Section {
  #lineStarts?: number[];

  /** `line` and `column` say where it starts in the file, counted from 1. */
  constructor(
    readonly text: string,
    readonly file: string,
    readonly line: number,
    readonly column: number,
  ) {}

  /** The file's line on which an offset is. This is cheap for an offset near the start. */
  lineAt(offset: number): number {
    return this.line + countLineBreaks(this.text.slice(0, offset));
  }

  originAt(offset: number): Origin {
    this.#lineStarts ??= [0, ...Array.from(this.text.matchAll(/\n/g), (match) => match.index + 1)];
    const index = lastAtMost(this.#lineStarts, offset);
    const column = offset - (this.#lineStarts[index] ?? 0) + (index === 0 ? this.column : 1);
    return { file: this.file, line: this.line + index, column };
  }
}

export function splitSections(saved: string, file: string): Section[] {
  let line = 1;
  let column = 1;
  return splitAtMarkers(normalized(saved))
    .flatMap(splitJsonObjects)
    .map((text) => {
      const section = new Section(text, file, line, column);
      const lastBreak = text.lastIndexOf('\n');
      line += countLineBreaks(text);
      column = lastBreak < 0 ? column + text.length : text.length - lastBreak;
      return section;
    });
}

function normalized(saved: string): string {
  const text = saved
    .replace(/\r\n?/g, '\n')
    // Files that were joined with `cat` keep the byte order mark of each.
    .replace(/(^|\n)\uFEFF/g, '$1')
    .replace(/(^|\n)---#/g, '$1--- #');
  // kubectl ends the last line too, which shows when a block of text ends the file.
  return text.endsWith('\n') ? text : `${text}\n`;
}

function splitAtMarkers(text: string): string[] {
  const ends = [
    ...Array.from(text.matchAll(BOUNDARY), (match) => match.index + match[0].length),
    text.length,
  ];
  const pieces: string[] = [];
  let start = 0;
  for (const end of ends) {
    const piece = text.slice(start, end);
    // `%YAML 1.1` belongs to the document whose marker follows it.
    const isPreamble = end < text.length && ONLY_DIRECTIVES.test(piece) && !/^---/m.test(piece);
    if (piece === '' || isPreamble) continue;
    pieces.push(piece);
    start = end;
  }
  return pieces;
}

/** kubectl reads JSON objects that follow one another with no separator, as `jq` prints them. */
function splitJsonObjects(text: string): string[] {
  // Two opening braces start a template, which must stay whole to be reported once.
  if (!/^(?:---)?\s*\{(?!\{)/.test(text) || !/\}\s*\{/.test(text)) return [text];
  const pieces: string[] = [];
  const token = /["'{]|\}\s*/g;
  let start = 0;
  let depth = 0;
  for (let match = token.exec(text); match; match = token.exec(text)) {
    if (match[0] === '{') {
      depth++;
    } else if (match[0] === '"' || match[0] === "'") {
      token.lastIndex = Math.max(token.lastIndex, endOfQuoted(text, match.index));
    } else if (--depth === 0 && text[token.lastIndex] === '{') {
      pieces.push(text.slice(start, token.lastIndex));
      start = token.lastIndex;
    }
  }
  return [...pieces, text.slice(start)];
}

function countLineBreaks(text: string): number {
  let count = 0;
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) count++;
  return count;
}
