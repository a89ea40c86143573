import { byId } from '../ids.js';
import type { Graph } from '../store/graph.js';
import { filterNodes } from './filter.js';
import { type ListedEdge, listedEdge } from './listing.js';
import { summaryOf } from './view.js';

type FederatedNode = { id: string; clusterId: string } & (
  | { type: 'resource'; kind: string; namespace: string; name: string }
  | {
      type: 'cluster';
      label: string;
      resourceCount: number;
      namespaceCount: number;
      kindSummary: Record<string, number>;
    }
);

interface FederatedView {
  nodes: FederatedNode[];
  edges: ListedEdge[];
}

/** Every object of some clusters. No edge leads from one cluster to another. */
export function federatedResources(graph: Graph, clusters: readonly string[]): FederatedView {
  const members = filterNodes(graph, { clusters }).sort(byId);
  return {
    nodes: members.map(({ id, cluster = '', kind, namespace, name }) => {
      return { id, type: 'resource', clusterId: cluster, kind, namespace, name };
    }),
    edges: members.flatMap(({ id }) => graph.outgoing(id)).map(listedEdge),
  };
}

/** One node per cluster. */
export function federatedClusters(graph: Graph, clusters: readonly string[]): FederatedView {
  const nodes = clusters.map((cluster): FederatedNode => {
    const members = filterNodes(graph, { clusters: [cluster] });
    return {
      id: cluster,
      type: 'cluster',
      clusterId: cluster,
      label: cluster,
      resourceCount: members.length,
      namespaceCount: [...graph.index.namespaces(cluster)].filter(Boolean).length,
      kindSummary: summaryOf(members),
    };
  });
  return { nodes, edges: [] };
}
