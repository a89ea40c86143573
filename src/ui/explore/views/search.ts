import { count } from '../../text.js';
import { faint, GAP, widthOf } from '../line.js';
import type { Catalog } from '../model/catalog.js';
import { isNarrow, labelOf, placeOf } from './labels.js';
import { rowsOf, type View } from './view.js';

export function searchView(catalog: Catalog, query: string): View {
  const matches = catalog.searchIndex.search(query);
  return {
    title: 'Search',
    note: count(matches.length, 'match', 'matches'),
    empty: 'Nothing matches.',
    rowHeight: 1,
    ...rowsOf(
      matches,
      ({ id }) => id,
      ({ id }) => ({
        id,
        draw(width) {
          const place = placeOf(id);
          const label = labelOf(catalog, id, { place, isShort: isNarrow(width) });
          const placed = [...label, GAP, faint(place)];
          // The detail pane names the namespace too.
          return [widthOf(placed) > width ? label : placed];
        },
      }),
    ),
  };
}
