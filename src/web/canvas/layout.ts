import type { Arrow } from '../scene/scene.js';
import { type Cell, type Column, type Island, islandsOf, stepsOf, widen } from './islands.js';

const BETWEEN_ISLANDS = 18;
const BETWEEN_PILES = 56;
/** Packing tries this many heights for a pile, each a share of the one before. */
const TRIES = { count: 60, share: 0.93 };

export interface Point {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

/** A box's centre and width. */
export interface Placed extends Point {
  width: number;
}

export interface Layout {
  places: Map<string, Placed>;
  /** The control points of each arrow's curve. */
  bends: Map<Arrow, Point[]>;
}

/** Islands one above another. They share their columns, so that they read like a table. */
interface Pile {
  islands: Island[];
  columns: Column[];
  height: number;
}

/** Lays the boxes out from left to right, in about the shape of the frame. */
export function layOut(widths: ReadonlyMap<string, number>, arrows: readonly Arrow[], frame: Size): Layout {
  const layout: Layout = { places: new Map(), bends: new Map() };
  let left = 0;
  for (const { islands, columns } of bestPiles(islandsOf(widths, arrows), frame)) {
    let top = 0;
    const placeOf = ({ column, y }: Cell): Placed => {
      const width = columns[column]?.width ?? 0;
      return { x: left + widthOf(columns.slice(0, column)) + width / 2, y: top + y, width };
    };
    for (const { cells, routes, height } of islands) {
      for (const [id, cell] of cells) layout.places.set(id, placeOf(cell));
      for (const [arrow, route] of routes) layout.bends.set(arrow, bendsOf(route.map(placeOf)));
      top += height + BETWEEN_ISLANDS;
    }
    left += widthOf(columns) + BETWEEN_PILES;
  }
  return layout;
}

/** An arrow runs level through a column, and makes an S in each gap. */
function bendsOf(route: readonly Placed[]): Point[] {
  const points = stepsOf(route).flatMap(([from, to]) => {
    const direction = Math.sign(to.x - from.x);
    const [start, end] = [from.x + (direction * from.width) / 2, to.x - (direction * to.width) / 2];
    const at = (share: number, y: number): Point => ({ x: start + (end - start) * share, y });
    return [at(0, from.y), at(0.3, from.y), at(0.7, to.y), at(1, to.y)];
  });
  return points.slice(1, -1);
}

/** Of the packings that it tries, the one that draws the largest. */
function bestPiles(islands: readonly Island[], frame: Size): Pile[] {
  const tallest = Math.max(0, ...islands.map(({ height }) => height));
  const total = islands.reduce((sum, { height }) => sum + height + BETWEEN_ISLANDS, 0);
  const tries = Array.from({ length: TRIES.count }, (_, step) => {
    return pilesOf(islands, Math.max(tallest, total * TRIES.share ** step));
  });
  const scaleOf = (piles: readonly Pile[]): number => {
    const width = piles.reduce((sum, { columns }) => sum + widthOf(columns) + BETWEEN_PILES, 0);
    return Math.min(frame.width / width, frame.height / Math.max(...piles.map(({ height }) => height)));
  };
  return tries.reduce((best, next) => (scaleOf(next) > scaleOf(best) ? next : best));
}

function pilesOf(islands: readonly Island[], limit: number): Pile[] {
  const piles: Pile[] = [];
  for (const island of islands) {
    let pile = piles.at(-1);
    if (!pile || pile.height + island.height > limit) {
      pile = { islands: [], columns: [], height: 0 };
      piles.push(pile);
    }
    pile.islands.push(island);
    pile.height += island.height + BETWEEN_ISLANDS;
    for (const [index, column] of island.columns.entries()) widen(pile.columns, index, column);
  }
  return piles;
}

function widthOf(columns: readonly Column[]): number {
  return columns.reduce((sum, { width, gap }) => sum + width + gap, 0);
}
