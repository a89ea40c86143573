import { compareText } from '../ids.js';
import { presenceOf } from '../resolve/presence.js';
import { compareEdges } from '../store/edges.js';
import type { Graph } from '../store/graph.js';
import type { GraphNode } from '../types.js';

/* Views have KubeAtlas's shapes and field names, so that its clients can read them. */

export const LEVELS = ['cluster', 'namespace', 'workload', 'resource'] as const;
export type Level = (typeof LEVELS)[number];

/** Stands for a namespace's name where objects have none. */
export const CLUSTER_SCOPED = '_cluster';

export interface ViewNode {
  id: string;
  type: 'resource' | 'aggregated';
  level?: Level;
  label?: string;
  kind?: string;
  namespace?: string;
  name?: string;
  children_count?: number;
  children_summary?: Record<string, number>;
  edge_count_in: number;
  edge_count_out: number;
}

interface ViewEdge {
  from: string;
  to: string;
  type?: string;
  count: number;
}

export interface View {
  level: Level;
  nodes: ViewNode[];
  edges: ViewEdge[];
  truncated?: boolean;
  mermaid?: string;
}

export type UncountedNode = Omit<ViewNode, 'edge_count_in' | 'edge_count_out'>;

/** Merges equal edges, drops those with an end that is not shown, and counts each node's edges. */
export function viewOf(
  level: Level,
  shown: readonly UncountedNode[],
  given: Iterable<Omit<ViewEdge, 'count'>>,
): View {
  const nodes = new Map(shown.map((node) => [node.id, { ...node, edge_count_in: 0, edge_count_out: 0 }]));
  const merged = new Map<string, ViewEdge>();
  for (const { from, to, type } of given) {
    const [source, target] = [nodes.get(from), nodes.get(to)];
    if (!source || !target) continue;
    source.edge_count_out++;
    target.edge_count_in++;
    const key = `${from}\n${to}\n${type}`;
    merged.set(key, { from, to, type, count: (merged.get(key)?.count ?? 0) + 1 });
  }
  const edges = [...merged.values()].sort(compareEdges);
  return { level, nodes: [...nodes.values()], edges };
}

export function resourceNode({ id, kind, namespace, name }: GraphNode): UncountedNode {
  return { id, type: 'resource', kind, namespace, name };
}

/** A node for any id. One that is not in the graph is labelled `(missing)`, `(expected)` or `(unknown)`. */
export function nodeFor(graph: Graph, id: string): UncountedNode {
  const node = graph.node(id);
  if (node) return resourceNode(node);
  const address = graph.addressAt(id);
  return { id, type: 'resource', label: `(${address ? presenceOf(graph, address) : 'unknown'}) ${id}` };
}

const KINDS_SUMMARISED = 5;

/** How many objects there are of the commonest kinds, with the rest as `Other`. */
export function summaryOf(nodes: readonly GraphNode[]): Record<string, number> {
  const counts = new Map<string, number>();
  for (const { kind } of nodes) counts.set(kind, (counts.get(kind) ?? 0) + 1);
  const ranked = [...counts].sort(([a, inA], [b, inB]) => inB - inA || compareText(a, b));
  const others = ranked.splice(KINDS_SUMMARISED).reduce((sum, [, count]) => sum + count, 0);
  return Object.fromEntries(others > 0 ? [...ranked, ['Other', others]] : ranked);
}
