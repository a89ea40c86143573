import { Multimap } from '../multimap.js';
import { OWNS } from '../owners.js';
import { CREATES } from '../store/edges.js';
import { type Picture, type PictureEdge, type PictureNode, STATE_NOTES } from './picture.js';

const RED = '#c62828';
const GREY = '#6b7280';

/** A hue per role, shared by the objects that play it and the edges that lead to them. */
const ROLES = [
  {
    kinds: /^(Service|Ingress|Gateway|.*Route|VirtualService|DestinationRule)$/,
    fill: '#dcfce7',
    line: '#15803d',
  },
  { kinds: /^(ConfigMap|Secret|PersistentVolume(Claim)?)$/, fill: '#fef3c7', line: '#b45309' },
  { kinds: /^(ServiceAccount|User|Group|(Cluster)?Role(Binding)?)$/, fill: '#ede9fe', line: '#6d28d9' },
];
const WORKLOAD = { fill: '#dbeafe', line: '#1d4ed8' };
const OTHER = { fill: '#f3f4f6', line: GREY };

/** The kinds at an edge's ends say these, and on every edge the words would crowd the picture. */
const OBVIOUS_EDGES = /^(USES_|BINDS_|MOUNTS_|SELECTS|ROUTES_TO|MONITORS)/;
const FAINT_EDGES = /^(SELECTS_NP|ALLOWS_|ENFORCES|REPORTS_ON)/;
const LONGEST_LINE = 34;

function coloursOf(node: PictureNode | undefined): { fill: string; line: string } {
  return node?.hasPods ? WORKLOAD : (ROLES.find(({ kinds }) => kinds.test(node?.kind ?? '')) ?? OTHER);
}

/** Graphviz reads entities in every string, and escapes such as `\N` in labels. */
function escaped(text: string): string {
  return text
    .replace(/\p{Cc}/gu, '\uFFFD')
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
  for (const piece of text.split(/(?<=-|, )/)) {
    const line = lines.pop() ?? '';
    lines.push(
      ...(line !== '' && line.length + piece.length > LONGEST_LINE ? [line, piece] : [line + piece]),
    );
  }
  return lines.map(escaped).join('<br/>');
}

function nodeStatement(node: PictureNode): string {
  const { id, kind, name, state, contents } = node;
  const { fill, line } = coloursOf(node);
  const isFaulty = state === 'broken' || state === 'missing';
  const isThere = state === 'present' || state === 'broken';
  const small = (text: string, colour: string): string =>
    `<font point-size="10" color="${colour}">${wrapped(text)}</font>`;
  const note = STATE_NOTES[state];
  const heading = small(note ? `${kind} (${note})` : kind, isFaulty ? RED : line);
  const label = [heading, wrapped(name), ...(contents ? [small(contents, GREY)] : [])].join('<br/>');
  const look = attributes({
    tooltip: id,
    color: isFaulty ? RED : line,
    fillcolor: isThere ? fill : 'white',
    style: isThere ? undefined : 'rounded,filled,dashed',
    penwidth: isFaulty ? '2.5' : undefined,
  });
  return `"${escaped(id)}" [label=<${label}>, ${look}];`;
}

function edgeStatement({ from, to, type, count }: PictureEdge, target: PictureNode | undefined): string {
  const words = type?.toLowerCase().replaceAll('_', ' ') ?? String(count);
  const isFaint = FAINT_EDGES.test(type ?? '');
  const colour = isFaint ? '#9ca3af' : coloursOf(target).line;
  const look = attributes({
    tooltip: type,
    label: OBVIOUS_EDGES.test(type ?? '') || type === OWNS ? undefined : words,
    color: target?.state === 'missing' ? RED : colour,
    style: isFaint || type === CREATES ? 'dashed' : undefined,
    arrowhead: type === OWNS ? 'diamond' : undefined,
  });
  return `"${escaped(from)}" -> "${escaped(to)}" [${look}];`;
}

export function toDot({ nodes, edges }: Picture): string {
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const places = new Multimap<PictureNode>();
  for (const node of nodes) places.add(node.place, node);
  const statements = [...places.keys()].flatMap((place, index) => {
    const members = [...places.get(place)].map(nodeStatement);
    if (place === '') return members;
    return [
      `subgraph cluster_${index} {`,
      ...[`${attributes({ label: place })};`, ...members].map((line) => `  ${line}`),
      '}',
    ];
  });
  const lines = [
    'graph [rankdir=LR, nodesep=0.18, ranksep=0.7, pad=0.2, fontname=Helvetica, labeljust=l, style=rounded, color="#cbd5e1"];',
    'node [shape=box, style="rounded,filled", fontname=Helvetica, fontsize=13, margin="0.16,0.06"];',
    `edge [fontname=Helvetica, fontsize=10, fontcolor="${GREY}", arrowsize=0.7];`,
    ...statements,
    ...edges.map((edge) => edgeStatement(edge, byId.get(edge.to))),
  ];
  return ['digraph keelson {', ...lines.map((line) => `  ${line}`), '}'].join('\n');
}
