import type { Origin } from '../../../core/objects/origin.js';
import type { Line } from '../line.js';

export interface Row {
  /** Absent from a heading or a note, which the cursor passes over. */
  readonly key?: string;
  /** The object that Enter opens. */
  readonly id?: string;
  /** Where the field or fault that the row shows was written. */
  locate?(): Origin | undefined;
  draw(width: number): Line[];
}

/** What a pane shows. Rows are made when asked for, so that a long list costs no more than a short one. */
export interface View {
  readonly title: string;
  /** Stands in the lower border. */
  readonly note?: string;
  /** Shown when there are no rows. */
  readonly empty?: string;
  /** Text scrolls, and has no cursor. */
  readonly isText?: boolean;
  /** Set where all rows have one height, which saves drawing them in order to scroll. */
  readonly rowHeight?: number;
  readonly length: number;
  row(index: number): Row | undefined;
  indexOf(key: string): number;
}

type Rows = Pick<View, 'length' | 'row' | 'indexOf'>;

export function rowsOf<T>(
  items: readonly T[],
  keyOf: (item: T) => string | undefined,
  rowOf: (item: T) => Row,
): Rows {
  return {
    length: items.length,
    row(index) {
      const item = items[index];
      return item === undefined ? undefined : { ...rowOf(item), key: keyOf(item) };
    },
    indexOf: (key) => items.findIndex((item) => keyOf(item) === key),
  };
}

export function fixedRows(rows: readonly Row[]): Rows {
  return rowsOf(
    rows,
    ({ key }) => key,
    (row) => row,
  );
}

export function staticRow(...lines: Line[]): Row {
  return { draw: () => lines };
}

export function textView(title: string, lines: readonly Line[]): View {
  return { title, isText: true, ...rowsOf(lines, () => undefined, staticRow) };
}
