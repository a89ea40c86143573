import type { ElementDefinition, StylesheetJson } from 'cytoscape';
import { FAINT_EDGES, OBVIOUS_EDGES, ROLES, wordsFor } from '../core/graph/formats/roles.js';
import { layOut, type Point, type Size } from './layout.js';
import type { Arrow, Box, Scene } from './scene.js';

const FONT = 'system-ui, sans-serif';
const TITLE_PX = 14;
const CAPTION_PX = 11;
const LONGEST_TEXT = 40;
const MARKS = { error: '✕ ', warning: '! ' };

const ruler = new OffscreenCanvas(1, 1).getContext('2d');

function widthOf(text: string, pixels: number): number {
  if (!ruler) return text.length * pixels;
  ruler.font = `${pixels}px ${FONT}`;
  return ruler.measureText(text).width;
}

/** Cuts the middle, since generated names differ at the end. */
function shortened(text: string): string {
  const half = LONGEST_TEXT / 2;
  return text.length > LONGEST_TEXT ? `${text.slice(0, half - 1)}…${text.slice(-half)}` : text;
}

function textsOf({ title, caption, severity }: Box): { title: string; caption: string } {
  return { title: shortened(title), caption: (severity ? MARKS[severity] : '') + shortened(caption) };
}

function sizeOf(box: Box): Size {
  const { title, caption } = textsOf(box);
  return { width: Math.max(widthOf(title, TITLE_PX), widthOf(caption, CAPTION_PX)) + 22, height: 42 };
}

/** Cytoscape gives a node one label in one font, so a box is two nodes: itself, and its caption on top. */
export function elementsOf({ boxes, arrows }: Scene, frame: Size): ElementDefinition[] {
  const { centres, bends } = layOut(new Map(boxes.map((box) => [box.id, sizeOf(box)])), arrows, frame);
  const centreOf = (id: string): Point => ({ x: 0, y: 0, ...centres.get(id) });
  const byId = new Map(boxes.map((box) => [box.id, box]));
  const nodes = boxes.flatMap((box): ElementDefinition[] => {
    const { title, caption } = textsOf(box);
    const looks = [box.role, box.severity, box.isAbsent && 'absent'].filter(Boolean).join(' ');
    const data = { box: box.id, ...sizeOf(box) };
    return [
      { data: { ...data, id: box.id, label: title }, classes: `box ${looks}`, position: centreOf(box.id) },
      { data: { ...data, label: caption }, classes: `caption ${looks}`, position: centreOf(box.id) },
    ];
  });
  const edges = arrows.map((arrow): ElementDefinition => {
    const { from, to, type = '' } = arrow;
    const target = byId.get(to);
    const [start, end] = [centreOf(from), centreOf(to)];
    const looks = [
      target?.role,
      target?.isAbsent && target.severity,
      FAINT_EDGES.test(type) && 'faint',
      start.x > end.x && 'leftward',
    ];
    const curve = curveOf(start, end, bends.get(arrow) ?? []);
    return {
      data: { source: from, target: to, label: labelOf(arrow), ...curve },
      classes: looks.filter(Boolean).join(' '),
    };
  });
  return [...nodes, ...edges];
}

function labelOf({ type, count }: Arrow): string {
  if (type === undefined) return String(count);
  return OBVIOUS_EDGES.test(type) || FAINT_EDGES.test(type) ? '' : wordsFor(type);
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

/** In the colours that the page's CSS has just now. */
export function stylesheet(): StylesheetJson {
  const css = getComputedStyle(document.documentElement);
  const colour = (name: string): string => css.getPropertyValue(`--${name}`);
  const inked = (look: string): StylesheetJson => [
    { selector: `.box.${look}`, style: { 'border-color': colour(look) } },
    { selector: `.caption.${look}`, style: { color: colour(look) } },
    { selector: `edge.${look}`, style: { 'line-color': colour(look), 'target-arrow-color': colour(look) } },
  ];
  return [
    {
      selector: 'node',
      style: {
        label: 'data(label)',
        width: 'data(width)',
        height: 'data(height)',
        shape: 'round-rectangle',
        'font-family': FONT,
        'text-valign': 'center',
      },
    },
    {
      selector: '.box',
      style: { color: colour('text'), 'font-size': TITLE_PX, 'text-margin-y': 8, 'border-width': 1 },
    },
    {
      selector: '.caption',
      style: { 'font-size': CAPTION_PX, 'text-margin-y': -9, 'background-opacity': 0, events: 'no' },
    },
    {
      selector: 'edge',
      style: {
        label: 'data(label)',
        color: colour('muted'),
        width: 1.2,
        events: 'no',
        'font-family': FONT,
        'font-size': CAPTION_PX,
        'text-background-color': colour('page'),
        'text-background-opacity': 1,
        'curve-style': 'unbundled-bezier',
        'edge-distances': 'node-position',
        'control-point-weights': 'data(weights)',
        'control-point-distances': 'data(distances)',
        'source-endpoint': '50% 0',
        'target-endpoint': '-50% 0',
        'target-arrow-shape': 'triangle',
        'arrow-scale': 0.8,
        'line-opacity': 0.7,
      },
    },
    { selector: '.leftward', style: { 'source-endpoint': '-50% 0', 'target-endpoint': '50% 0' } },
    ...ROLES.flatMap(inked),
    ...ROLES.map((role) => ({
      selector: `.box.${role}`,
      style: { 'background-color': colour(`${role}-fill`) },
    })),
    { selector: '.faint', style: { 'line-style': 'dashed', 'line-opacity': 0.35 } },
    { selector: '.box.absent', style: { 'border-style': 'dashed', 'background-color': colour('page') } },
    ...['warning', 'error'].flatMap(inked),
    { selector: '.box.warning, .box.error', style: { 'border-width': 2.5 } },
    { selector: '.box.hit', style: { 'outline-width': 4, 'outline-color': colour('blast') } },
    { selector: 'edge.near, edge.hit', style: { width: 2.4, 'line-opacity': 1 } },
    { selector: 'edge.hit', style: { 'line-color': colour('blast'), 'target-arrow-color': colour('blast') } },
    { selector: '.box.chosen', style: { 'outline-width': 4, 'outline-color': colour('text') } },
    { selector: '.dim', style: { opacity: 0.3 } },
  ];
}
