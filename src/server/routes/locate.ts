import { z } from 'zod';
import { plainId } from '../../core/graph/ids.js';
import type { Graph } from '../../core/graph/store/graph.js';
import type { Address, GraphNode } from '../../core/graph/types.js';
import { type Filter, filterNodes } from '../../core/graph/views/filter.js';
import { resourceOf } from '../../core/graph/views/listing.js';
import { HttpError } from '../errors.js';
import type * as schemas from '../schemas.js';
import type { Served } from '../served.js';

/* From the parts of a request to the objects that it means, and back. */

export const OBJECT_PATH = ':namespace/:kind/:name';

export const clusterQuery = { cluster: z.string().optional().describe('One cluster of a federated graph.') };
export const scopeQuery = {
  ...clusterQuery,
  namespace: z.string().optional().describe('Only this namespace.'),
};

export interface Scope {
  cluster?: string;
  namespace?: string;
}

/** `_` in a path, and `_cluster` in the cluster view, stand for objects that have no namespace. */
export function namespaceIn(text: string): string {
  return text === '_' || text === '_cluster' ? '' : text;
}

export function checkCluster({ clusters }: Served, cluster: string): string {
  if (clusters.includes(cluster)) return cluster;
  const known =
    clusters.length > 0 ? `The clusters are ${clusters.join(', ')}.` : 'The graph is not federated.';
  throw new HttpError('invalid_argument', `There is no cluster "${cluster}". ${known}`);
}

export function filterFor(served: Served, { cluster, namespace }: Scope): Filter {
  return {
    clusters: cluster === undefined ? [] : [checkCluster(served, cluster)],
    namespaces: namespace === undefined ? [] : [namespaceIn(namespace)],
  };
}

export function nodesIn(served: Served, scope: Scope): GraphNode[] {
  return filterNodes(served.graph, filterFor(served, scope));
}

/** The id that some parts spell, whether or not there is such an object. */
export function idFor(served: Served, parts: Scope & { kind?: string; name?: string }): string {
  const { cluster, namespace = '', kind, name } = parts;
  if (kind === undefined || name === undefined) {
    throw new HttpError('invalid_argument', 'Name the object with namespace, kind and name, or with id.');
  }
  if (cluster !== undefined) checkCluster(served, cluster);
  else if (served.clusters.length > 0) {
    throw new HttpError(
      'invalid_argument',
      `cluster is required. The clusters are ${served.clusters.join(', ')}.`,
    );
  }
  return plainId({ cluster, namespace: namespaceIn(namespace), kind, name });
}

/** The id of an object that is in the graph, or that something in the graph refers to. */
export function requireId(graph: Graph, id: string): string {
  if (graph.node(id) || graph.incoming(id).length > 0) return id;
  throw new HttpError('not_found', `There is no ${id}, and nothing refers to it.`);
}

export function requireNode(graph: Graph, id: string): GraphNode {
  const node = graph.node(id);
  if (node) return node;
  throw new HttpError('not_found', `There is no ${id}.`);
}

/** A reference may name something that no id can spell, such as a kind with a slash in it. */
export function addressOf(graph: Graph, id: string): Address {
  return graph.addressAt(id) ?? { namespace: '', kind: '', name: id };
}

/** A resource for any id, also that of an object that is only referred to. */
export function resourceAt(graph: Graph, id: string): z.output<typeof schemas.resource> {
  const node = graph.node(id);
  if (node) return resourceOf(node);
  const { cluster, namespace, kind, name } = addressOf(graph, id);
  return { id, kind, name, namespace, clusterId: cluster, missing: true };
}
