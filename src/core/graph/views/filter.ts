import { parseId } from '../ids.js';
import { matchesLabels, type Selector } from '../labels.js';
import type { Graph } from '../store/graph.js';
import type { GraphNode } from '../types.js';

/** An absent or empty part lets everything through. */
export interface Filter {
  clusters?: readonly string[];
  namespaces?: readonly string[];
  kinds?: readonly string[];
  labels?: Selector;
  /** Ids to leave out. */
  hidden?: ReadonlySet<string>;
}

export function passes(
  node: GraphNode,
  { clusters, namespaces, kinds, labels = [], hidden }: Filter,
): boolean {
  const allows = (list: readonly string[] = [], value = ''): boolean =>
    list.length === 0 || list.includes(value);
  return (
    !hidden?.has(node.id) &&
    allows(clusters, node.cluster) &&
    allows(namespaces, node.namespace) &&
    allows(kinds, node.kind) &&
    matchesLabels(labels, node.object.metadata.labels ?? {})
  );
}

export function filterNodes(graph: Graph, filter: Filter = {}): GraphNode[] {
  return graph.nodes().filter((node) => passes(node, filter));
}

/** A cluster's own objects that have nothing to do with a namespace, such as most of its ClusterRoles. */
export function unrelatedTo(graph: Graph, namespace: string): Set<string> {
  const clusterScoped = graph.nodes().filter((node) => node.live && node.namespace === '');
  const unrelated = new Set(clusterScoped.map(({ id }) => id));
  for (const { id } of clusterScoped) {
    const outgoing = graph.outgoing(id);
    const neighbours = [...outgoing.map(({ to }) => to), ...graph.incoming(id).map(({ from }) => from)];
    if (!neighbours.some((neighbour) => parseId(neighbour)?.namespace === namespace)) continue;
    unrelated.delete(id);
    for (const { to } of outgoing) unrelated.delete(to);
  }
  return unrelated;
}
