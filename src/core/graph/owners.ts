import { listAt, stringAt, valueAt } from '../objects/data.js';
import { isNamed, type NamedReference, POD } from './facts/types.js';
import type { Graph } from './store/graph.js';
import type { GraphNode } from './types.js';

export const OWNS = 'OWNS';

/** Real chains of owners have two or three links, so a longer one is taken for a loop. */
export const LONGEST_TEMPLATE_CHAIN = 10;

/** The reference to the owner that controls a node, or else to its first. */
export function ownerReferenceOf(node: GraphNode): NamedReference | undefined {
  if (!node.object.metadata.ownerReferences) return undefined;
  const owners = node.facts.references.filter(isNamed).filter(({ rule }) => rule.type === OWNS);
  return owners.find(({ field }) => valueAt(node.object, [...field.slice(0, -1), 'controller'])) ?? owners[0];
}

export function ownerOf(graph: Graph, node: GraphNode): GraphNode | undefined {
  const reference = ownerReferenceOf(node);
  return reference && graph.index.find(reference.target);
}

/** The owner whose pod template a node was created from. */
export function templateOwnerOf(graph: Graph, node: GraphNode): GraphNode | undefined {
  const owner = node.facts.pods && ownerOf(graph, node);
  return owner?.facts.pods ? owner : undefined;
}

/** The Deployment of a Pod or a ReplicaSet. A node that no template made is its own workload. */
export function workloadBehind(graph: Graph, start: GraphNode): GraphNode {
  let node = start;
  for (let step = 0; step < LONGEST_TEMPLATE_CHAIN; step++) {
    const owner = templateOwnerOf(graph, node);
    if (!owner) return node;
    node = owner;
  }
  return start;
}

/**
 * Whether a node's references are checked. Those of a finished Job or Pod are not. Nor are those of what a workload
 * created from its template, since it is normal for an old ReplicaSet to name an old release's ConfigMap.
 */
export function isActive(graph: Graph, node: GraphNode): boolean {
  if (!node.facts.pods) return true;
  if (node.live && isFinished(node)) return false;
  const owner = ownerReferenceOf(node)?.target;
  if (!owner || !graph.table.rulesFor({ group: owner.group ?? '', kind: owner.kind }).pods) return true;
  return !node.live && !graph.index.find(owner);
}

/** The workloads whose pods a Service or a budget selects. Each stands for its ReplicaSets and Pods. */
export function selectedWorkloads(graph: Graph, selector: GraphNode): GraphNode[] {
  return selector.facts.references.flatMap((reference) => {
    if (isNamed(reference) || reference.selection.kind !== POD) return [];
    return [...graph.index.matches(reference.selection, selector.cluster)].filter((node) =>
      isActive(graph, node),
    );
  });
}

function isFinished({ kind, object }: GraphNode): boolean {
  if (kind === 'Pod') return ['Succeeded', 'Failed'].includes(stringAt(object, ['status', 'phase']) ?? '');
  if (kind !== 'Job') return false;
  return listAt(object, ['status', 'conditions']).some((condition) => {
    const isEnd = ['Complete', 'Failed'].includes(stringAt(condition, ['type']) ?? '');
    return isEnd && stringAt(condition, ['status']) === 'True';
  });
}
