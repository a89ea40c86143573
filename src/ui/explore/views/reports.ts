import { type Cycle, edgesOfCycle, findCycles } from '../../../core/graph/analyses/cycles.js';
import { compareText } from '../../../core/graph/ids.js';
import { describeOrigin } from '../../../core/objects/origin.js';
import { count } from '../../text.js';
import { faint, fit, GAP, type Line, widthOf } from '../line.js';
import type { Catalog } from '../model/catalog.js';
import type { State } from '../state/state.js';
import { labelOf, placeOf } from './labels.js';
import { fixedRows, type Row, rowsOf, staticRow, type View } from './view.js';

export function environmentsView({ environments }: State): View {
  const { names = [], current } = environments ?? {};
  return {
    title: 'Environments',
    empty: 'There is only this one.',
    ...fixedRows(
      names.map((name) => ({
        key: name,
        draw: () => [[{ text: name }, faint(name === current ? ' (shown)' : '')]],
      })),
    ),
  };
}

export function unusedView(catalog: Catalog): View {
  return {
    title: 'Unused',
    note: `${count(catalog.unused.length, 'object')} that nothing refers to`,
    empty: 'Nothing is unused.',
    rowHeight: 1,
    ...rowsOf(
      catalog.unused,
      ({ id }) => id,
      ({ id, live, locate }) => ({
        id,
        draw(width) {
          const label = labelOf(catalog, id);
          const origin = faint(live ? '' : describeOrigin(locate()), 'start');
          return [[...label, GAP, ...fit([origin], width - widthOf(label) - 2)]];
        },
      }),
    ),
  };
}

export function cyclesView(catalog: Catalog): View {
  const cycles = findCycles(catalog.graph);
  return {
    title: 'Cycles',
    note: count(cycles.length, 'cycle'),
    empty: 'No cycles.',
    ...fixedRows(cycles.flatMap((cycle) => cycleRows(catalog, cycle))),
  };
}

function cycleRows(catalog: Catalog, cycle: Cycle): Row[] {
  const { members, category } = cycle;
  const edges = edgesOfCycle(catalog.graph, cycle);
  const heading: Line = [
    { text: `A cycle of ${members.length} objects`, tone: 'strong' },
    faint(category === 'unknown' ? '' : ` (${category})`),
  ];
  const rows = edges.map(({ from, to, type }): Row => {
    const target = (): Line => labelOf(catalog, to, { place: placeOf(from) });
    return {
      key: `${from} ${to} ${type}`,
      id: from,
      draw: () => [[...labelOf(catalog, from), faint(' → '), ...target(), GAP, { text: type, tone: 'name' }]],
    };
  });
  return [staticRow(heading), ...rows, staticRow([])];
}

export function typesView({ catalog: { edgeCounts }, hiddenTypes }: State): View {
  // A hidden type stays listed after its last edge has gone, so that it can be shown again.
  const types = [...new Set([...edgeCounts.keys(), ...hiddenTypes])].sort(compareText);
  const longest = Math.max(0, ...types.map(({ length }) => length));
  const lineOf = (type: string): Line => [
    hiddenTypes.has(type) ? faint(`[ ] ${type.padEnd(longest)}`) : { text: `[x] ${type.padEnd(longest)}` },
    faint(String(edgeCounts.get(type) ?? 0).padStart(8)),
  ];
  return {
    title: 'Edge types to show and follow',
    note: `${types.length - hiddenTypes.size} of ${types.length} shown`,
    empty: 'No edges.',
    ...fixedRows(types.map((type) => ({ key: type, draw: () => [lineOf(type)] }))),
  };
}
