import { POD } from '../facts/types.js';
import type { Graph } from '../store/graph.js';
import type { Address, GraphNode, NamespaceAddress } from '../types.js';
import { contentsAt } from './contents.js';
import type { Collection } from './expected.js';
import { unseenSources } from './unseen.js';

/**
 * - `present`: in the graph.
 * - `expected`: made by a controller or by the cluster, or declared as external.
 * - `missing`: known not to exist.
 * - `unknown`: lies where nothing was read.
 */
export type Presence = 'present' | 'expected' | 'missing' | 'unknown';

export function presenceOf(graph: Graph, address: Address): Presence {
  if (graph.index.find(address)) return 'present';
  if (contentsAt(graph, address).length > 0) return 'expected';
  return isFullyKnown(graph, address) ? 'missing' : 'unknown';
}

/** Whether the graph holds every object of a collection, so that an absent one is known to be missing. */
export function isFullyKnown(graph: Graph, collection: Collection, referrer?: GraphNode): boolean {
  if (unseenSources(graph, collection, referrer).length > 0) return false;
  const { cluster, group, kind, namespace } = collection;
  const coverage = graph.coverage(cluster);
  if (coverage) return group !== undefined && coverage.covers(group, kind, namespace ?? '');

  // Files are taken to be all that is deployed to the namespaces that they put objects in.
  if (namespace === undefined || graph.table.rulesFor({ group: group ?? '', kind }).supplied) return false;
  if (namespace === '') return true;
  return !namespace.startsWith('kube-') && graph.index.hasObjectsIn({ cluster, namespace });
}

/**
 * Whether files only add objects to a namespace that others use too, such as `monitoring`. That is so when they
 * do not create the namespace, and run workloads in another.
 */
export function isSharedNamespace(graph: Graph, { cluster, namespace }: NamespaceAddress): boolean {
  const { index } = graph;
  const definition = index.find({ cluster, group: '', kind: 'Namespace', namespace: '', name: namespace });
  if (definition || graph.coverage(cluster)) return false;
  for (const other of index.namespaces(cluster)) {
    if (other !== namespace && hasWorkloads(graph, { cluster, namespace: other })) return true;
  }
  return false;
}

/** Whether the sources have a workload in a namespace. */
export function hasWorkloads({ index }: Graph, { cluster, namespace }: NamespaceAddress): boolean {
  for (const workload of index.matches({ kind: POD, namespaces: [namespace], labels: [] }, cluster)) {
    if (!workload.live) return true;
  }
  return false;
}
