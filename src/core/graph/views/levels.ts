import { groupBy } from '../../objects/collections.js';
import { toMermaid } from '../formats/mermaid.js';
import { pictureOfView } from '../formats/picture.js';
import { byId, compareText, placeName } from '../ids.js';
import { LONGEST_TEMPLATE_CHAIN, OWNS, ownerOf } from '../owners.js';
import type { Graph } from '../store/graph.js';
import type { GraphNode } from '../types.js';
import { type Filter, filterNodes, isShown, passes } from './filter.js';
import {
  CLUSTER_SCOPED,
  nodeFor,
  resourceNode,
  summaryOf,
  type UncountedNode,
  type View,
  viewOf,
} from './view.js';

const MOST_NEIGHBOURS = 30;

const AGGREGATED_KINDS = [
  'Deployment',
  'StatefulSet',
  'DaemonSet',
  'Job',
  'CronJob',
  'Service',
  'Ingress',
  'HTTPRoute',
];
const PLAIN_KINDS = [
  'ConfigMap',
  'Secret',
  'ServiceAccount',
  'PersistentVolumeClaim',
  'Gateway',
  'HorizontalPodAutoscaler',
];
const FOLDED_KINDS = ['Pod', 'ReplicaSet'];

function bucketOf({ cluster, namespace }: GraphNode): string {
  return placeName({ cluster, namespace: namespace || CLUSTER_SCOPED });
}

function childCounts(children?: readonly GraphNode[]): Partial<UncountedNode> {
  return children ? { children_count: children.length, children_summary: summaryOf(children) } : {};
}

/** One node per namespace, and the number of edges from each to each other. */
export function clusterView(graph: Graph, filter: Filter = {}): View {
  const nodes = filterNodes(graph, filter);
  const members = groupBy(nodes, bucketOf);
  const shown = [...members.keys()].sort(compareText).map((id): UncountedNode => {
    const counts = childCounts(members.get(id));
    return { id, type: 'aggregated', level: 'namespace', label: id, name: id, ...counts };
  });
  const edges = nodes.flatMap((node) => {
    return graph.outgoing(node.id).flatMap(({ to }) => {
      const target = graph.node(to);
      if (!target || target.namespace === node.namespace || !passes(target, filter)) return [];
      return { from: bucketOf(node), to: bucketOf(target) };
    });
  });
  return viewOf('cluster', shown, edges);
}

/** The main objects of the filter's namespaces, with Pods and ReplicaSets folded into their workloads. */
export function namespaceView(graph: Graph, filter: Filter): View {
  const nodes = filterNodes(graph, filter).sort(byId);
  const folded = filterNodes(graph, {
    clusters: filter.clusters,
    namespaces: filter.namespaces,
    kinds: FOLDED_KINDS,
  });
  const foldedInto = new Map(folded.map((node) => [node.id, workloadOf(graph, node).id]));
  const children = groupBy(folded, ({ id }) => foldedInto.get(id));

  const aggregated = nodes.filter(({ kind }) => AGGREGATED_KINDS.includes(kind));
  const plain = nodes.filter(({ kind }) => PLAIN_KINDS.includes(kind));
  const shown = aggregated.map((node): UncountedNode => {
    return {
      ...resourceNode(node),
      type: 'aggregated',
      level: 'workload',
      label: `${node.kind}/${node.name}`,
      ...childCounts(children.get(node.id)),
    };
  });
  const edges = [...aggregated, ...plain, ...folded]
    .flatMap(({ id }) => graph.outgoing(id))
    .map(({ from, to, type }) => ({
      from: foldedInto.get(from) ?? from,
      to: foldedInto.get(to) ?? to,
      type,
    }));
  return viewOf('namespace', [...shown, ...plain.map(resourceNode)], edges);
}

/** The first owner, or owner's owner, that is not folded itself. */
function workloadOf(graph: Graph, start: GraphNode): GraphNode {
  const chain = new Set([start]);
  for (const node of chain) {
    if (!FOLDED_KINDS.includes(node.kind)) return node;
    const owner = ownerOf(graph, node);
    if (owner && chain.size <= LONGEST_TEMPLATE_CHAIN) chain.add(owner);
  }
  return start;
}

/** An object, all that it owns, and what those refer to. */
export function workloadView(graph: Graph, root: string, filter: Filter = {}): View {
  const owned = new Set([root]);
  for (const id of owned) {
    for (const { from, type } of graph.incoming(id)) if (type === OWNS) owned.add(from);
  }
  const edges = [...owned]
    .flatMap((id) => graph.outgoing(id))
    .filter(({ to, type }) => type !== OWNS || owned.has(to));
  const others = shownIds(graph, [...owned, ...edges.map(({ to }) => to)], root, filter);
  const nodes = [root, ...others].sort(compareText).map((id) => nodeFor(graph, id));
  return viewOf('workload', nodes, edges);
}

/** An object and its neighbours. */
export function resourceView(graph: Graph, root: string, filter: Filter = {}): View {
  const edges = [...graph.incoming(root), ...graph.outgoing(root)];
  const ends = edges.flatMap(({ from, to }) => [from, to]);
  const neighbours = shownIds(graph, ends, root, filter);
  const nodes = [root, ...neighbours.slice(0, MOST_NEIGHBOURS)].map((id) => nodeFor(graph, id));
  const view = viewOf('resource', nodes, edges);
  if (neighbours.length > MOST_NEIGHBOURS) view.truncated = true;
  if (nodes.length <= MOST_NEIGHBOURS) view.mermaid = toMermaid(pictureOfView(graph, view), 'TD');
  return view;
}

function shownIds(graph: Graph, ids: readonly string[], root: string, filter: Filter): string[] {
  const shown = [...new Set(ids)].filter((id) => id !== root && isShown(graph, id, filter));
  return shown.sort(compareText);
}
