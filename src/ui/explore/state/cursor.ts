import type { Line } from '../line.js';
import type { Row, View } from '../views/view.js';
import type { Cursor, Size } from './state.js';

export type Motion = 'up' | 'down' | 'page-up' | 'page-down' | 'first' | 'last';

/** The cursor on a row that exists and can be chosen, scrolled into sight. */
export function settle(view: View, cursor: Cursor, room: Size): Cursor {
  if (view.isText) {
    const top = clamp(cursor.index, view.length - room.rows);
    return { index: top, top };
  }
  const index = nearestSelectable(view, indexOf(view, cursor), 1);
  if (index === undefined) return { index: -1, top: 0 };
  const top = Math.min(cursor.top, headingAbove(view, index), firstThatFits(view, view.length - 1, room));
  return { key: view.row(index)?.key, index, top: Math.max(top, firstThatFits(view, index, room)) };
}

export function move(view: View, from: Cursor, motion: Motion, room: Size): Cursor {
  const cursor = settle(view, from, room);
  const page = Math.max(1, rowsInSight(view, cursor.top, room).length - 1);
  const steps = { up: -1, down: 1, 'page-up': -page, 'page-down': page, first: -Infinity, last: Infinity };
  const step = steps[motion];
  const target = clamp(cursor.index + step, view.length - 1);
  const index = view.isText ? target : (nearestSelectable(view, target, Math.sign(step)) ?? 0);
  const top = motion.startsWith('page') ? clamp(cursor.top + step, view.length - 1) : cursor.top;
  return settle(view, { index, top }, room);
}

/** Only these rows are ever drawn. The last may not fit whole. */
export function rowsInSight(view: View, top: number, room: Size): { index: number; lines: Line[] }[] {
  const rows = [];
  for (let index = top, used = 0; index < view.length && used < room.rows; index++) {
    const lines = view.row(index)?.draw(room.columns) ?? [];
    rows.push({ index, lines });
    used += lines.length;
  }
  return rows;
}

function indexOf(view: View, { key, index }: Cursor): number {
  const found = key === undefined || view.row(index)?.key === key ? index : view.indexOf(key);
  return clamp(found < 0 ? index : found, view.length - 1);
}

/** The nearest row that the cursor can rest on, looking first in the direction of travel. */
function nearestSelectable(view: View, start: number, direction: number): number | undefined {
  for (const step of [direction, -direction]) {
    for (let index = start; view.row(index); index += step) if (!isStatic(view.row(index))) return index;
  }
  return undefined;
}

function headingAbove(view: View, index: number): number {
  let first = index;
  while (isStatic(view.row(first - 1))) first--;
  return first;
}

function isStatic(row: Row | undefined): boolean {
  return row !== undefined && row.key === undefined;
}

/** The earliest row from which the pane still reaches the end of row `last`. */
function firstThatFits(view: View, last: number, room: Size): number {
  const heightOf = (index: number): number =>
    view.rowHeight ?? view.row(index)?.draw(room.columns).length ?? 0;
  let used = heightOf(last);
  for (let first = last; first > 0; first--) {
    used += heightOf(first - 1);
    if (used > room.rows) return first;
  }
  return 0;
}

function clamp(value: number, most: number): number {
  return Math.max(0, Math.min(value, most));
}
