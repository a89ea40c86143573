import { listAt, stringAt } from '../../objects/data.js';
import { describePath } from '../../objects/origin.js';
import { byId } from '../ids.js';
import type { Graph } from '../store/graph.js';
import type { Edge, GraphNode } from '../types.js';
import { type Filter, filterNodes, isShown } from './filter.js';

/** KubeAtlas's shape for an object, with its id. It has no spec and no data. */
export interface Resource {
  id: string;
  kind: string;
  name: string;
  namespace: string;
  groupVersion: string;
  labels?: Record<string, string>;
  annotations?: Record<string, string>;
  ownerReferences?: { kind?: string; name?: string; uid?: string }[];
  uid?: string;
  resourceVersion?: string;
  clusterId?: string;
}

export interface ListedEdge extends Omit<Edge, 'field'> {
  /** Such as `spec.template.spec.volumes[0].secret.secretName`. */
  field?: string;
}

export interface Listing {
  resources: Resource[];
  edges: ListedEdge[];
}

export function resourceOf({ id, kind, name, namespace, cluster, object }: GraphNode): Resource {
  const { labels, annotations, uid, resourceVersion } = object.metadata;
  const owners = listAt(object.metadata, ['ownerReferences']).map((owner) => ({
    kind: stringAt(owner, ['kind']),
    name: stringAt(owner, ['name']),
    uid: stringAt(owner, ['uid']),
  }));
  return {
    id,
    kind,
    name,
    namespace,
    groupVersion: object.apiVersion,
    labels: labels ?? undefined,
    annotations: annotations ?? undefined,
    ownerReferences: owners.length > 0 ? owners : undefined,
    uid,
    resourceVersion,
    clusterId: cluster,
  };
}

export function listedEdge({ from, to, type, field, attributes }: Edge): ListedEdge {
  return { from, to, type, field: describePath(field) || undefined, attributes };
}

/** The objects that pass a filter, with their edges to each other and to what is not in the graph. */
export function listGraph(graph: Graph, filter: Filter = {}): Listing {
  const edges = graph
    .edges()
    .filter(({ from, to }) => isShown(graph, from, filter) && isShown(graph, to, filter));
  return { resources: filterNodes(graph, filter).sort(byId).map(resourceOf), edges: edges.map(listedEdge) };
}
