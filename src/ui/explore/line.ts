import truncate from 'cli-truncate';
import stringWidth from 'string-width';
import { printable, printableLines } from '../text.js';
import { type Theme, theme } from '../theme.js';

export type Tone = keyof Theme;

/** Raw text. Only `paint` puts it on the screen, so nothing can get there unescaped. */
export interface Span {
  text: string;
  tone?: Tone;
  /** Where this span loses characters when its line is too long. */
  cut?: 'start' | 'middle' | 'end';
}

export type Line = readonly Span[];

/** Takes the room that a line leaves, so that what follows stands at the right edge. */
export const GAP: Span = { text: ' ' };

/** A span that is cut keeps enough to be told from its neighbours. */
const SHORTEST_CUT = 8;

export function faint(text: string, cut?: Span['cut']): Span {
  return { text, tone: 'faint', cut };
}

export function widthOf(line: Line): number {
  return line.reduce((sum, { text }) => sum + stringWidth(printable(text)), 0);
}

/** The line, made printable and cut or padded to exactly `width` columns. */
function fit(line: Line, width: number): Line {
  let excess = widthOf(line) - width;
  let room = width;
  const fitted = line.map((span): Span => {
    let text = printable(span.text);
    const natural = stringWidth(text);
    if (span.cut && excess > 0 && natural > SHORTEST_CUT) {
      text = truncate(text, Math.max(SHORTEST_CUT, natural - excess), { position: span.cut });
      excess -= natural - stringWidth(text);
    }
    if (span === GAP && excess < 0) text += ' '.repeat(-excess);
    if (stringWidth(text) > room) text = truncate(text, room);
    room -= stringWidth(text);
    return { text, tone: span.tone };
  });
  return [...fitted, { text: ' '.repeat(Math.max(0, room)) }];
}

/** As `fit`, but never padded. */
export function atMost(line: Line, width: number): Line {
  return widthOf(line) > width ? fit(line, Math.max(0, width)) : line;
}

export function paint(line: Line, width: number, { isSelected = false } = {}): string {
  const spans = fit(line, width);
  if (isSelected) return theme.name.inverse(spans.map(({ text }) => text).join(''));
  return spans.map(({ text, tone }) => (tone ? theme[tone](text) : text)).join('');
}

/** Printable lines of at most `width` columns, broken between words where there are any. */
export function wrap(text: string, width: number): string[] {
  return printableLines(text)
    .split('\n')
    .flatMap((line) => (stringWidth(line) <= width ? line : wrapLine(line, width)));
}

function wrapLine(text: string, width: number): string[] {
  const lines: string[] = [];
  let line = '';
  let used = 0;
  for (const character of text) {
    const columns = character < '\u007F' ? 1 : stringWidth(character);
    if (used + columns > width) {
      const lastSpace = line.lastIndexOf(' ');
      const end = character !== ' ' && lastSpace > line.length / 3 ? lastSpace + 1 : line.length;
      lines.push(line.slice(0, end).trimEnd());
      line = line.slice(end);
      used = stringWidth(line);
      if (character === ' ') continue;
    }
    line += character;
    used += columns;
  }
  return [...lines, line];
}

/** Wrapped text that hangs from a sign, such as `✗ `. */
export function paragraph(sign: Span, { text, tone }: Span, width: number): Line[] {
  const indent = { text: ' '.repeat(widthOf([sign])) };
  return wrap(text, width - indent.text.length).map((part, index) => [
    index === 0 ? sign : indent,
    { text: part, tone },
  ]);
}
