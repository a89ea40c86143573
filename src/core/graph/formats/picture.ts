import { placeName } from '../ids.js';
import { OWNS, templateOwnerOf, workloadBehind } from '../owners.js';
import { isBroken } from '../resolve/faults.js';
import { type Presence, presenceOf } from '../resolve/presence.js';
import type { Graph } from '../store/graph.js';
import type { Address, GraphNode } from '../types.js';
import type { Listing } from '../views/listing.js';
import { CLUSTER_SCOPED, type View, type ViewNode } from '../views/view.js';

/** A graph or a view, reduced to what a tree or a drawing shows. */
export interface Picture {
  nodes: PictureNode[];
  edges: PictureEdge[];
}

export interface PictureNode {
  id: string;
  kind: string;
  name: string;
  /** The heading that the node stands under: its namespace and cluster. Empty for none. */
  place: string;
  /** A `broken` object has a broken reference. An `optional` one is missing, but nothing needs it. */
  state: Presence | 'broken' | 'optional';
  hasPods: boolean;
  /** What is folded into the node, such as `3 Pod`. */
  contents?: string;
  /** The names of several objects that are drawn as this one node. */
  stack?: string[];
}

export interface PictureEdge {
  from: string;
  to: string;
  type?: string;
  count?: number;
  /** Only for drawing: the edge is laid out against its direction, or merely holds two nodes together. */
  layout?: 'backward' | 'hidden';
}

/**
 * Leaves out what goes without saying: a Pod's edges, which repeat those of its workload, the edges to
 * the account that every namespace has, and a bound volume's edge back to its claim.
 */
export function pictureOfListing(graph: Graph, { resources, edges }: Listing): Picture {
  const listed = new Set(resources.map(({ id }) => id));
  const templated = new Set([...listed].filter((id) => hasListedTemplateOwner(graph, id, listed)));
  const bound = new Set(edges.filter(({ type }) => type === 'BINDS_VOLUME').map(({ to }) => to));
  const drawn = edges.filter(({ from, to, type }) => {
    if (type === 'RESERVED_FOR') return !bound.has(from);
    if (type === 'USES_SERVICEACCOUNT' && to.endsWith('/default') && !listed.has(to)) return false;
    return type === OWNS || !(templated.has(from) || templated.has(to));
  });
  const ids = new Set([...listed, ...drawn.flatMap(({ from, to }) => [from, to])]);
  return { nodes: [...ids].map((id) => pictureNode(graph, id)), edges: drawn };
}

function hasListedTemplateOwner(graph: Graph, id: string, listed: ReadonlySet<string>): boolean {
  const node = graph.node(id);
  const owner = node && templateOwnerOf(graph, node);
  return owner !== undefined && listed.has(owner.id);
}

export function pictureOfView(graph: Graph, view: View): Picture {
  const nodes = view.nodes.map((node): PictureNode => {
    const contents = contentsOf(node);
    if (node.level !== 'namespace') return { ...pictureNode(graph, node.id), contents };
    return {
      id: node.id,
      kind: 'Namespace',
      name: node.id.replace(CLUSTER_SCOPED, '(cluster)'),
      place: '',
      state: 'present',
      hasPods: false,
      contents,
    };
  });
  const edges = view.edges.filter(({ from, to }) => from !== to);
  return { nodes, edges: view.level === 'workload' ? withoutRepeats(graph, edges) : edges };
}

/** Of the edges of a ReplicaSet or Pod, keeps those that its workload does not have. */
function withoutRepeats(graph: Graph, edges: readonly PictureEdge[]): PictureEdge[] {
  const pairs = new Set(edges.map(({ from, to }) => `${from}\n${to}`));
  return edges.filter(({ from, to }) => {
    const node = graph.node(from);
    const workload = node && workloadBehind(graph, node);
    return workload === node || !pairs.has(`${workload?.id}\n${to}`);
  });
}

function contentsOf({ children_summary: summary }: ViewNode): string | undefined {
  return (
    summary &&
    Object.entries(summary)
      .map(([kind, count]) => `${count} ${kind}`)
      .join(', ')
  );
}

export function pictureNode(graph: Graph, id: string): PictureNode {
  const node = graph.node(id);
  const address = graph.addressAt(id) ?? { kind: '', name: id, namespace: '' };
  const state = stateOf(graph, address, node);
  const hasPods = node?.facts.pods !== undefined;
  return { id, kind: address.kind, name: address.name, place: placeName(address), state, hasPods };
}

function stateOf(graph: Graph, address: Address, node: GraphNode | undefined): PictureNode['state'] {
  if (node) return isBroken(graph, node) ? 'broken' : 'present';
  const presence = presenceOf(graph, address);
  if (presence !== 'missing') return presence;
  return graph.index.referencesTo(address).every(({ optional }) => optional) ? 'optional' : 'missing';
}

/** The note that is shown beside a node. */
export const STATE_NOTES: Readonly<Record<PictureNode['state'], string | undefined>> = {
  present: undefined,
  broken: 'broken',
  missing: 'missing',
  optional: 'absent, optional',
  expected: 'provided',
  unknown: 'not read',
};
