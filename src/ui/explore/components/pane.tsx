import type { ReactElement } from 'react';
import { theme } from '../../theme.js';
import { atMost, faint, type Line, paint, type Span, widthOf } from '../line.js';
import { rowsInSight } from '../state/cursor.js';
import { FRAME } from '../state/layout.js';
import type { Cursor, Size } from '../state/state.js';
import type { View } from '../views/view.js';
import { Lines } from './lines.js';

interface PaneProps {
  view: View;
  room: Size;
  cursor?: Cursor;
  isFocused?: boolean;
}

export function Pane({ view, room, cursor, isFocused = false }: PaneProps): ReactElement {
  const width = room.columns + FRAME.columns;
  const tone = isFocused ? 'name' : 'faint';
  const top = cursor?.top ?? 0;
  const rows = rowsInSight(view, top, room);
  const body = rows.flatMap(({ index, lines }) => {
    const isChosen = index === cursor?.index && !view.isText;
    return lines.map((line, part) => {
      const mark = { text: isChosen && part === 0 ? '›' : ' ' };
      return paint([mark, ...line], room.columns + 1, { isSelected: isChosen && isFocused });
    });
  });
  if (body.length === 0) body.push(paint([faint(` ${view.empty ?? ''}`)], room.columns + 1));

  const hasMore = top + rows.length < view.length || body.length > room.rows;
  const arrows = `${top > 0 ? '↑' : ''}${hasMore ? '↓' : ''}`;
  const side = theme[tone]('│');
  const blank = ' '.repeat(room.columns + 1);
  const lines = [
    border('╭╮', { text: view.title, tone: 'strong', cut: 'middle' }, { width, tone }),
    ...Array.from({ length: room.rows }, (_, row) => `${side}${body[row] ?? blank} ${side}`),
    border('╰╯', faint([view.note, arrows].filter(Boolean).join(' '), 'start'), { width, tone }),
  ];
  return <Lines lines={lines} width={width} />;
}

/** `╭─ caption ───╮` */
function border(
  corners: string,
  caption: Span,
  { width, tone }: { width: number; tone: Span['tone'] },
): string {
  const space = { text: ' ' };
  const start: Line = [
    { text: `${corners[0]}─`, tone },
    ...(caption.text === '' ? [] : [space, ...atMost([caption], width - 6), space]),
  ];
  return paint([...start, { text: `${'─'.repeat(width - widthOf(start) - 1)}${corners[1]}`, tone }], width);
}
