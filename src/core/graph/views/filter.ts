import { matchesLabels, type Selector } from '../labels.js';
import type { Graph } from '../store/graph.js';
import type { GraphNode } from '../types.js';

/** An absent or empty part lets everything through. */
export interface Filter {
  clusters?: readonly string[];
  namespaces?: readonly string[];
  kinds?: readonly string[];
  labels?: Selector;
}

export function passes(node: GraphNode, { clusters, namespaces, kinds, labels = [] }: Filter): boolean {
  const allows = (list: readonly string[] = [], value = ''): boolean =>
    list.length === 0 || list.includes(value);
  return (
    allows(clusters, node.cluster) &&
    allows(namespaces, node.namespace) &&
    allows(kinds, node.kind) &&
    matchesLabels(labels, node.object.metadata.labels ?? {})
  );
}

export function filterNodes(graph: Graph, filter: Filter = {}): GraphNode[] {
  return graph.nodes().filter((node) => passes(node, filter));
}
