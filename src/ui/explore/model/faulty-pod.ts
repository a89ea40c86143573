import { OWNS } from '../../../core/graph/owners.js';
import type { Graph } from '../../../core/graph/store/graph.js';
import type { GraphNode } from '../../../core/graph/types.js';
import { faultyContainer } from '../../../core/health/pod.js';

/** The Pod, among a workload and all that it owns, whose container has crashed or cannot start. */
export function faultyPodOf(graph: Graph, id: string): GraphNode | undefined {
  if (!graph.node(id)?.facts.pods) return undefined;
  const owned = new Set([id]);
  for (const each of owned) {
    const node = graph.node(each);
    if (node?.live && node.kind === 'Pod' && faultyContainer(node.object)) return node;
    for (const { from, type } of graph.incoming(each)) if (type === OWNS) owned.add(from);
  }
  return undefined;
}
