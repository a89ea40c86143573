import { groupBy } from '../../objects/collections.js';
import { kindKey } from '../ids.js';
import type { Graph } from '../store/graph.js';
import type { GraphNode, GroupKind } from '../types.js';
import type { Finding } from './check.js';

/** Objects of a known kind that is written wrongly. No cluster takes them, and no rule would look into them. */
export function findMisnamedKinds(graph: Graph, holders: readonly GraphNode[] = graph.nodes()): Finding[] {
  const known = new Set(graph.table.kinds.map(kindKey));
  const byLowerCase = groupBy(graph.table.kinds, ({ kind }) => kind.toLowerCase());
  const unknown = holders.filter((node) => !node.live && !known.has(kindKey(node)));
  return unknown.flatMap((node) => {
    const meant = byLowerCase.get(node.kind.toLowerCase())?.find((kind) => isLikelyTypoOf(node, kind));
    return meant ? findingOf(node, meant) : [];
  });
}

/** A custom resource may share a name with any kind, but its group must have a dot. */
function isLikelyTypoOf(written: GroupKind, known: GroupKind): boolean {
  return known.group === written.group || !written.group.includes('.');
}

function findingOf(node: GraphNode, meant: GroupKind): Finding {
  const field = meant.kind === node.kind ? 'apiVersion' : 'kind';
  const group = meant.group === '' ? 'the core group: write apiVersion: v1' : `the API group ${meant.group}`;
  return {
    severity: 'error',
    code: 'graph/wrong-kind',
    holder: node.id,
    target: node.id,
    field,
    message: `${node.object.apiVersion} has no kind "${node.kind}".`,
    at: node.locate([field]),
    next: field === 'kind' ? `Did you mean "${meant.kind}"?` : `${meant.kind} belongs to ${group}.`,
  };
}
