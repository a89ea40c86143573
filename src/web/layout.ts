import dagre from '@dagrejs/dagre';
import { BACKWARD_EDGES } from '../core/graph/formats/roles.js';
import type { Arrow } from './scene.js';

const GAP = 36;

export interface Point {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

export interface Layout {
  centres: Map<string, Point>;
  /** The points that an arrow passes between its ends. */
  bends: Map<Arrow, Point[]>;
}

/** Boxes that arrows join. */
interface Island {
  ids: string[];
  arrows: Arrow[];
}

function isBackward({ type = '' }: Arrow): boolean {
  return BACKWARD_EDGES.includes(type);
}

/** Lays each island out from left to right, and packs the islands into the shape of the frame. */
export function layOut(sizes: ReadonlyMap<string, Size>, arrows: readonly Arrow[], frame: Size): Layout {
  const islands = islandsOf([...sizes.keys()], arrows).map((island) => layOutIsland(island, sizes));
  islands.sort((a, b) => b.centres.size - a.centres.size);
  const corners = pack(islands, frame);
  const layout: Layout = { centres: new Map(), bends: new Map() };
  for (const [index, { centres, bends }] of islands.entries()) {
    const corner = corners[index] ?? { x: 0, y: 0 };
    const moved = ({ x, y }: Point): Point => ({ x: x + corner.x, y: y + corner.y });
    for (const [id, centre] of centres) layout.centres.set(id, moved(centre));
    for (const [arrow, points] of bends) layout.bends.set(arrow, points.map(moved));
  }
  return layout;
}

function islandsOf(ids: readonly string[], arrows: readonly Arrow[]): Island[] {
  const islands = new Map(ids.map((id): [string, Island] => [id, { ids: [id], arrows: [] }]));
  for (const arrow of arrows) {
    const [kept, merged] = [islands.get(arrow.from), islands.get(arrow.to)];
    kept?.arrows.push(arrow);
    if (!kept || !merged || kept === merged) continue;
    kept.ids.push(...merged.ids);
    kept.arrows.push(...merged.arrows);
    for (const id of merged.ids) islands.set(id, kept);
  }
  return [...new Set(islands.values())];
}

function layOutIsland({ ids, arrows }: Island, sizes: ReadonlyMap<string, Size>): Layout & Size {
  const graph = new dagre.graphlib.Graph().setGraph({ rankdir: 'LR', nodesep: 12, edgesep: 8, ranksep: 64 });
  const endsOf = (arrow: Arrow): [string, string] =>
    isBackward(arrow) ? [arrow.to, arrow.from] : [arrow.from, arrow.to];
  for (const id of ids) graph.setNode(id, { ...sizes.get(id) });
  for (const arrow of arrows) graph.setEdge(...endsOf(arrow), {});
  dagre.layout(graph);

  const bendsOf = (arrow: Arrow): Point[] => {
    const points: Point[] = graph.edge(...endsOf(arrow)).points.slice(1, -1);
    return isBackward(arrow) ? points.reverse() : points;
  };
  const { width = 0, height = 0 } = graph.graph();
  return {
    width,
    height,
    centres: new Map(ids.map((id) => [id, graph.node(id)])),
    bends: new Map(arrows.map((arrow) => [arrow, bendsOf(arrow)])),
  };
}

/** The top left corners. Of the column heights that it tries, it takes the one that draws the largest. */
function pack(sizes: readonly Size[], frame: Size): Point[] {
  const tallest = Math.max(0, ...sizes.map(({ height }) => height));
  const total = sizes.reduce((sum, { height }) => sum + height + GAP, 0);
  const tries = Array.from({ length: 60 }, (_, step) =>
    inColumns(sizes, Math.max(tallest, total * 0.93 ** step)),
  );
  const scaleOf = ({ width, height }: Size): number => Math.min(frame.width / width, frame.height / height);
  return tries.reduce((best, next) => (scaleOf(next) > scaleOf(best) ? next : best)).corners;
}

function inColumns(sizes: readonly Size[], limit: number): Size & { corners: Point[] } {
  const packed = { width: 0, height: 0, corners: [] as Point[] };
  let corner = { x: 0, y: 0 };
  for (const { width, height } of sizes) {
    if (corner.y > 0 && corner.y + height > limit) corner = { x: packed.width + GAP, y: 0 };
    packed.corners.push(corner);
    packed.width = Math.max(packed.width, corner.x + width);
    packed.height = Math.max(packed.height, corner.y + height);
    corner = { x: corner.x, y: corner.y + height + GAP / 2 };
  }
  return packed;
}
