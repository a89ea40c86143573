import { count } from '../../text.js';
import { faint, GAP, widthOf } from '../line.js';
import type { Catalog } from '../model/catalog.js';
import { isNarrow, labelOf, placeOf } from './labels.js';
import { type Row, rowsOf, type View } from './view.js';

export function searchView(catalog: Catalog, query: string): View {
  const { searchIndex } = catalog;
  const matches = searchIndex.indexesOf(query);
  const idAt = (index: number): string => searchIndex.at(index)?.id ?? '';
  return {
    title: 'Search',
    note: count(matches.length, 'match', 'matches'),
    empty: 'Nothing matches.',
    rowHeight: 1,
    ...rowsOf(matches, idAt, (index) => matchRow(catalog, idAt(index))),
  };
}

function matchRow(catalog: Catalog, id: string): Row {
  return {
    id,
    draw(width) {
      const place = placeOf(id);
      const label = labelOf(catalog, id, { place, isShort: isNarrow(width) });
      const placed = [...label, GAP, faint(place)];
      // The detail pane names the namespace too.
      return [widthOf(placed) > width ? label : placed];
    },
  };
}
