import { type Affected, CONTAINS, impactOf } from '../../../core/graph/analyses/impact.js';
import { groupBy } from '../../../core/objects/collections.js';
import { count } from '../../text.js';
import { type TreeRow, treeRows } from '../../tree-rows.js';
import { faint, GAP } from '../line.js';
import type { Screen, State } from '../state/state.js';
import { labelOf, placeOf, titleOf } from './labels.js';
import { rowsOf, type View } from './view.js';

type Hit = Pick<Affected, 'id' | 'via'>;

export function impactView(state: State, { id, depth, isReversed }: Screen & { name: 'impact' }): View {
  const { catalog, hiddenTypes } = state;
  const shownTypes = [CONTAINS, ...catalog.edgeCounts.keys()].filter((type) => !hiddenTypes.has(type));
  const reachable = impactOf(catalog.graph, id, {
    depth: Number.POSITIVE_INFINITY,
    direction: isReversed ? 'dependencies' : 'dependents',
    edgeTypes: shownTypes,
  });
  const affected = reachable.filter((each) => each.depth <= depth);
  const beyond =
    reachable.length > affected.length ? `, ${reachable.length - affected.length} more beyond` : '';
  return {
    title: isReversed ? `What ${titleOf(id)} needs` : `Blast radius of ${titleOf(id)}`,
    note: `${count(affected.length, 'object')} within depth ${depth}${beyond}`,
    rowHeight: 1,
    ...rowsOf(
      hitRows(id, affected),
      ({ item }) => item.id,
      ({ item, prefix }) => ({
        id: item.id,
        draw() {
          const label = labelOf(catalog, item.id, { place: placeOf(id) });
          return [[faint(prefix && `${prefix} `, 'start'), ...label, GAP, { text: item.via, tone: 'name' }]];
        },
      }),
    ),
  };
}

/** Each object stands under the one by which it is hit. */
function hitRows(start: string, affected: readonly Affected[]): TreeRow<Hit>[] {
  const hitBy = groupBy(affected, ({ path }) => path.at(-2));
  const root: Hit = { id: start, via: '' };
  return [{ item: root, prefix: '' }, ...treeRows(root, ({ id }) => hitBy.get(id) ?? [])];
}
