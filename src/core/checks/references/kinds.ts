import { kindKey } from '../../graph/ids.js';
import type { GraphNode, GroupKind } from '../../graph/types.js';
import { groupBy } from '../../objects/collections.js';
import type { Check, Report } from '../types.js';

/** Objects of a known kind that is written wrongly. No cluster takes them, and no rule would look into them. */
export const misnamedKinds: Check = {
  name: 'references',
  codes: { 'graph/wrong-kind': 'error' },
  predictsServer: true,
  prepare({ graph }) {
    const known = new Set(graph.table.kinds.map(kindKey));
    const byLowerCase = groupBy(graph.table.kinds, ({ kind }) => kind.toLowerCase());
    return (node) => {
      if (known.has(kindKey(node))) return [];
      const meant = byLowerCase.get(node.kind.toLowerCase())?.find((kind) => isLikelyTypoOf(node, kind));
      return meant ? [reportOf(node, meant)] : [];
    };
  },
};

/** A custom resource may share a name with any kind, but its group must have a dot. */
function isLikelyTypoOf(written: GroupKind, known: GroupKind): boolean {
  return known.group === written.group || !written.group.includes('.');
}

function reportOf(node: GraphNode, meant: GroupKind): Report {
  const field = meant.kind === node.kind ? 'apiVersion' : 'kind';
  const group = meant.group === '' ? 'the core group: write apiVersion: v1' : `the API group ${meant.group}`;
  return {
    code: 'graph/wrong-kind',
    field: [field],
    message: `${node.object.apiVersion} has no kind "${node.kind}".`,
    next: field === 'kind' ? `Did you mean "${meant.kind}"?` : `${meant.kind} belongs to ${group}.`,
  };
}
