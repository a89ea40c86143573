import { groupBy } from '../../objects/collections.js';
import { CREATES } from '../store/edges.js';
import { type Picture, type PictureEdge, type PictureNode, STATE_NOTES } from './picture.js';
import { FAINT_EDGES, OBVIOUS_EDGES, type Role, roleOf, wordsFor } from './roles.js';

/** A wide font, so that the text still fits its box when a viewer has to use another. */
export const FONT = 'Verdana';
const RED = '#c62828';
const GREY = '#6b7280';

/** A hue per role, shared by the objects that play it and the edges that lead to them. */
const COLOURS: Readonly<Record<Role, { fill: string; line: string }>> = {
  workload: { fill: '#dbeafe', line: '#1d4ed8' },
  routing: { fill: '#dcfce7', line: '#15803d' },
  config: { fill: '#fef3c7', line: '#b45309' },
  access: { fill: '#ede9fe', line: '#6d28d9' },
  other: { fill: '#f3f4f6', line: GREY },
};
/** A namespace with more than this share of the nodes gets no box. */
const MAIN_SHARE = 0.6;
const LONGEST_LINE = 34;
/** Longer than any valid id. Graphviz refuses a string of 16 KiB, and an escaped character takes five bytes. */
const LONGEST_TEXT = 1000;

function coloursOf(node: PictureNode | undefined): { fill: string; line: string } {
  return COLOURS[node ? roleOf(node) : 'other'];
}

/** Graphviz reads entities in every string, and escapes such as `\N` in labels. */
function escaped(text: string): string {
  return text
    .slice(0, LONGEST_TEXT)
    .replace(/[\p{Cc}\p{Surrogate}\uFFFE\uFFFF]/gu, '\uFFFD')
    .replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`)
    .replaceAll('\\', '\\\\');
}

function attributes(values: Record<string, string | undefined>): string {
  const given = Object.entries(values).filter(([, value]) => value !== undefined);
  return given.map(([name, value = '']) => `${name}="${escaped(value)}"`).join(', ');
}

/** Breaks long text after a hyphen or a comma. */
function wrapped(text: string): string {
  const lines = [''];
  for (const piece of text.slice(0, LONGEST_TEXT).split(/(?<=-|, )/)) {
    const line = lines.pop() ?? '';
    const overflows = line !== '' && line.length + piece.length > LONGEST_LINE;
    if (overflows) lines.push(line, piece);
    else lines.push(line + piece);
  }
  return lines.map(escaped).join('<br/>');
}

function small(text: string, colour: string): string {
  return `<font point-size="10" color="${colour}">${text}</font>`;
}

function labelOf({ kind, name, state, contents, stack }: PictureNode, colour: string): string {
  const note = STATE_NOTES[state];
  const heading = [stack && `${stack.length} ×`, kind, note && `(${note})`].filter(Boolean).join(' ');
  const names = stack ? small(stack.map(escaped).join('<br/>'), 'black') : wrapped(name);
  const lines = [small(escaped(heading), colour), names, contents && small(wrapped(contents), GREY)];
  return lines.filter(Boolean).join('<br/>');
}

function nodeStatement(node: PictureNode): string {
  const { fill, line } = coloursOf(node);
  const isFaulty = node.state === 'broken' || node.state === 'missing';
  const isThere = node.state === 'present' || node.state === 'broken';
  const color = isFaulty ? RED : line;
  const look = attributes({
    tooltip: node.id,
    color,
    fillcolor: isThere ? fill : 'white',
    style: isThere ? undefined : 'rounded,filled,dashed',
    penwidth: isFaulty ? '2.5' : undefined,
  });
  return `"${escaped(node.id)}" [label=<${labelOf(node, color)}>, ${look}];`;
}

function edgeStatement(edge: PictureEdge, target: PictureNode | undefined): string {
  const { from, to, type = '', count, layout } = edge;
  if (layout === 'hidden') return `"${escaped(from)}" -> "${escaped(to)}" [style=invis];`;
  const words = wordsFor(type) || String(count);
  const isFaint = FAINT_EDGES.test(type);
  const isBackward = layout === 'backward';
  const colour = isFaint ? '#9ca3af' : coloursOf(target).line;
  const look = attributes({
    tooltip: type || undefined,
    label: OBVIOUS_EDGES.test(type) ? undefined : words,
    color: target?.state === 'missing' ? RED : colour,
    style: isFaint || type === CREATES ? 'dashed' : undefined,
    dir: isBackward ? 'back' : undefined,
  });
  const [left, right] = isBackward ? [to, from] : [from, to];
  return `"${escaped(left)}" -> "${escaped(right)}" [${look}];`;
}

function titleOf(place: string): string {
  return `${attributes({ label: `namespace ${place}` })};`;
}

function indented(lines: readonly string[]): string[] {
  return lines.map((line) => `  ${line}`);
}

export function toDot({ nodes, edges }: Picture): string {
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const places = groupBy(nodes, ({ place }) => place);
  // A box round most of the picture would only push the cluster-scoped objects away from their users.
  const [main = ''] = [...places].find(([, members]) => members.length > nodes.length * MAIN_SHARE) ?? [];
  const isUnboxed = (place: string): boolean => place === '' || place === main;
  const boxed = [...places].filter(([place]) => !isUnboxed(place));
  const boxes = boxed.flatMap(([place, members], index) => {
    return [`subgraph cluster_${index} {`, ...indented([titleOf(place), ...members.map(nodeStatement)]), '}'];
  });
  const lines = [
    `graph [rankdir=LR, nodesep=0.2, ranksep=1.1, pad=0.2, fontname=${FONT}, labelloc=t, labeljust=l];`,
    'graph [style=rounded, color="#cbd5e1"];',
    `node [shape=box, style="rounded,filled", fontname=${FONT}, fontsize=12, margin="0.16,0.06"];`,
    `edge [fontname=${FONT}, fontsize=9, fontcolor="${GREY}", arrowsize=0.7];`,
    ...(main === '' ? [] : [titleOf(main)]),
    ...nodes.filter(({ place }) => isUnboxed(place)).map(nodeStatement),
    ...boxes,
    ...edges.map((edge) => edgeStatement(edge, byId.get(edge.to))),
  ];
  return ['digraph keelson {', ...indented(lines), '}'].join('\n');
}
