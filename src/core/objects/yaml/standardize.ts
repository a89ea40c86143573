import { lastAtMost } from '../collections.js';
import { LIMITS } from '../limits.js';
import { endOfQuoted } from './scalars.js';

const SPACE_OR_COMMENT = /[ \t]+|#[^\n]*/y;
const MARKER = /---(?=\s)/y;
const INDICATOR = /[-?:](?=\s)/y;
const ANCHOR_OR_TAG = /[&*!][^\s,[\]{}]*/y;
const BLOCK_HEADER = /[|>][-+\d]*/y;
const END_OF_PLAIN = /\n|:\s|[ \t]#|$/g;
const END_OF_PLAIN_IN_FLOW = /[,[\]{}]|:\s|\s#|$/g;
const NEXT_CONTENT = /[^ \n]|$/g;
const DEPTH_CHANGE: Readonly<Record<string, number>> = { '[': 1, '{': 1, ']': -1, '}': -1 };

/**
 * Go's parser, and so kubectl, accepts forms that the YAML standard and the `yaml` package refuse or read
 * differently. This is a document with each of them rewritten to the standard form of the same meaning:
 *
 * - Lines of a flow collection or a quoted string, and a block's `|`, that are at or left of their key's indent.
 * - A comment with no space before it.
 * - `\'` between double quotes.
 * - In a flow collection, a `-` on its own and a word that ends in a colon.
 */
export class StandardText {
  readonly text: string;
  readonly #saved: string;
  #at = 0;
  /** The column of the key or dash that the next value belongs to. */
  #parentIndent = -1;

  #rewritten = '';
  #copiedUpTo = 0;
  /** For each edit, where it ends in the rewritten text and in the saved one. */
  readonly #editEnds: number[] = [];
  readonly #savedEditEnds: number[] = [];

  constructor(saved: string) {
    this.#saved = saved;
    this.#skip(MARKER);
    while (this.#at < saved.length) this.#blockLine();
    this.text = this.#rewritten + saved.slice(this.#copiedUpTo);
  }

  /** Where an offset of the rewritten text is in the text that the user saved. */
  savedOffset(offset: number): number {
    const edit = lastAtMost(this.#editEnds, offset);
    const shifted = offset - (this.#editEnds[edit] ?? 0) + (this.#savedEditEnds[edit] ?? 0);
    return Math.min(shifted, this.#savedEditEnds[edit + 1] ?? shifted);
  }

  #blockLine(): void {
    const lineStart = this.#at;
    let keyColumn: number | undefined;
    while (this.#at < this.#saved.length && this.#saved[this.#at] !== '\n') {
      const column = this.#at - lineStart;
      if (this.#skipSpaceOrComment()) continue;
      if (this.#skip(INDICATOR)) {
        this.#parentIndent = keyColumn ?? column;
        keyColumn = undefined;
      } else {
        keyColumn ??= column;
        this.#blockNode(column);
      }
    }
    this.#at++;
  }

  #blockNode(column: number): void {
    const start = this.#at;
    const first = this.#saved[start];
    if (first === '"' || first === "'") {
      this.#quoted();
    } else if (first === '[' || first === '{') {
      this.#flow();
    } else if (this.#skip(BLOCK_HEADER)) {
      if (column <= this.#parentIndent) this.#indent(start);
      while (this.#skipSpaceOrComment());
      if (this.#saved[this.#at] === '\n') this.#skipIndentedLines();
    } else if (!this.#skip(ANCHOR_OR_TAG)) {
      this.#at = this.#find(END_OF_PLAIN, start + 1);
      // With no key or dash before it, the text is a directive or the whole document.
      if (this.#saved[this.#at] === '\n' && this.#parentIndent >= 0) this.#skipIndentedLines();
    }
  }

  /** Moves from the end of a line past the further lines of a scalar, in which nothing is syntax. */
  #skipIndentedLines(): void {
    for (;;) {
      const content = this.#find(NEXT_CONTENT, this.#at);
      const indent = content - this.#saved.lastIndexOf('\n', content - 1) - 1;
      const lineEnd = this.#saved.indexOf('\n', content);
      if (indent <= this.#parentIndent || lineEnd < 0) return;
      this.#at = lineEnd;
    }
  }

  #flow(): void {
    let depth = 0;
    do {
      const first = this.#saved.charAt(this.#at);
      if (first === '"' || first === "'") {
        this.#quoted();
      } else if (first === '\n') {
        this.#indent(++this.#at);
      } else if ('[]{},:?'.includes(first)) {
        this.#at++;
        depth += DEPTH_CHANGE[first] ?? 0;
      } else if (!this.#skipSpaceOrComment() && !this.#skip(ANCHOR_OR_TAG)) {
        this.#plainInFlow();
      }
    } while (depth > 0 && this.#at < this.#saved.length);
  }

  #plainInFlow(): void {
    const start = this.#at;
    this.#at = this.#find(END_OF_PLAIN_IN_FLOW, start + 1);
    const written = this.#saved.slice(start, this.#at);
    const looksLikeSyntax = written === '-' || (written.endsWith(':') && !written.includes('\n'));
    if (looksLikeSyntax && ',]}'.includes(this.#saved.charAt(this.#at))) {
      this.#replace(start, written.length, JSON.stringify(written));
    } else {
      for (const { index } of written.matchAll(/\n/g)) this.#indent(start + index + 1);
    }
  }

  #quoted(): void {
    const start = this.#at;
    const end = endOfQuoted(this.#saved, start);
    this.#at = end < 0 ? this.#saved.length : end;
    const toRewrite = this.#saved[start] === '"' ? /\\[\\']|\n/g : /\n/g;
    for (const match of this.#saved.slice(start, Math.max(start, end)).matchAll(toRewrite)) {
      if (match[0] === '\n') this.#indent(start + match.index + 1);
      else if (match[0] === "\\'") this.#replace(start + match.index, 1, '');
    }
  }

  #skipSpaceOrComment(): boolean {
    const isCloseComment = this.#saved[this.#at] === '#' && /\S/.test(this.#saved.charAt(this.#at - 1));
    if (isCloseComment) this.#replace(this.#at, 0, ' ');
    return this.#skip(SPACE_OR_COMMENT);
  }

  #indent(offset: number): void {
    // Many lines below a deep key could grow without bound. Left as they are, they give a syntax error.
    if (this.#rewritten.length > LIMITS.documentBytes) return;
    this.#replace(offset, 0, ' '.repeat(this.#parentIndent + 1));
  }

  #replace(offset: number, length: number, replacement: string): void {
    this.#rewritten += this.#saved.slice(this.#copiedUpTo, offset) + replacement;
    this.#copiedUpTo = offset + length;
    this.#editEnds.push(this.#rewritten.length);
    this.#savedEditEnds.push(this.#copiedUpTo);
  }

  #skip(token: RegExp): boolean {
    token.lastIndex = this.#at;
    const isThere = token.test(this.#saved);
    if (isThere) this.#at = token.lastIndex;
    return isThere;
  }

  #find(pattern: RegExp, from: number): number {
    pattern.lastIndex = from;
    return pattern.exec(this.#saved)?.index ?? this.#saved.length;
  }
}
