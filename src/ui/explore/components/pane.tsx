import { Box, Text } from 'ink';
import type { ReactElement } from 'react';
import { theme } from '../../theme.js';
import { faint, paint, paintSelected, type Span } from '../line.js';
import { rowsInSight } from '../state/cursor.js';
import { FRAME } from '../state/layout.js';
import type { Cursor, Size } from '../state/state.js';
import type { View } from '../views/view.js';
import { Lines } from './lines.js';

/** The corners, and a dash and a space at each end. */
const CAPTION_MARGINS = 6;

interface PaneProps {
  view: View;
  room: Size;
  cursor?: Cursor;
  isFocused?: boolean;
}

export function Pane({ view, room, cursor, isFocused = false }: PaneProps): ReactElement {
  const top = cursor?.top ?? 0;
  const rows = rowsInSight(view, top, room);
  const body = rows.flatMap(({ index, lines }) => {
    const isChosen = index === cursor?.index && !view.isText;
    const painter = isChosen && isFocused ? paintSelected : paint;
    return lines.map((line, part) =>
      painter([{ text: isChosen && part === 0 ? '›' : ' ' }, ...line], room.columns + 1),
    );
  });
  if (body.length === 0) body.push(paint([faint(` ${view.empty ?? ''}`)], room.columns));
  const hasMore = top + rows.length < view.length || body.length > room.rows;
  const note = [view.note, top > 0 && '↑', hasMore && '↓'].filter(Boolean).join(' ');

  const width = room.columns + FRAME.columns;
  const colour = isFocused ? 'cyan' : 'gray';
  return (
    <Box
      width={width}
      height={room.rows + FRAME.rows}
      borderStyle="round"
      borderColor={theme.name.level > 0 ? colour : undefined}
    >
      <Caption span={{ text: view.title, tone: 'strong', cut: 'middle' }} row={-1} width={width} />
      <Lines lines={body.slice(0, room.rows)} />
      {note !== '' && <Caption span={faint(note, 'start')} row={room.rows} width={width} />}
    </Box>
  );
}

/** Text set into a border. */
function Caption({ span, row, width }: { span: Span; row: number; width: number }): ReactElement {
  return (
    <Box position="absolute" marginTop={row} marginLeft={1}>
      <Text>{span.text && ` ${paint([span], width - CAPTION_MARGINS)} `}</Text>
    </Box>
  );
}
