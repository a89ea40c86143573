import dagre from '@dagrejs/dagre';
import { BACKWARD_EDGES } from '../../core/graph/formats/roles.js';
import type { Arrow } from '../scene/scene.js';

export const BOX_HEIGHT = 46;
const GAP = { least: 52, most: 220 };
/** The room that a label takes for each character of its longest line, and for the arrow around it. */
const LABEL = { perCharacter: 7, margin: 40 };
/** The gap that an arrow needs for each pixel that it climbs, so that it does not run along the boxes' sides. */
const GAP_PER_CLIMB = 0.35;

/** The width of every box and of every gap, as dagre sees them. */
const UNIT = 2;

export interface Cell {
  column: number;
  y: number;
}

/** The room that a column takes, and the room after it. */
export interface Column {
  width: number;
  gap: number;
}

/** Boxes that arrows join, in columns from left to right. */
export interface Island {
  height: number;
  columns: Column[];
  cells: Map<string, Cell>;
  /** An arrow's height in each column from its start to its end. */
  routes: Map<Arrow, Cell[]>;
}

interface Group {
  ids: string[];
  arrows: Arrow[];
}

/** The largest first. `widths` has each box's id, and the width that its text needs. */
export function islandsOf(widths: ReadonlyMap<string, number>, arrows: readonly Arrow[]): Island[] {
  const groups = new Map(Array.from(widths.keys(), (id): [string, Group] => [id, { ids: [id], arrows: [] }]));
  for (const arrow of arrows) {
    const [kept, merged] = [groups.get(arrow.from), groups.get(arrow.to)];
    kept?.arrows.push(arrow);
    if (!kept || !merged || kept === merged) continue;
    kept.ids.push(...merged.ids);
    kept.arrows.push(...merged.arrows);
    for (const id of merged.ids) groups.set(id, kept);
  }
  const islands = Array.from(new Set(groups.values()), (group) => {
    const arranged = arrange(group);
    return { ...arranged, columns: columnsOf(arranged, widths) };
  });
  return islands.sort((a, b) => b.cells.size - a.cells.size);
}

/** Dagre chooses the columns and heights. Every box is given the same width, so `x` tells the column. */
function arrange({ ids, arrows }: Group): Omit<Island, 'columns'> {
  const graph = new dagre.graphlib.Graph().setGraph({
    rankdir: 'LR',
    nodesep: 12,
    edgesep: 4,
    ranksep: UNIT,
  });
  const isBackward = ({ type = '' }: Arrow): boolean => BACKWARD_EDGES.includes(type);
  const endsOf = (arrow: Arrow): [string, string] =>
    isBackward(arrow) ? [arrow.to, arrow.from] : [arrow.from, arrow.to];
  for (const id of ids) graph.setNode(id, { width: UNIT, height: BOX_HEIGHT });
  for (const arrow of arrows) graph.setEdge(...endsOf(arrow), {});
  dagre.layout(graph);

  const cellAt = ({ x, y }: { x: number; y: number }): Cell => ({ column: Math.floor(x / (2 * UNIT)), y });
  const routeOf = (arrow: Arrow): Cell[] => {
    const [start, end] = endsOf(arrow);
    // Between its ends, an edge has a point in each gap and in each column, by turns.
    const points: { x: number; y: number }[] = graph.edge(start, end).points.slice(1, -1);
    const route = [graph.node(start), ...points.filter((_, index) => index % 2 === 1), graph.node(end)];
    return (isBackward(arrow) ? route.reverse() : route).map(cellAt);
  };
  return {
    height: graph.graph().height ?? 0,
    cells: new Map(ids.map((id) => [id, cellAt(graph.node(id))])),
    routes: new Map(arrows.map((arrow) => [arrow, routeOf(arrow)])),
  };
}

function columnsOf(
  { cells, routes }: Omit<Island, 'columns'>,
  widths: ReadonlyMap<string, number>,
): Column[] {
  const columns: Column[] = [];
  for (const [id, { column }] of cells) widen(columns, column, { width: widths.get(id) ?? 0, gap: 0 });
  for (const [{ label = '' }, route] of routes) {
    const forLabel = roomForLabel(label);
    for (const [from, to] of stepsOf(route)) {
      const forClimb = Math.min(Math.abs(to.y - from.y) * GAP_PER_CLIMB, GAP.most);
      widen(columns, Math.min(from.column, to.column), {
        width: 0,
        gap: Math.max(GAP.least, forLabel, forClimb),
      });
    }
  }
  return columns;
}

export function roomForLabel(label: string): number {
  const longestLine = Math.max(...label.split('\n').map(({ length }) => length));
  return longestLine * LABEL.perCharacter + LABEL.margin;
}

export function widen(columns: Column[], index: number, { width, gap }: Column): void {
  const known = columns[index] ?? { width, gap };
  columns[index] = { width: Math.max(known.width, width), gap: Math.max(known.gap, gap) };
}

/** Each item with the next. */
export function stepsOf<T>(items: readonly T[]): [T, T][] {
  return items.flatMap((item, index): [T, T][] => {
    const next = items[index + 1];
    return next === undefined ? [] : [[item, next]];
  });
}
