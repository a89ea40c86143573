import YAML, { type CST } from 'yaml';
import { type DataMap, isMap } from '../data.js';
import { AliasExpander } from './aliases.js';
import type { Offsets, Parsed } from './positions.js';
import { endOfQuoted, plainValue } from './scalars.js';
import type { Dialect } from './types.js';

/*
 * Reads the YAML that people, Helm and kustomize write, many times faster than the `yaml` package: maps, lists and
 * scalars of every style, and anchors where they usually stand. At tags, repeated keys and mistakes it gives up, and
 * the general reader takes the document. A differential test holds the two equal.
 */

const GIVE_UP = Symbol('not ordinary YAML');
const DEEPEST = 80;

const CONTROL_CHARACTER = /[^\t\n -\uFFFF]/;
/** Outside quotes and blocks, a tab or an unusual space may be a mistake, which the general reader explains. */
const ODD_SPACE = /[^\S \n]|[\u200B\u2060]/;
const KEY =
  /(?:[^-\s?:,[\]{}#&*!|>'"%@`<\u200B\u2060][^\s\u200B\u2060]{0,500}|"[^"\\\n]{0,500}"|'[^'\n]{0,500}'):(?=[ \n])/y;
const PLAIN_START = /^(?:[^-?:,[\]{}#&*!|>'"%@`]|-\S)/;
const NOT_IN_PLAIN = /:(?:\s|$)|\s#/;
const PLAIN_IN_FLOW = /(?:[\w$.]|\/(?![/*])|-(?=[\w.-]))(?:[\w$./|@*+=-]|[: ](?=[\w$./])){0,1000}/y;
const SPACE_IN_FLOW = /[ \t\n]*/y;
const BLOCK_HEADER = /[|>](?:[-+]?[1-9]?|[1-9][-+])(?=[ \n])/y;
const ANCHOR = /&[\w-]+(?=[ \n])/y;
const ALIAS = /\*[\w-]+(?=[ \n])/y;
const MERGE_KEY = /<<: +(?=\*)/y;

const SPACE = 32;
/** Aliases may stand for this many times the text of their document. The general reader has the limits beyond. */
const MOST_GROWTH = 10;

interface Anchored {
  value: unknown;
  /** The characters that it would take with its own aliases written out. */
  length: number;
}

/** What the keys and plain scalars of one file have meant so far. Most repeat, and are then checked and stored once. */
export class SeenScalars {
  readonly keys = new Map<string, string>();
  readonly values = new Map<string, unknown>();
}

export interface QuickOptions {
  dialect: Dialect;
  offsets?: Offsets;
  seen?: SeenScalars;
}

/** One document, or undefined if it needs the general reader. */
export function readQuickly(text: string, options: QuickOptions): Parsed | undefined {
  if (CONTROL_CHARACTER.test(text)) return undefined;
  try {
    return new QuickReader(text, options).document();
  } catch (error) {
    if (error === GIVE_UP) return undefined;
    throw error;
  }
}

function giveUp(): never {
  throw GIVE_UP;
}

/** Leaves escapes and the folding of lines to the `yaml` package. */
function unfolded(type: CST.FlowScalar['type'], source: string): string {
  return YAML.CST.resolveAsScalar({ type, source, offset: 0, indent: 0 }, true, giveUp).value;
}

function checkedPlain(written: string): string {
  if (!PLAIN_START.test(written) || NOT_IN_PLAIN.test(written) || ODD_SPACE.test(written)) giveUp();
  return written.trimEnd();
}

class QuickReader {
  readonly #text: string;
  readonly #dialect: Dialect;
  readonly #offsets?: Offsets;
  readonly #seen: SeenScalars;
  /** The next character to read, and the end of its line. */
  #at = 0;
  #lineEnd = -1;
  /** The column at which the node on this line starts; -1 after the last line. */
  #indent = 0;
  #anchors?: Map<string, Anchored>;
  #aliasedLength = 0;

  constructor(text: string, { dialect, offsets, seen = new SeenScalars() }: QuickOptions) {
    this.#text = text;
    this.#dialect = dialect;
    this.#offsets = offsets;
    this.#seen = seen;
  }

  document(): Parsed {
    this.#nextLine();
    if (this.#indent === 0 && this.#text.startsWith('---', this.#at)) {
      this.#at += '---'.length;
      this.#endLine();
    }
    const start = this.#at;
    const value = this.#indent < 0 ? null : this.#node(-1, 0);
    if (this.#indent >= 0) giveUp();
    return { value, start };
  }

  /** Moves to the next line that is neither blank nor a comment. */
  #nextLine(): void {
    while (this.#lineEnd < this.#text.length) {
      this.#startLine();
      if (this.#at < this.#lineEnd && this.#text[this.#at] !== '#') return;
    }
    this.#indent = -1;
  }

  #startLine(): void {
    const start = this.#lineEnd + 1;
    this.#at = start;
    this.#skipSpaces();
    this.#indent = this.#at - start;
    this.#findLineEnd();
  }

  #findLineEnd(): void {
    const lineBreak = this.#text.indexOf('\n', this.#at);
    this.#lineEnd = lineBreak < 0 ? this.#text.length : lineBreak;
  }

  #skipSpaces(): void {
    let at = this.#at;
    while (this.#text.charCodeAt(at) === SPACE) at++;
    this.#at = at;
  }

  #isLineDone(): boolean {
    this.#skipSpaces();
    return this.#at >= this.#lineEnd || (this.#text[this.#at] === '#' && this.#text[this.#at - 1] === ' ');
  }

  #endLine(): void {
    if (!this.#isLineDone()) giveUp();
    this.#nextLine();
  }

  #isAtDash(): boolean {
    const isAlone = this.#at + 1 === this.#lineEnd;
    return this.#text[this.#at] === '-' && (isAlone || this.#text[this.#at + 1] === ' ');
  }

  #sees(token: RegExp): boolean {
    token.lastIndex = this.#at;
    return token.test(this.#text);
  }

  #take(token: RegExp): string {
    if (!this.#sees(token)) giveUp();
    const taken = this.#text.slice(this.#at, token.lastIndex);
    this.#at = token.lastIndex;
    return taken;
  }

  /** A node that starts a line or follows a dash, where a map or list may begin. */
  #node(parentIndent: number, depth: number): unknown {
    if (depth > DEEPEST) giveUp();
    const indent = this.#indent;
    const isList = this.#isAtDash();
    if (!isList && !this.#sees(KEY) && !this.#sees(MERGE_KEY)) return this.#inlineValue(parentIndent, depth);
    const block = isList ? this.#list(indent, depth + 1) : this.#map(indent, depth + 1);
    if (this.#indent > indent) giveUp();
    return block;
  }

  #list(indent: number, depth: number): unknown[] {
    const items: unknown[] = [];
    while (this.#indent === indent && this.#isAtDash()) {
      const dash = this.#at++;
      const isOnNextLine = this.#isLineDone();
      const afterDash = this.#at;
      if (isOnNextLine) this.#nextLine();
      else this.#indent += this.#at - dash;
      const hasValue = this.#indent > indent;
      const start = hasValue ? this.#at : afterDash;
      this.#offsets?.set(items, items.length, { key: start, value: start });
      items.push(hasValue ? this.#node(indent, depth) : null);
    }
    // A list that has grown has room for 16 more items, and its copy has none. Positions need the list itself.
    return this.#offsets ? items : items.slice();
  }

  #map(indent: number, depth: number): DataMap {
    const map: DataMap = {};
    const merged = this.#text[this.#at] === '<' ? this.#merge(map, depth) : undefined;
    while (this.#indent === indent) {
      const start = this.#at;
      const name = this.#key();
      const key = merged?.delete(name) ? name : this.#newKey(name, map);
      this.#entryValue(map, key, start, depth);
    }
    return map;
  }

  #key(): string {
    const withColon = this.#take(KEY);
    const seen = this.#seen.keys.get(withColon);
    if (seen !== undefined) return seen;
    const written = withColon.slice(0, -1);
    const isQuoted = written[0] === '"' || written[0] === "'";
    const key = String(isQuoted ? written.slice(1, -1) : plainValue(written, this.#dialect));
    this.#seen.keys.set(withColon, key);
    return key;
  }

  /** Reads what follows a key, which began at `start`. */
  #entryValue(map: DataMap, key: string, start: number, depth: number): void {
    const indent = this.#indent;
    const setAnchor = this.#anchor();
    const isOnNextLine = this.#isLineDone();
    if (isOnNextLine) this.#nextLine();
    const hasValue = !isOnNextLine || this.#indent > indent || (this.#indent === indent && this.#isAtDash());
    // An anchor may not stand on an alias.
    if (setAnchor && (!hasValue || this.#text[this.#at] === '*')) giveUp();
    this.#offsets?.set(map, key, { key: start, value: hasValue ? this.#at : start });
    if (isOnNextLine) map[key] = hasValue ? this.#node(indent, depth) : null;
    else map[key] = this.#inlineValue(indent, depth);
    setAnchor?.(map[key]);
  }

  /** Reads an anchor if one follows, and gives the function to call with its value once that has been read. */
  #anchor(): ((value: unknown) => void) | undefined {
    this.#skipSpaces();
    if (this.#text[this.#at] !== '&') return undefined;
    const name = this.#take(ANCHOR).slice(1);
    const start = this.#at + this.#aliasedLength;
    this.#anchors ??= new Map();
    const anchors = this.#anchors;
    if (anchors.has(name)) giveUp();
    return (value) => {
      if (anchors.has(name)) giveUp();
      anchors.set(name, { value, length: this.#at + this.#aliasedLength - start });
    };
  }

  #alias(depth: number): unknown {
    const { value, length } = this.#anchors?.get(this.#take(ALIAS).slice(1)) ?? giveUp();
    this.#endLine();
    this.#aliasedLength += length;
    if (this.#aliasedLength > MOST_GROWTH * this.#text.length) giveUp();
    // Positions are kept by the identity of a map or list, so a copy would have none.
    return this.#offsets ? value : new AliasExpander().copy(value, depth, giveUp);
  }

  /** `<<: *name` as the first entry of a map, where the dialects agree. Gives the keys that it brought. */
  #merge(map: DataMap, depth: number): Set<string> {
    this.#take(MERGE_KEY);
    const source = this.#alias(depth);
    if (!isMap(source)) giveUp();
    for (const [key, value] of Object.entries(source)) {
      map[key] = value;
      const entry = this.#offsets?.get(source, key);
      if (entry) this.#offsets?.set(map, key, entry);
    }
    return new Set(Object.keys(source));
  }

  /** Gives up on a repeated key, and on a key that every JavaScript object has, such as `__proto__`. */
  #newKey(value: unknown, map: DataMap): string {
    const key = String(value);
    return key in map ? giveUp() : key;
  }

  #inlineValue(parentIndent: number, depth: number): unknown {
    const first = this.#text[this.#at];
    if (first === '"' || first === "'" || first === '[' || first === '{') {
      const value = this.#flow(depth);
      if (this.#at > this.#lineEnd) this.#findLineEnd();
      this.#endLine();
      return value;
    }
    if (parentIndent < 0) giveUp();
    if (first === '*') return this.#alias(depth);
    return first === '|' || first === '>' ? this.#blockText(parentIndent) : this.#plain(parentIndent);
  }

  #plain(parentIndent: number): unknown {
    const start = this.#at;
    const line = this.#text.slice(start, this.#lineEnd);
    this.#nextLine();
    if (this.#indent <= parentIndent) return this.#plainOnOneLine(line);
    let end = start;
    for (; this.#indent > parentIndent; this.#nextLine()) end = this.#lineEnd;
    return plainValue(unfolded('scalar', checkedPlain(this.#text.slice(start, end))), this.#dialect);
  }

  #plainOnOneLine(line: string): unknown {
    const seen = this.#seen.values.get(line);
    if (seen !== undefined) return seen;
    const comment = line.indexOf(' #');
    const value = plainValue(checkedPlain(comment < 0 ? line : line.slice(0, comment)), this.#dialect);
    this.#seen.values.set(line, value);
    return value;
  }

  /** `|` or `>`, with the lines below it that are blank or indented at least as far as the first. */
  #blockText(parentIndent: number): string {
    const header = this.#take(BLOCK_HEADER);
    if (!this.#isLineDone()) giveUp();
    const stated = /\d/.exec(header)?.[0];
    let indent = stated ? parentIndent + Number(stated) : undefined;
    const start = this.#lineEnd + 1;
    let end = this.#lineEnd;
    while (end + 1 < this.#text.length) {
      this.#startLine();
      if (this.#at < this.#lineEnd) {
        indent ??= Math.max(this.#indent, parentIndent + 1);
        if (this.#indent < indent) break;
      }
      end = this.#lineEnd;
    }
    this.#lineEnd = end;
    this.#nextLine();
    const props = [{ type: 'block-scalar-header', source: header, offset: 0, indent: parentIndent } as const];
    const source = this.#text.slice(start, end + 1);
    const token = { type: 'block-scalar', props, source, offset: 0, indent: parentIndent } as const;
    return YAML.CST.resolveAsScalar(token, true, giveUp).value;
  }

  #flow(depth: number): unknown {
    if (depth > DEEPEST) giveUp();
    if (this.#text[this.#at] === '[') {
      const items: unknown[] = [];
      this.#entries(']', () => {
        this.#offsets?.set(items, items.length, { key: this.#at, value: this.#at });
        items.push(this.#flow(depth + 1));
      });
      return items;
    }
    if (this.#text[this.#at] !== '{') return this.#flowScalar();
    const map: DataMap = {};
    this.#entries('}', () => {
      const start = this.#at;
      const key = this.#newKey(this.#flowScalar(), map);
      const needsSpace = this.#text[start] !== '"';
      if (!this.#text.startsWith(needsSpace ? ': ' : ':', this.#at++)) giveUp();
      this.#skipSpaceInFlow();
      this.#offsets?.set(map, key, { key: start, value: this.#at });
      map[key] = this.#flow(depth + 1);
    });
    return map;
  }

  #flowScalar(): unknown {
    const start = this.#at;
    const quote = this.#text[start];
    if (quote !== '"' && quote !== "'") return plainValue(this.#take(PLAIN_IN_FLOW), this.#dialect);
    this.#at = endOfQuoted(this.#text, start);
    if (this.#at < 0) giveUp();
    const inner = this.#text.slice(start + 1, this.#at - 1);
    if (!inner.includes('\n') && !inner.includes(quote === '"' ? '\\' : "'")) return inner;
    return unfolded(quote === '"' ? 'double-quoted-scalar' : 'single-quoted-scalar', quote + inner + quote);
  }

  #entries(closer: string, readEntry: () => void): void {
    this.#at++;
    this.#skipSpaceInFlow();
    while (this.#text[this.#at] !== closer) {
      readEntry();
      this.#skipSpaceInFlow();
      if (this.#text[this.#at] === ',') this.#at++;
      else if (this.#text[this.#at] !== closer) giveUp();
      this.#skipSpaceInFlow();
    }
    this.#at++;
  }

  #skipSpaceInFlow(): void {
    if (this.#text.charCodeAt(this.#at) <= SPACE) this.#take(SPACE_IN_FLOW);
  }
}
