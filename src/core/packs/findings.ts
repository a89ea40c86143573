import type { Finding } from '../graph/check/check.js';
import { presenceOf } from '../graph/check/presence.js';
import { speaksForItself } from '../graph/owners.js';
import type { Graph } from '../graph/store/graph.js';
import type { GraphNode } from '../graph/types.js';
import type { PackEdges } from './pack-edges.js';

/**
 * Edges from packs that lead to an object that does not exist. They are warnings, since a pack cannot say
 * whether the object is needed. Packs also make up kinds, such as `GitRepo`, so only real ones count.
 */
export function danglingEdges(graph: Graph, packEdges: PackEdges, holders: readonly GraphNode[]): Finding[] {
  const groups = new Map(graph.nodes().map(({ kind, group }) => [kind, group]));
  function findingsFor(holder: GraphNode): Finding[] {
    return packEdges.derivedFrom(holder).flatMap(({ type, to }): Finding[] => {
      const group = graph.table.groupOf(to.kind) ?? groups.get(to.kind);
      const target = { ...to, cluster: holder.cluster };
      if (group === undefined || graph.index.find(target)) return [];
      // The pack and the graph disagree on the kind's scope, so the object may be there under another id.
      if (graph.scopes.isClusterScoped(group, to.kind) !== (to.namespace === '')) return [];
      if (presenceOf(graph, { ...target, group }) !== 'missing') return [];
      const id = graph.index.idOf(target);
      return [
        {
          severity: 'warning',
          code: 'pack/missing-object',
          holder: holder.id,
          target: id,
          field: '',
          message: `${holder.kind} "${holder.name}" has a ${type} edge to ${id}, which does not exist.`,
          at: holder.locate(),
          next: 'Add it, or declare it with --external if something else creates it.',
        },
      ];
    });
  }
  return holders.filter((holder) => speaksForItself(graph, holder)).flatMap(findingsFor);
}
