import { CUE_LIMITS, limitError } from '../limits.js';
import type { Atom } from '../values/atoms.js';
import { NUMBER, numberValue } from './numbers.js';
import { originOf, type Position, type Source, syntaxError } from './source.js';
import { scanString } from './strings.js';

export interface Token extends Position {
  type: 'name' | 'symbol' | 'literal' | 'interpolation' | 'attribute' | 'end';
  /** The text of a name or symbol, or the quote of an interpolation. */
  text: string;
  value?: Atom;
  /** The fixed pieces of an interpolation, and the tokens of each expression between them. */
  parts?: (string | Uint8Array | Token[])[];
  /** The comment lines directly above. */
  comments?: string[];
}

const NAME = /(?:_?#)?[\p{L}_$][\p{L}\p{Nd}_$]*|_?#/uy;
const SYMBOL = /_\|_|\.\.\.|&&|\|\||[=!<>]=|[=!]~|[-+*/&|<>=!?:,.()[\]{}]/y;
const STRING_START = /#*["']/y;
const ATTRIBUTE_START = /@[\w$]+\(/y;
const ATTRIBUTE_PIECE = /"(?:[^"\\\n]|\\.)*"|[^"]/y;
/** After these, as after a name or a literal, a line break is a comma. */
const CLOSING_SYMBOLS = new Set([')', ']', '}', '...', '_|_', '?']);

export function tokenize(source: Source): Token[] {
  if (source.text.length > CUE_LIMITS.sourceLength) {
    throw limitError(`text is longer than ${CUE_LIMITS.sourceLength} characters`, { file: source.file });
  }
  return new Lexer(source, 0, 0).run();
}

class Lexer {
  private readonly tokens: Token[] = [];
  private comments: string[] | undefined;
  private lineIsBlank = true;
  private openParentheses = 0;

  /** `nesting` counts the interpolations around this text. Within one, an unmatched `)` is the end. */
  constructor(
    private readonly source: Source,
    private index: number,
    private readonly nesting: number,
  ) {}

  run(): Token[] {
    const { text } = this.source;
    while (this.index < text.length) {
      const character = text[this.index];
      if (character === ' ' || character === '\t' || character === '\r') this.index++;
      else if (character === '\n') this.lineBreak();
      else if (character === '/' && text[this.index + 1] === '/') this.comment();
      else if (character === ')' && this.nesting > 0 && this.openParentheses === 0) break;
      else this.token();
    }
    this.push('end', '', this.index);
    return this.tokens;
  }

  private lineBreak(): void {
    const last = this.tokens.at(-1);
    if (last && (last.type !== 'symbol' || CLOSING_SYMBOLS.has(last.text))) {
      this.tokens.push({ type: 'symbol', text: '\n', source: this.source, index: this.index });
    }
    if (this.lineIsBlank) this.comments = undefined;
    this.lineIsBlank = true;
    this.index++;
  }

  private comment(): void {
    const { text } = this.source;
    const lineEnd = text.indexOf('\n', this.index);
    const end = lineEnd < 0 ? text.length : lineEnd;
    if (this.lineIsBlank) {
      this.comments ??= [];
      this.comments.push(text.slice(this.index + 2, end).trim());
    }
    this.lineIsBlank = false;
    this.index = end;
  }

  private token(): void {
    const start = this.index;
    if (this.sees(STRING_START)) {
      this.string();
    } else if (this.sees(NUMBER)) {
      const digits = this.take(NUMBER);
      this.push('literal', digits, start).value = numberValue(digits, this.here(start));
    } else if (this.sees(SYMBOL)) {
      const symbol = this.take(SYMBOL);
      if (symbol === '(') this.openParentheses++;
      if (symbol === ')') this.openParentheses--;
      // As in JSON, a line may start with a comma or a colon. The line break before it is then no comma.
      if ((symbol === ',' || symbol === ':') && this.tokens.at(-1)?.text === '\n') this.tokens.pop();
      this.push('symbol', symbol, start);
    } else if (this.sees(NAME)) {
      this.push('name', this.take(NAME), start);
    } else if (this.sees(ATTRIBUTE_START)) {
      this.attribute();
    } else {
      const [character] = this.source.text.slice(start, start + 2);
      throw syntaxError(`Unexpected character ${JSON.stringify(character)}.`, this.here(start));
    }
  }

  private string(): void {
    const start = this.here(this.index);
    if (this.nesting > CUE_LIMITS.nesting) throw limitError('text is nested too deeply', originOf(start));
    const { parts, quote, end } = scanString(start, (index) => {
      const inner = new Lexer(this.source, index, this.nesting + 1);
      return { tokens: inner.run(), end: inner.index };
    });
    this.index = end;
    const [only] = parts;
    if (parts.length === 1 && !Array.isArray(only)) this.push('literal', quote, start.index).value = only;
    else this.push('interpolation', quote, start.index).parts = parts;
  }

  private attribute(): void {
    const start = this.index;
    const name = this.take(ATTRIBUTE_START);
    let written = name;
    for (let depth = 1; depth > 0; ) {
      if (!this.sees(ATTRIBUTE_PIECE)) throw syntaxError('This attribute is never closed.', this.here(start));
      const piece = this.take(ATTRIBUTE_PIECE);
      written += piece;
      if (piece === '(') depth++;
      if (piece === ')') depth--;
    }
    this.push('attribute', name.slice(0, -1), start).value = written;
  }

  private sees(pattern: RegExp): boolean {
    pattern.lastIndex = this.index;
    return pattern.test(this.source.text);
  }

  /** Consumes what `sees` has just matched. */
  private take(pattern: RegExp): string {
    const text = this.source.text.slice(this.index, pattern.lastIndex);
    this.index = pattern.lastIndex;
    return text;
  }

  private here(index: number): Position {
    return { source: this.source, index };
  }

  private push(type: Token['type'], text: string, index: number): Token {
    const token: Token = { type, text, source: this.source, index, comments: this.comments };
    this.tokens.push(token);
    this.comments = undefined;
    this.lineIsBlank = false;
    return token;
  }
}
