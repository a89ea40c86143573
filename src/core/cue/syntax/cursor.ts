import type { UserError } from '../../objects/errors.js';
import { CUE_LIMITS, limitError } from '../limits.js';
import type { Token } from './lexer.js';
import { originOf, syntaxError } from './source.js';

/** The parser's place among the tokens. */
export class Cursor {
  private index = 0;

  constructor(
    private readonly tokens: readonly Token[],
    public nesting = 0,
  ) {}

  /** Past the last token, the end repeats. */
  peek(ahead = 0): Token {
    return this.tokens[Math.min(this.index + ahead, this.tokens.length - 1)] as Token;
  }

  next(): Token {
    const token = this.peek();
    this.index++;
    return token;
  }

  /** Whether the token is this symbol or word. */
  sees(text: string, ahead = 0): boolean {
    const token = this.peek(ahead);
    return token.text === text && (token.type === 'symbol' || token.type === 'name');
  }

  accept(text: string): boolean {
    const found = this.sees(text);
    if (found) this.index++;
    return found;
  }

  acceptComma(): boolean {
    return this.accept(',') || this.accept('\n');
  }

  expect(text: string): Token {
    if (!this.sees(text)) throw this.unexpected(`"${text}"`);
    return this.next();
  }

  expectName(): string {
    if (this.peek().type !== 'name') throw this.unexpected('a name');
    return this.next().text;
  }

  expectEnd(): void {
    this.accept('\n');
    if (this.peek().type !== 'end') throw this.unexpected('the end of the expression');
  }

  /** Counts one more level of the tree. The caller restores `nesting` when it is done. */
  descend(): void {
    if (++this.nesting > CUE_LIMITS.nesting) {
      throw limitError(`text is nested more than ${CUE_LIMITS.nesting} deep`, originOf(this.peek()));
    }
  }

  unexpected(expected: string): UserError {
    return syntaxError(`Expected ${expected}, but found ${describeToken(this.peek())}.`, this.peek());
  }
}

function describeToken({ type, text }: Token): string {
  if (type === 'end') return 'the end of the text';
  if (text === '\n') return 'the end of the line';
  return /^["']/.test(text) ? 'a string' : `"${text}"`;
}
