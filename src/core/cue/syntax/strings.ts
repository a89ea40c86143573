import type { Token } from './lexer.js';
import { type Position, syntaxError } from './source.js';

type ScanExpression = (index: number) => { tokens: Token[]; end: number };

/** Text as written, the result of an escape, or an interpolated expression. */
type Piece = { raw: string } | { escaped: string | Uint8Array } | { tokens: Token[] };

const OPENING = /(#*)("""|'''|"|')/y;
const NUMERIC_ESCAPE = /u[\da-fA-F]{4}|U[\da-fA-F]{8}|x[\da-fA-F]{2}|[0-3][0-7]{2}/y;
const ESCAPES = new Map(
  Object.entries({ a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v', '/': '/', '\\': '\\' }),
);

/** Reads a string or bytes literal in any of its forms: plain, multi-line or raw. */
export function scanString(start: Position, scanExpression: ScanExpression) {
  const { text } = start.source;
  OPENING.lastIndex = start.index;
  const [opening = '', hashes = '', quote = ''] = OPENING.exec(text) ?? [];
  const closing = quote + hashes;
  const backslash = `\\${hashes}`;
  const isMultiline = quote.length === 3;
  const pieces: Piece[] = [];
  let index = start.index + opening.length;
  let rawStart = index;
  while (!text.startsWith(closing, index)) {
    if (index >= text.length || (text[index] === '\n' && !isMultiline)) {
      throw syntaxError('This string is never closed.', start);
    }
    if (!text.startsWith(backslash, index)) {
      index++;
      continue;
    }
    pieces.push({ raw: text.slice(rawStart, index) });
    const { piece, end } = scanEscape({ ...start, index: index + backslash.length }, quote, scanExpression);
    pieces.push(piece);
    index = end;
    rawStart = end;
  }
  pieces.push({ raw: text.slice(rawStart, index) });
  if (isMultiline) removeIndentation(pieces, start);
  const parts = joinPieces(pieces, quote.startsWith("'"));
  if (parts.some((part) => typeof part === 'string' && /\p{Surrogate}/u.test(part))) {
    throw syntaxError('This string has half of a surrogate pair, which is not valid UTF-8.', start);
  }
  return { parts, quote, end: index + closing.length };
}

/** Marks the line break after a backslash, which joins two lines. */
const JOIN: Piece = { escaped: '' };

function scanEscape(
  at: Position,
  quote: string,
  scanExpression: ScanExpression,
): { piece: Piece; end: number } {
  const { text } = at.source;
  const letter = text[at.index] ?? '';
  if (letter === '(') {
    const { tokens, end } = scanExpression(at.index + 1);
    return { piece: { tokens }, end: end + 1 };
  }
  if (letter === '\n' && quote.length === 3) return { piece: JOIN, end: at.index };
  const simple = letter === quote[0] ? letter : ESCAPES.get(letter);
  if (simple) return { piece: { escaped: simple }, end: at.index + 1 };

  NUMERIC_ESCAPE.lastIndex = at.index;
  const [code] = NUMERIC_ESCAPE.exec(text) ?? [];
  const escaped = code && numericEscape(code, quote.startsWith("'"));
  if (!code || !escaped) throw syntaxError(`Unknown escape \\${letter}.`, at, 'Write \\\\ for a backslash.');
  return { piece: { escaped }, end: at.index + code.length };
}

function numericEscape(code: string, isBytes: boolean): string | Uint8Array | undefined {
  if (/^u/i.test(code)) {
    const point = Number.parseInt(code.slice(1), 16);
    return point <= 0x10ffff ? String.fromCodePoint(point) : undefined;
  }
  if (!isBytes) return undefined;
  return Uint8Array.of(code.startsWith('x') ? Number.parseInt(code.slice(1), 16) : Number.parseInt(code, 8));
}

/**
 * The white space before the closing quotes is taken off every line, as are the first and last line breaks.
 * Older CUE let the quotes follow text, and definitions in KubeVela's catalog still rely on that.
 */
function removeIndentation(pieces: Piece[], at: Position): void {
  const written = pieces.filter((piece) => 'raw' in piece);
  for (const piece of written) piece.raw = piece.raw.replaceAll('\r', '');
  const first = written[0];
  const last = written.at(-1);
  if (!last || !first?.raw.startsWith('\n'))
    throw syntaxError('A line break must follow the opening quotes.', at);
  const indent = /\n([ \t]*)$/.exec(last.raw)?.[1] ?? '';

  for (const piece of written) {
    const lines = piece.raw.split('\n').map((line, number, all) => {
      const isEmptyLine = line === '' && number < all.length - 1;
      if (number === 0 || isEmptyLine) return line;
      if (line.startsWith(indent)) return line.slice(indent.length);
      throw syntaxError('Every line of this string must be indented as far as its closing quotes.', at);
    });
    piece.raw = lines.join('\n');
  }
  last.raw = last.raw.replace(/\n$/, '');
  pieces.forEach((piece, number) => {
    if ('raw' in piece && (number === 0 || pieces[number - 1] === JOIN)) piece.raw = piece.raw.slice(1);
  });
}

function joinPieces(pieces: Piece[], isBytes: boolean): (string | Uint8Array | Token[])[] {
  const parts: (string | Uint8Array | Token[])[] = [];
  let run: (string | Uint8Array)[] = [];
  const endRun = (): void => {
    parts.push(isBytes ? Buffer.concat(run.map((text) => Buffer.from(text))) : run.join(''));
    run = [];
  };
  for (const piece of pieces) {
    if ('tokens' in piece) {
      endRun();
      parts.push(piece.tokens);
    } else {
      run.push('raw' in piece ? piece.raw : piece.escaped);
    }
  }
  endRun();
  return parts;
}
