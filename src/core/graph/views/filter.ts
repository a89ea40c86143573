import type { Problem } from '../../objects/errors.js';
import { didYouMean } from '../../objects/suggest.js';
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

/** An object that is referred to but is not in the graph has no labels, so it is always shown. */
export function isShown(graph: Graph, id: string, filter: Filter): boolean {
  const node = graph.node(id);
  return node === undefined || passes(node, filter);
}

export function filterNodes(graph: Graph, filter: Filter = {}): GraphNode[] {
  return graph.nodes().filter((node) => passes(node, filter));
}

/** Warns of a filter that nothing passes, since a misspelt one would make any graph look clean. */
export function filterWarnings(graph: Graph, filter: Filter): Problem[] {
  const nodes = graph.nodes();
  const warning = { severity: 'warning', code: 'graph/empty-filter' } as const;
  function absent(part: 'namespace' | 'kind', names: readonly string[] = []): Problem[] {
    return names
      .filter((value) => !nodes.some((node) => node[part] === value))
      .map((value) => ({
        ...warning,
        message: `No object has the ${part} "${value}".`,
        next: didYouMean(value, new Set(nodes.map((node) => node[part]))),
      }));
  }
  const warnings = [...absent('namespace', filter.namespaces), ...absent('kind', filter.kinds)];
  const asked = { ...filter, hidden: undefined };
  if (warnings.length > 0 || nodes.length === 0 || nodes.some((node) => passes(node, asked))) return warnings;
  return [{ ...warning, message: 'No object passes the filters.' }];
}

/** The ids of the cluster-scoped objects that have nothing to do with a namespace, such as most of its ClusterRoles. */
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
