import type { ElementDefinition } from 'cytoscape';
import { FAINT_EDGES } from '../../core/graph/formats/roles.js';
import { groupBy } from '../../core/objects/collections.js';
import type { Arrow, Box, Scene } from '../scene/scene.js';
import { roomForLabel } from './islands.js';
import { layOut, type Placed, type Point, type Size } from './layout.js';
import { CAPTION_PX, FONT, TITLE_PX } from './stylesheet.js';

const PADDING = 22;
const MAX_LENGTH = { title: 40, caption: 56 };
const MARKS = { error: '✕ ', warning: '! ' };

const ruler = new OffscreenCanvas(1, 1).getContext('2d');

function widthOf(text: string, pixels: number): number {
  if (!ruler) return text.length * pixels;
  ruler.font = `${pixels}px ${FONT}`;
  return ruler.measureText(text).width;
}

/** Cuts the middle, since generated names differ at the end. */
function shortened(text: string, longest: number): string {
  const half = longest / 2;
  return text.length > longest ? `${text.slice(0, half - 1)}…${text.slice(-half)}` : text;
}

function textsOf({ title, caption, severity }: Box): { title: string; caption: string } {
  return {
    title: shortened(title, MAX_LENGTH.title),
    caption: (severity ? MARKS[severity] : '') + shortened(caption, MAX_LENGTH.caption),
  };
}

function widthFor(box: Box): number {
  const { title, caption } = textsOf(box);
  return Math.max(widthOf(title, TITLE_PX), widthOf(caption, CAPTION_PX)) + PADDING;
}

/** Cytoscape gives a node one label in one font, so a box is two nodes: itself, and its caption on top. */
export function elementsOf({ boxes, arrows }: Scene, frame: Size): ElementDefinition[] {
  const { places, bends } = layOut(new Map(boxes.map((box) => [box.id, widthFor(box)])), arrows, frame);
  const placeOf = (id: string): Placed => places.get(id) ?? { x: 0, y: 0, width: 0 };
  const byId = new Map(boxes.map((box) => [box.id, box]));
  const hasChanges = boxes.some(({ change }) => change);
  const nodes = boxes.flatMap((box): ElementDefinition[] => {
    const { title, caption } = textsOf(box);
    // In the picture of a change, colour is kept for what has changed.
    const change = box.change ?? (hasChanges && 'unchanged');
    const looks = [box.role, change, box.severity, box.isAbsent && 'absent'].filter(Boolean).join(' ');
    const { x, y, width } = placeOf(box.id);
    const data = { box: box.id, width };
    return [
      { data: { ...data, id: box.id, label: title }, classes: `box ${looks}`, position: { x, y } },
      { data: { ...data, label: caption }, classes: `caption ${looks}`, position: { x, y } },
    ];
  });
  const labelPlaceOf = labelPlaces(arrows);
  const edges = arrows.map((arrow): ElementDefinition => {
    const { from, to, type = '', label = '' } = arrow;
    const target = byId.get(to);
    const [start, end] = [placeOf(from), placeOf(to)];
    const looks = [
      target?.role,
      target?.isAbsent && target.severity,
      arrow.isBlocked && 'error blocked',
      FAINT_EDGES.test(type) && 'faint',
      labelPlaceOf(arrow),
      start.x > end.x && 'leftward',
    ];
    const curve = curveOf(start, end, bends.get(arrow) ?? []);
    return {
      data: { source: from, target: to, label, labelOffset: roomForLabel(label) / 2, ...curve },
      classes: looks.filter(Boolean).join(' '),
    };
  });
  return [...nodes, ...edges];
}

/** Arrows that meet at a box have their labels at their other ends, where they are still apart. */
function labelPlaces(arrows: readonly Arrow[]): (arrow: Arrow) => string | undefined {
  const labelled = arrows.filter(({ label }) => label);
  const leaving = groupBy(labelled, ({ from }) => from);
  const entering = groupBy(labelled, ({ to }) => to);
  return ({ from, to }) => {
    const sharesStart = (leaving.get(from)?.length ?? 0) > 1;
    const sharesEnd = (entering.get(to)?.length ?? 0) > 1;
    if (sharesStart === sharesEnd) return undefined;
    return sharesEnd ? 'label-at-source' : 'label-at-target';
  };
}

/** Cytoscape takes a bend as a share of the straight line between the ends, and a distance from that line. */
function curveOf(
  start: Point,
  end: Point,
  bends: readonly Point[],
): { weights: number[]; distances: number[] } {
  const [dx, dy] = [end.x - start.x, end.y - start.y];
  const length = Math.hypot(dx, dy);
  return {
    weights: bends.map(({ x, y }) => ((x - start.x) * dx + (y - start.y) * dy) / length ** 2),
    distances: bends.map(({ x, y }) => ((y - start.y) * dx - (x - start.x) * dy) / length),
  };
}
