import { type Picture, pictureNode } from '../graph/formats/picture.js';
import type { Graph } from '../graph/store/graph.js';
import type { EnvironmentReview } from './types.js';

/** A larger picture cannot be read at the width of a comment. */
const MAX_NODES = 14;

const NOTES = { create: 'new', update: 'changed', delete: 'deleted' } as const;

/** What is broken, dangerous or restarting in an environment, with its causes and its dependents. */
export function impactPicture({ graphs, findings, dangers, restarts, changes }: EnvironmentReview): Picture {
  const { before, after } = graphs;
  if (!before || !after) return { nodes: [], edges: [] };
  const known = (id: string): boolean => (after.node(id) ?? before.node(id)) !== undefined;
  const referrersOf = (id: string): string[] => after.incoming(id).map(({ from }) => from);
  const candidates = [
    ...findings.flatMap(({ holder, cause, target }) => [holder, cause?.id ?? target]),
    ...restarts.flatMap(({ id, reasons, dependents }) => [id, ...reasons, ...dependents]),
    ...dangers.flatMap(({ id }) => [id, ...referrersOf(id)]),
  ];
  const ids = new Set([...new Set(candidates.filter(known))].slice(0, MAX_NODES));
  const pairs = new Map([before, after].flatMap((graph) => edgesAmong(graph, ids)));
  const edges = [...pairs.values()];
  const linked = new Set(edges.flatMap(({ from, to }) => [from, to]));

  const notes = new Map<string, string>(changes.map(({ id, action }) => [id, NOTES[action]]));
  for (const { id } of restarts) notes.set(id, 'restarts');
  const broken = new Set(findings.filter(({ severity }) => severity === 'error').map(({ holder }) => holder));
  const nodes = [...linked].map((id) => {
    const state = broken.has(id) ? 'broken' : 'present';
    return { ...pictureNode(after.node(id) ? after : before, id), state, contents: notes.get(id) } as const;
  });
  return { nodes, edges };
}

function edgesAmong(graph: Graph, ids: ReadonlySet<string>): [string, Picture['edges'][number]][] {
  const edges = [...ids]
    .flatMap((id) => graph.outgoing(id))
    .filter(({ from, to }) => from !== to && ids.has(to));
  return edges.map(({ from, to, type }) => [`${from} ${to}`, { from, to, type }]);
}
