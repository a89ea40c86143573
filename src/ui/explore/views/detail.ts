import type { Finding } from '../../../core/checks/types.js';
import { type PictureNode, pictureNode } from '../../../core/graph/formats/picture.js';
import { compareText } from '../../../core/graph/ids.js';
import type { Edge, GraphNode } from '../../../core/graph/types.js';
import { reportedHealth } from '../../../core/health/rules.js';
import { describeOrigin, describePath } from '../../../core/objects/origin.js';
import { count } from '../../text.js';
import { faint, GAP, type Line, paragraph, type Span, widthOf } from '../line.js';
import type { Catalog } from '../model/catalog.js';
import { faultyPodOf } from '../model/faulty-pod.js';
import { type Entry, sizeOf } from '../model/outline.js';
import type { State } from '../state/state.js';
import { cached } from './cache.js';
import { HEALTH_SIGNS, labelOf, MISSING_SIGN, placeOf, SEVERITY_SIGNS, titleOf } from './labels.js';
import { trafficAt } from './traffic.js';
import { fixedRows, type Row, staticRow, textView, type View } from './view.js';

/** More would push the edges out of sight. */
const FINDINGS_SHOWN = 2;

const ABSENCES: Partial<Record<PictureNode['state'], string>> = {
  missing: 'It does not exist.',
  optional: 'It does not exist, and nothing requires it.',
  expected: 'The cluster, a controller or something declared as external provides it.',
  unknown: 'It lies outside what was read, so it may or may not exist.',
};

/** What stands beside a row of the tree or of the search. */
export function previewOf(state: State, key: string | undefined): View {
  if (key === undefined) return textView('', []);
  const entry = state.catalog.outline.entries.get(key);
  return entry?.kinds ? groupView(entry) : detailView(state, key);
}

function groupView(entry: Entry): View {
  const kinds = [...(entry.kinds ?? [])].sort(
    ([a, countA], [b, countB]) => countB - countA || compareText(a, b),
  );
  const faults: Line[] = [[SEVERITY_SIGNS.error, { text: `${entry.faults} broken or failed` }]];
  return textView(entry.role === 'namespace' ? `Namespace/${entry.name}` : entry.name, [
    [faint(count(sizeOf(entry), 'object'))],
    ...(entry.faults > 0 ? faults : []),
    [],
    ...kinds.map(
      ([kind, amount]): Line => [{ text: String(amount).padStart(6), tone: 'name' }, { text: ` ${kind}` }],
    ),
  ]);
}

export function detailView(state: State, id: string): View {
  const { catalog, hiddenTypes, crashLog } = state;
  return cached(catalog, ['detail', id, crashLog, ...hiddenTypes], () => {
    const node = catalog.graph.node(id);
    const uses = node ? section(state, 'Uses', catalog.graph.outgoing(id), 'to') : [];
    const rows = [
      ...(node ? summaryOf(catalog, node) : [absenceOf(catalog, id)]),
      ...crashOf(state, id),
      ...trafficNote(catalog, id),
      ...uses,
      ...section(state, 'Used by', catalog.graph.incoming(id), 'from'),
    ];
    return { title: titleOf(id), note: placeOf(id), ...fixedRows(rows) };
  });
}

function summaryOf({ findingsByObject }: Catalog, node: GraphNode): Row[] {
  const rows = [staticRow([faint(describeOrigin(node.locate()), 'start')])];
  const health = reportedHealth(node);
  if (health)
    rows.push(note(HEALTH_SIGNS[health.state], [health.state, health.message].filter(Boolean).join(': ')));
  const findings = findingsByObject.get(node.id) ?? [];
  rows.push(...findings.slice(0, FINDINGS_SHOWN).map(findingNote));
  const more = findings.length - FINDINGS_SHOWN;
  return more > 0 ? [...rows, staticRow([faint(`  and ${more} more, which f lists`)])] : rows;
}

/** Why a workload's Pod fails, and the end of its log. The cursor can rest on these rows, to scroll through them. */
function crashOf({ catalog: { graph }, crashLog }: State, id: string): Row[] {
  const pod = faultyPodOf(graph, id);
  const health = pod && reportedHealth(pod);
  if (!pod || !health) return [];
  const reason = {
    ...note(HEALTH_SIGNS[health.state], `Pod ${pod.name}: ${health.message}`),
    key: 'pod',
    id: pod.id,
  };
  const lines = crashLog?.pod === pod.id ? crashLog.lines : ['Reading its log…'];
  const log = lines.map((line, index) => ({ ...note(faint(''), line), key: `log ${index}` }));
  return pod.id === id ? log : [reason, ...log];
}

function trafficNote({ graph }: Catalog, id: string): Row[] {
  const traffic = trafficAt(graph, id);
  if (!traffic) return [];
  const { inbound, outbound } = traffic;
  const blocked = [...inbound, ...outbound].filter(({ obstacle }) => obstacle).length;
  const tally = `${inbound.length} in, ${outbound.length} out${blocked > 0 ? `, ${blocked} blocked` : ''}`;
  return [staticRow([faint(`Traffic (w): ${tally}`)])];
}

function findingNote({ severity, message }: Finding): Row {
  return note(SEVERITY_SIGNS[severity], message);
}

function absenceOf({ graph }: Catalog, id: string): Row {
  const { state } = pictureNode(graph, id);
  // With no reference left to it, a deleted object counts as optional.
  const text = graph.incoming(id).length === 0 ? ABSENCES.missing : ABSENCES[state];
  return note(state === 'missing' ? MISSING_SIGN : faint(''), text ?? '');
}

function note(sign: Span, text: string): Row {
  return { draw: (width) => paragraph(sign, { text }, width) };
}

function section({ catalog, hiddenTypes }: State, title: string, edges: Edge[], end: 'from' | 'to'): Row[] {
  const shown = edges.filter(({ type }) => !hiddenTypes.has(type));
  const hidden = edges.length - shown.length;
  const tally = hidden > 0 ? `${shown.length}, and ${hidden} hidden` : String(shown.length);
  const heading = staticRow([], [{ text: title, tone: 'strong' }, faint(` (${tally})`)]);
  return [heading, ...shown.map((edge) => edgeRow(catalog, edge, end))];
}

function edgeRow(catalog: Catalog, edge: Edge, end: 'from' | 'to'): Row {
  const id = edge[end];
  return {
    key: `${end} ${id} ${edge.type}`,
    id,
    locate: () => catalog.graph.node(edge.from)?.locate(edge.field),
    draw(width) {
      const label = labelOf(catalog, id, { place: placeOf(end === 'to' ? edge.from : edge.to) });
      const type: Span = { text: edge.type, tone: 'name' };
      const field = faint(describePath(edge.field), 'start');
      // The name matters most, so the type makes way for it.
      if (widthOf([...label, GAP, type]) > width) return [label, [faint('  '), field, GAP, type]];
      return [
        [...label, GAP, type],
        [faint('  '), field],
      ];
    },
  };
}
