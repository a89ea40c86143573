import { load } from 'js-yaml';
import type { DataMap } from '../data.js';
import { SCHEMAS } from './schema.js';
import type { Dialect } from './types.js';

/*
 * Reads the YAML that nearly all manifests are written in, several times faster than a full parser: block
 * maps and lists, literal blocks, wrapped quotes, and scalars and flow collections that fit on a line. At
 * anything else, faults included, it gives up and leaves the document to js-yaml. A property test holds
 * the two equal.
 */

const GIVE_UP = Symbol('not ordinary YAML');
const DEEPEST = 50;

/** Tabs, control characters, and the blocks of Unicode that hold spaces, line breaks or surrogates. */
const UNUSUAL_CHARACTER = /[^\n -~\u00A1-\u167F\u2010-\u2027\u3001-\uD7FF]/;
const KEY = /(?:[\w$/][\w./-]{0,500}|"[^"\\\n]{0,500}"|'[^'\n]{0,500}'):(?=[ \n]|$)/y;
const QUOTED = /"[^"\\\n]*(?:\\["\\nt][^"\\\n]*){0,1000}"|'[^'\n]*(?:''[^'\n]*){0,1000}'/y;
/** Double-quoted text over several lines, with no escape and no blank line. */
const WRAPPED = /"[^"\\\n]*(?:\n +[^ "\\\n][^"\\\n]*){1,1000}"/y;
const PLAIN_START = /^(?:[^-?:,[\]{}#&*!|>'"%@`<=]|-[^ ])/;
const PLAIN_IN_FLOW = /[\w$./-][\w$./|@*+=-]*/y;
/** Leaves out the likes of `1.2.3` and `512Mi`, since each match costs a run of the full parser. */
const MAY_NOT_BE_TEXT =
  /^(?:[-+.\d][-+\da-fox_]*(?:\.[-+\de_]*)?|[-+]?\.inf|\.nan|~|null|true|false|yes|no|on|off|y|n)$/i;
const SMALL_INTEGER = /^(?:0|[1-9]\d{0,8})$/;

const SPACE = 32;

/** The value of one document and the number of lines before it, or undefined to ask for a full parser. */
export function readQuickly(
  text: string,
  dialect: Dialect,
): { value: unknown; linesBefore: number } | undefined {
  if (UNUSUAL_CHARACTER.test(text)) return undefined;
  try {
    return new QuickReader(text, dialect).document();
  } catch (error) {
    if (error === GIVE_UP) return undefined;
    throw error;
  }
}

class QuickReader {
  readonly #text: string;
  readonly #dialect: Dialect;
  /** The next character to read, and the end of its line. */
  #at = 0;
  #lineEnd = -1;
  #line = -1;
  /** The column at which the node on this line starts; -1 after the last line. */
  #indent = 0;

  constructor(text: string, dialect: Dialect) {
    this.#text = text;
    this.#dialect = dialect;
  }

  document(): { value: unknown; linesBefore: number } {
    this.#nextLine();
    if (this.#text.startsWith('---')) {
      this.#at = '---'.length;
      this.#endLine();
    }
    if (this.#indent < 0) throw GIVE_UP;
    const linesBefore = this.#line;
    const value = this.#block(0);
    if (this.#indent >= 0) throw GIVE_UP;
    return { value, linesBefore };
  }

  /** Moves to the next line that is neither blank nor a comment. */
  #nextLine(): void {
    while (this.#lineEnd < this.#text.length) {
      const start = this.#startLine();
      this.#indent = this.#at - start;
      if (this.#at < this.#lineEnd && this.#text[this.#at] !== '#') return;
    }
    this.#indent = -1;
  }

  #startLine(): number {
    const start = this.#lineEnd + 1;
    const lineBreak = this.#text.indexOf('\n', start);
    this.#lineEnd = lineBreak < 0 ? this.#text.length : lineBreak;
    this.#line++;
    this.#at = start;
    this.#skipSpaces();
    return start;
  }

  #skipSpaces(): void {
    while (this.#text.charCodeAt(this.#at) === SPACE) this.#at++;
  }

  #isLineDone(): boolean {
    this.#skipSpaces();
    return this.#at >= this.#lineEnd || (this.#text[this.#at] === '#' && this.#text[this.#at - 1] === ' ');
  }

  #endLine(): void {
    if (!this.#isLineDone()) throw GIVE_UP;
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
    if (!this.#sees(token)) throw GIVE_UP;
    const taken = this.#text.slice(this.#at, token.lastIndex);
    this.#at = token.lastIndex;
    return taken;
  }

  #block(depth: number): unknown {
    if (depth > DEEPEST) throw GIVE_UP;
    const indent = this.#indent;
    const block = this.#isAtDash() ? this.#list(indent, depth + 1) : this.#map(indent, depth + 1);
    if (this.#indent > indent) throw GIVE_UP;
    return block;
  }

  #list(indent: number, depth: number): unknown[] {
    const items: unknown[] = [];
    while (this.#indent === indent && this.#isAtDash()) {
      const dash = this.#at++;
      if (this.#isLineDone()) {
        this.#nextLine();
        items.push(this.#indent > indent ? this.#block(depth) : null);
      } else if (this.#sees(KEY)) {
        this.#indent += this.#at - dash;
        items.push(this.#block(depth));
      } else {
        items.push(this.#inlineValue(indent, depth));
      }
    }
    return items;
  }

  #map(indent: number, depth: number): DataMap {
    const map: DataMap = {};
    while (this.#indent === indent) {
      const key = this.#key(this.#take(KEY).slice(0, -1), map);
      if (this.#isLineDone()) {
        this.#nextLine();
        const hasBlock = this.#indent > indent || (this.#indent === indent && this.#isAtDash());
        map[key] = hasBlock ? this.#block(depth) : null;
      } else {
        map[key] = this.#inlineValue(indent, depth);
      }
    }
    return map;
  }

  /** Gives up on a repeated key, and on one that every object has, such as `__proto__`. */
  #key(written: string, map: DataMap): string {
    const key = this.#scalar(written);
    if (typeof key !== 'string' || key === '<<' || key in map) throw GIVE_UP;
    return key;
  }

  #inlineValue(indent: number, depth: number): unknown {
    const first = this.#text[this.#at];
    if (first === '|') return this.#literal(indent);
    if (first === '"' && this.#sees(WRAPPED)) return this.#wrapped(indent);
    const isDelimited = first === '"' || first === "'" || first === '[' || first === '{';
    const value = isDelimited ? this.#flow(depth) : this.#plainToLineEnd();
    this.#endLine();
    return value;
  }

  #wrapped(parentIndent: number): string {
    const written = this.#take(WRAPPED);
    const end = this.#at;
    while (this.#lineEnd < end) {
      const start = this.#startLine();
      if (this.#at - start <= parentIndent) throw GIVE_UP;
    }
    this.#at = end;
    this.#endLine();
    return written.slice(1, -1).replace(/(?<! ) *\n +/g, ' ');
  }

  #plainToLineEnd(): unknown {
    const rest = this.#text.slice(this.#at, this.#lineEnd);
    const comment = rest.indexOf(' #');
    const text = (comment < 0 ? rest : rest.slice(0, comment)).trimEnd();
    if (!PLAIN_START.test(text) || text.includes(': ') || text.endsWith(':')) throw GIVE_UP;
    this.#at = this.#lineEnd;
    return this.#scalar(text);
  }

  #scalar(written: string): unknown {
    if (written[0] === "'") return written.slice(1, -1).replaceAll("''", "'");
    if (written[0] === '"') return written.includes('\\') ? JSON.parse(written) : written.slice(1, -1);
    if (!MAY_NOT_BE_TEXT.test(written)) return written;
    if (SMALL_INTEGER.test(written)) return Number(written);
    if (written === 'true' || written === 'false') return written === 'true';
    if (written === '-') throw GIVE_UP;
    return (load(`- ${written}`, { schema: SCHEMAS[this.#dialect] }) as unknown[])[0];
  }

  #flow(depth: number): unknown {
    if (depth > DEEPEST) throw GIVE_UP;
    this.#skipSpaces();
    if (this.#text[this.#at] === '[') {
      const items: unknown[] = [];
      this.#entries(']', () => items.push(this.#flow(depth + 1)));
      return items;
    }
    if (this.#text[this.#at] !== '{') return this.#scalar(this.#flowScalar());
    const map: DataMap = {};
    this.#entries('}', () => {
      const key = this.#key(this.#flowScalar(), map);
      if (!this.#text.startsWith(': ', this.#at++)) throw GIVE_UP;
      map[key] = this.#flow(depth + 1);
    });
    return map;
  }

  #flowScalar(): string {
    this.#skipSpaces();
    return this.#take(this.#sees(PLAIN_IN_FLOW) ? PLAIN_IN_FLOW : QUOTED);
  }

  #entries(closer: string, readEntry: () => void): void {
    this.#at++;
    this.#skipSpaces();
    while (this.#text[this.#at] !== closer) {
      readEntry();
      this.#skipSpaces();
      if (this.#text[this.#at] === ',') this.#at++;
      else if (this.#text[this.#at] !== closer) throw GIVE_UP;
    }
    this.#at++;
  }

  /** `|` or `|-`, where the first line sets the indent and no line is only spaces. */
  #literal(parentIndent: number): string {
    const header = this.#text.slice(this.#at, this.#lineEnd);
    if ((header !== '|' && header !== '|-') || !this.#text.endsWith('\n')) throw GIVE_UP;
    const lines: string[] = [];
    let indent = 0;
    for (let previousEnd = this.#lineEnd; previousEnd < this.#text.length; previousEnd = this.#lineEnd) {
      const start = this.#startLine();
      const isEmpty = start === this.#lineEnd;
      indent ||= this.#at - start;
      if (indent <= parentIndent || (!isEmpty && this.#at === this.#lineEnd)) throw GIVE_UP;
      if (!isEmpty && this.#at - start < indent) {
        this.#lineEnd = previousEnd;
        break;
      }
      lines.push(this.#text.slice(Math.min(start + indent, this.#lineEnd), this.#lineEnd));
    }
    this.#nextLine();
    while (lines.at(-1) === '') lines.pop();
    return lines.join('\n') + (header === '|' ? '\n' : '');
  }
}
