import { workloadBehind } from '../../../core/graph/owners.js';
import type { Graph } from '../../../core/graph/store/graph.js';
import { trafficOf } from '../../../core/graph/views/traffic/traffic.js';
import type { PolicyEffect, TrafficPath, WorkloadTraffic } from '../../../core/graph/views/traffic/types.js';
import { faint, type Line, paragraph } from '../line.js';
import type { Catalog } from '../model/catalog.js';
import { labelOf, placeOf, SEVERITY_SIGNS, titleOf } from './labels.js';
import { fixedRows, type Row, staticRow, type View } from './view.js';

const INDENT = faint('  ');

/** That of a ReplicaSet or a Pod is its workload's. */
export function trafficAt(graph: Graph, id: string): WorkloadTraffic | undefined {
  const node = graph.node(id);
  return node && trafficOf(graph, workloadBehind(graph, node));
}

export function trafficView(catalog: Catalog, id: string): View {
  const { inbound = [], outbound = [], policies = [] } = trafficAt(catalog.graph, id) ?? {};
  const place = placeOf(id);
  const rowsOfPath = (path: TrafficPath, index: number): Row[] => pathRows(catalog, path, index, place);
  return {
    title: `Traffic of ${titleOf(id)}`,
    note: place,
    empty: 'No Service leads to it, it names none, and no NetworkPolicy isolates it.',
    ...fixedRows([
      ...section('In', inbound.map(rowsOfPath)),
      ...section(
        'Out',
        outbound.map((path, index) => rowsOfPath(path, inbound.length + index)),
      ),
      ...section(
        'NetworkPolicies',
        policies.map((effect) => [policyRow(catalog, effect, place)]),
      ),
    ]),
  };
}

function section(title: string, items: readonly Row[][]): Row[] {
  if (items.length === 0) return [];
  const heading = staticRow([{ text: title, tone: 'strong' }, faint(` (${items.length})`)]);
  return [heading, ...items.flat(), staticRow([])];
}

/** A row for each object that the request passes, so that Enter opens any of them. */
function pathRows(
  catalog: Catalog,
  { request, hops, obstacle }: TrafficPath,
  number: number,
  place: string,
): Row[] {
  return hops.map(({ id, port }, index) => ({
    key: `${number} ${index} ${id}`,
    id,
    draw(width) {
      const isFirst = index === 0;
      const arrow = isFirst && request === undefined ? [] : [faint('  → ')];
      const hop: Line = [...arrow, ...labelOf(catalog, id, { place }), faint(port ? ` port ${port}` : '')];
      const above =
        isFirst && request !== undefined ? paragraph(faint(''), { text: request, tone: 'name' }, width) : [];
      const sign = { ...SEVERITY_SIGNS.error, text: `  ${SEVERITY_SIGNS.error.text}` };
      const isLast = index === hops.length - 1;
      const below = isLast && obstacle ? paragraph(sign, { text: obstacle, tone: 'error' }, width) : [];
      return [...above, hop, ...below];
    },
  }));
}

function policyRow(catalog: Catalog, { id, rules }: PolicyEffect, place: string): Row {
  return {
    key: id,
    id,
    draw: (width) => [
      labelOf(catalog, id, { place }),
      ...rules.flatMap((text) => paragraph(INDENT, { text }, width)),
    ],
  };
}
