import { type Contents, EVERY_NAMESPACE, POD, type Selection } from '../facts/types.js';
import { matchesLabels } from '../labels.js';
import { workloadBehind } from '../owners.js';
import type { Graph } from '../store/graph.js';
import { nameList, rootOf } from '../table/value.js';
import type { Address, GraphNode } from '../types.js';
import { builtInRulesFor, isExternal, validBuiltInRules } from './expected.js';

/* The keys, ports and labels that a reference will find once all is deployed. */

const cache = new WeakMap<GraphNode, Contents>();

function contentsOf({ table }: Graph, node: GraphNode): Contents {
  const cached = cache.get(node);
  if (cached) return cached;
  const { keys, ports } = table.rulesFor(node);
  const root = rootOf(node.object);
  const contents = { keys: keys && nameList(keys, root), ports: ports && nameList(ports, root) };
  cache.set(node, contents);
  return contents;
}

/** What each source of an object puts into it. Empty if nothing makes the object. */
export function contentsAt(graph: Graph, address: Address): Contents[] {
  const node = graph.index.find(address);
  const creations = graph.index.creationsOf(address);
  // The keys and ports of an external object are not known, so any is accepted.
  const declared = isExternal(graph, address) ? [{}] : [];
  // A cluster shows what an external object really has; a file may be only a placeholder for it.
  if (node) return [contentsOf(graph, node), ...creations, ...(node.live ? [] : declared)];
  const builtIn = validBuiltInRules(graph, address);
  const isMade = builtIn.length + declared.length > 0 || creations.some(({ onlyAddsKeys }) => !onlyAddsKeys);
  return isMade ? [...builtIn, ...declared, ...creations] : [];
}

/** The contents of each match of a selection, including the objects that are yet to be made. */
export function* contentsMatching(graph: Graph, selection: Selection, cluster?: string): Iterable<Contents> {
  for (const node of graph.index.matches(selection, cluster)) {
    const contents =
      selection.kind === POD ? podsAfterRollout(graph, node, selection) : contentsOf(graph, node);
    if (contents) yield contents;
  }
  for (const namespace of selection.namespaces ?? [undefined]) {
    const created = [
      ...graph.index.labelledCreationsIn({ cluster, namespace: namespace ?? EVERY_NAMESPACE }),
    ];
    const expected = [
      ...builtInRulesFor(graph, { ...selection, namespace }),
      ...created.filter(({ target }) => isSelectedAs(graph, selection.kind, target)),
    ];
    yield* expected.filter(({ labels }) => labels && matchesLabels(selection.labels, labels));
  }
}

function isSelectedAs({ table }: Graph, selected: string, { group = '', kind }: Address): boolean {
  return selected === POD ? table.rulesFor({ group, kind }).pods !== undefined : kind === selected;
}

/**
 * A workload's old ReplicaSets must not hide that its template no longer matches. Its Pods still count,
 * since they may have gained labels. If the sources have a new template, they count with its labels and ports.
 */
function podsAfterRollout(graph: Graph, node: GraphNode, selection: Selection): Contents | undefined {
  const workload = workloadBehind(graph, node);
  if (workload === node) return node.facts.pods;
  if (node.kind !== POD) return undefined;
  if (workload.live) return node.facts.pods;
  const labels = { ...node.facts.pods?.labels, ...workload.facts.pods?.labels };
  return matchesLabels(selection.labels, labels) ? workload.facts.pods : undefined;
}
