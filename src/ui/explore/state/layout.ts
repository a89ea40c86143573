import type { Line } from '../line.js';
import { bannerOf } from '../views/notices.js';
import type { Screen, Size, State } from './state.js';

export const SMALLEST: Size = { columns: 40, rows: 12 };

/** The header, and the two lines of the footer. */
const BAR_ROWS = 3;
/** Two borders, the cursor's mark and a margin. */
export const FRAME: Size = { columns: 4, rows: 2 };

const LIST_SHARE = 0.45;
const WIDEST_LIST = 72;
const NARROWEST_SPLIT = 70;

export interface Layout {
  banner: Line[];
  /** The room inside each pane. A pane that is not shown has none. */
  list?: Size;
  detail?: Size;
  /** The room of the pane that has the keyboard focus. */
  focused: Size;
}

export function layoutOf({ size, status, page }: State): Layout {
  const columns = Math.max(size.columns, SMALLEST.columns);
  const banner = bannerOf(status, columns);
  const rows = Math.max(size.rows, SMALLEST.rows) - BAR_ROWS - banner.length - FRAME.rows;
  const inside = (width: number): Size => ({ columns: width - FRAME.columns, rows });
  const isInDetail = page.screen.name === 'object';
  if (columns < NARROWEST_SPLIT || !hasDetail(page.screen)) {
    const focused = inside(columns);
    return isInDetail ? { banner, detail: focused, focused } : { banner, list: focused, focused };
  }
  const listWidth = Math.min(WIDEST_LIST, Math.round(columns * LIST_SHARE));
  const [list, detail] = [inside(listWidth), inside(columns - listWidth)];
  return { banner, list, detail, focused: isInDetail ? detail : list };
}

function hasDetail({ name }: Screen): boolean {
  return name === 'tree' || name === 'object' || name === 'search';
}
