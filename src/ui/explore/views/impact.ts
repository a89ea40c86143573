import { type Affected, CONTAINS, impactOf } from '../../../core/graph/analyses/impact.js';
import { Multimap } from '../../../core/graph/multimap.js';
import { count } from '../../text.js';
import { faint, GAP } from '../line.js';
import type { Screen, State } from '../state/state.js';
import { labelOf, placeOf, titleOf } from './labels.js';
import { rowsOf, type View } from './view.js';

interface Twig {
  id: string;
  via: string;
  /** The box-drawing lines that lead to it. */
  stem: string;
}

export function impactView(state: State, { id, depth, isReversed }: Screen & { name: 'impact' }): View {
  const { catalog, hiddenTypes } = state;
  const shownTypes = [CONTAINS, ...catalog.edgeCounts.keys()].filter((type) => !hiddenTypes.has(type));
  // One step further tells whether `+` would show more.
  const reachable = impactOf(catalog.graph, id, {
    depth: depth + 1,
    direction: isReversed ? 'dependencies' : 'dependents',
    edgeTypes: shownTypes,
  });
  const affected = reachable.filter((each) => each.depth <= depth);
  const beyond = reachable.length > affected.length ? ', more beyond' : '';
  return {
    title: isReversed ? `What ${titleOf(id)} needs` : `Blast radius of ${titleOf(id)}`,
    note: `${count(affected.length, 'object')} within depth ${depth}${beyond}`,
    rowHeight: 1,
    ...rowsOf(
      twigsOf(id, affected),
      (twig) => twig.id,
      (twig) => ({
        id: twig.id,
        draw() {
          const label = labelOf(catalog, twig.id, { place: placeOf(id) });
          return [[faint(twig.stem, 'start'), ...label, GAP, { text: twig.via, tone: 'name' }]];
        },
      }),
    ),
  };
}

/** Each object stands under the one by which it is hit. */
function twigsOf(start: string, affected: readonly Affected[]): Twig[] {
  const hitBy = new Multimap<Affected>();
  for (const each of affected) hitBy.add(each.path.at(-2) ?? start, each);
  const twigs: Twig[] = [{ id: start, via: '', stem: '' }];
  function grow(parent: string, indent: string): void {
    let left = hitBy.get(parent).size;
    for (const { id, via } of hitBy.get(parent)) {
      const isLast = --left === 0;
      twigs.push({ id, via, stem: indent + (isLast ? '└─ ' : '├─ ') });
      grow(id, indent + (isLast ? '   ' : '│  '));
    }
  }
  grow(start, '');
  return twigs;
}
