import truncate from 'cli-truncate';
import stringWidth from 'string-width';
import { printable, printableLines } from '../text.js';
import { type Theme, theme } from '../theme.js';

/** Raw text. Only `paint` puts it on the screen, so nothing can get there unescaped. */
export interface Span {
  text: string;
  tone?: keyof Theme;
  /** Where this span loses characters when its line is too long. */
  cut?: 'start' | 'middle' | 'end';
}

export type Line = readonly Span[];

/** Takes the room that a line leaves, so that what follows stands at the right edge. */
export const GAP: Span = { text: ' ' };

/** A span that is cut keeps enough characters to be told from its neighbours. */
const SHORTEST_CUT = 8;

export function faint(text: string, cut?: Span['cut']): Span {
  return { text, tone: 'faint', cut };
}

export function widthOf(line: Line): number {
  return line.reduce((sum, { text }) => sum + stringWidth(printable(text)), 0);
}

/** The line, made printable and cut to at most `width` columns. With a `GAP`, it is widened to exactly that. */
export function fit(line: Line, width: number): Line {
  const measured = line.map((span) => {
    const text = printable(span.text);
    return { span, text, columns: stringWidth(text) };
  });
  let excess = measured.reduce((sum, { columns }) => sum + columns, 0) - width;
  let room = width;
  return measured.map(({ span, text, columns }): Span => {
    let allowed = columns;
    if (span.cut && excess > 0) allowed = Math.max(Math.min(columns, SHORTEST_CUT), columns - excess);
    if (span === GAP && excess < 0) allowed -= excess;
    allowed = Math.max(0, Math.min(allowed, room));
    let shown = span === GAP ? ' '.repeat(allowed) : text;
    if (allowed < columns) shown = truncate(text, allowed, { position: span.cut ?? 'end' });
    // A cut can fall inside a wide character, and then takes one column more.
    const used = allowed < columns ? stringWidth(shown) : allowed;
    excess -= columns - used;
    room -= used;
    return { text: shown, tone: span.tone };
  });
}

export function paint(line: Line, width: number): string {
  return fit(line, width)
    .map(({ text, tone }) => (tone ? theme[tone](text) : text))
    .join('');
}

/** A bar in one colour, of the whole width. */
export function paintSelected(line: Line, width: number): string {
  const text = fit(line, width)
    .map((span) => span.text)
    .join('');
  return theme.name.inverse(text + ' '.repeat(Math.max(0, width - stringWidth(text))));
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
