import { isNamed } from '../../graph/facts/types.js';
import { presenceOf } from '../../graph/resolve/presence.js';
import type { Graph } from '../../graph/store/graph.js';
import type { Address, GraphNode } from '../../graph/types.js';
import type { Check } from '../types.js';
import { describeObject } from '../wording.js';

export const DANGLING_PACK_EDGE = 'pack/missing-object';

/**
 * Edges from packs that lead to an object that does not exist. They are warnings, since a pack cannot say
 * whether the object is needed. Packs also make up kinds, such as `GitRepo`, so only real ones count.
 */
export const danglingPackEdges: Check = {
  name: 'references',
  codes: { [DANGLING_PACK_EDGE]: 'warning' },
  prepare({ graph, packEdges, served = [] }) {
    if (!packEdges) return () => [];
    const groups = new Map([...served, ...graph.nodes()].map(({ kind, group }) => [kind, group]));
    return (node) => {
      return packEdges.derivedFrom(node).flatMap(({ type, to }) => {
        const address = { ...to, cluster: node.cluster };
        const target = graph.index.idOf(address);
        const group = graph.table.groupOf(to.kind) ?? groups.get(to.kind);
        if (!isMissing(graph, address, group) || hasReferenceTo(graph, node, target)) return [];
        return {
          code: DANGLING_PACK_EDGE,
          target,
          field: [],
          message: `${describeObject(node)} has a ${type} edge to ${target}, which does not exist.`,
          next: 'Add it, or declare it with --external if something else creates it.',
        };
      });
    };
  },
};

function isMissing(graph: Graph, address: Address, group: string | undefined): boolean {
  if (group === undefined || graph.index.find(address)) return false;
  // Where the pack and the graph disagree on the kind's scope, the object may be there under another id.
  if (graph.scopes.isClusterScoped(group, address.kind) !== (address.namespace === '')) return false;
  return presenceOf(graph, { ...address, group }) === 'missing';
}

/** The check of references reports those, and knows more about them. */
function hasReferenceTo({ index }: Graph, { facts }: GraphNode, id: string): boolean {
  return facts.references.some((each) => isNamed(each) && !each.optional && index.idOf(each.target) === id);
}
