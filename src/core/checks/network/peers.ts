import { isNamed, POD, type SelectorReference } from '../../graph/facts/types.js';
import { describeSelector } from '../../graph/labels.js';
import { faultsOf } from '../../graph/resolve/faults.js';
import type { Graph } from '../../graph/store/graph.js';
import type { GraphNode } from '../../graph/types.js';
import { Adviser } from '../references/advice.js';
import type { Check } from '../types.js';
import { describeObject } from '../wording.js';

/** Rules of a NetworkPolicy that allow nothing, since their pod selector matches no pod. */
export const unmatchedPeers: Check = {
  name: 'network',
  codes: { 'network/unmatched-peer': 'warning' },
  prepare({ graph }) {
    const adviser = new Adviser(graph);
    return (policy) => {
      if (policy.kind !== 'NetworkPolicy') return [];
      const selectors = policy.facts.references.flatMap((reference) => (isNamed(reference) ? [] : reference));
      const unmatched = selectors.filter((reference) => matchesNoPod(graph, policy, reference));
      // A policy that selects no pod is idle, and has a finding of its own.
      if (unmatched.some(({ rule }) => rule.type === 'SELECTS_NP')) return [];
      return unmatched.map(({ rule, field, selection }) => {
        const selector = describeSelector(selection.labels);
        const direction = rule.type === 'ALLOWS_FROM' ? 'from' : 'to';
        return {
          code: 'network/unmatched-peer',
          part: selector,
          field: [...field, 'podSelector'],
          message: `${describeObject(policy)} allows traffic ${direction} pods with ${selector}, and there are none.`,
          next: adviser.forNoMatch(selection, policy),
        };
      });
    };
  },
};

function matchesNoPod(graph: Graph, policy: GraphNode, reference: SelectorReference): boolean {
  const { kind, labels } = reference.selection;
  if (kind !== POD || labels.length === 0) return false;
  return faultsOf(graph, policy, { ...reference, optional: false }).some(({ what }) => what === 'no-match');
}
