import { count } from '../../text.js';
import { faint, GAP, type Line } from '../line.js';
import type { Catalog } from '../model/catalog.js';
import { type Entry, sizeOf } from '../model/outline.js';
import type { Folds, State } from '../state/state.js';
import { isNarrow, labelOf, placeOf } from './labels.js';
import { rowsOf, type View } from './view.js';

const latest = new WeakMap<Catalog, { folds: Folds; view: View }>();

export function isOpen({ chosen, openDepth }: Folds, entry: Entry): boolean {
  return entry.children.length > 0 && (chosen.get(entry.key) ?? entry.depth < openDepth);
}

export function treeView({ catalog, folds }: State): View {
  const known = latest.get(catalog);
  if (known?.folds === folds) return known.view;
  const view: View = {
    title: 'Objects',
    note: count(catalog.nodes.length, 'object'),
    empty: 'No objects yet.',
    rowHeight: 1,
    ...rowsOf(
      unfolded(catalog.outline.roots, folds),
      ({ key }) => key,
      (entry) => ({
        id: entry.role === 'cluster' || entry.role === 'cluster-scoped' ? undefined : entry.key,
        draw: (width) => [lineOf(catalog, entry, isOpen(folds, entry), width)],
      }),
    ),
  };
  latest.set(catalog, { folds, view });
  return view;
}

function unfolded(entries: readonly Entry[], folds: Folds, shown: Entry[] = []): Entry[] {
  for (const entry of entries) {
    shown.push(entry);
    if (isOpen(folds, entry)) unfolded(entry.children, folds, shown);
  }
  return shown;
}

function lineOf(catalog: Catalog, entry: Entry, opened: boolean, width: number): Line {
  const isFolded = !opened && entry.children.length > 0;
  const isShort = isNarrow(width);
  let handle = opened ? '▾' : ' ';
  if (isFolded) handle = '▸';
  const label: Line = entry.kinds
    ? [{ text: entry.name, tone: 'strong', cut: 'middle' }]
    : labelOf(catalog, entry.key, { place: placeOf(entry.key), isShort });
  const line = [faint(`${' '.repeat(entry.depth * (isShort ? 1 : 2))}${handle} `), ...label];
  if (isFolded && entry.faults > 0) return [...line, GAP, { text: `✗ ${entry.faults}`, tone: 'error' }];
  return isFolded && entry.kinds ? [...line, GAP, faint(String(sizeOf(entry)))] : line;
}
