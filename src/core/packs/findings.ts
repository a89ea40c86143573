import type { Finding } from '../graph/check/check.js';
import { presenceOf } from '../graph/check/presence.js';
import { isActiveHolder } from '../graph/owners.js';
import type { Graph } from '../graph/store/graph.js';
import type { ExtraEdge, GraphNode, GroupKind } from '../graph/types.js';
import type { PackEdges } from './pack-edges.js';

interface DanglingOptions {
  holders: readonly GraphNode[];
  /** What the reference table has found, which is not said again. */
  known: readonly Finding[];
  /** The kinds that a cluster has, whether or not the graph has an object of them. */
  served: readonly GroupKind[];
}

/**
 * Edges from packs that lead to an object that does not exist. They are warnings, since a pack cannot say
 * whether the object is needed. Packs also make up kinds, such as `GitRepo`, so only real ones count.
 */
export function danglingEdges(
  graph: Graph,
  packEdges: PackEdges,
  { holders, known, served }: DanglingOptions,
): Finding[] {
  const groups = new Map([...served, ...graph.nodes()].map(({ kind, group }) => [kind, group]));
  const reported = new Set(known.map(pairOf));

  function isDangling({ cluster }: GraphNode, { to }: ExtraEdge): boolean {
    const group = graph.table.groupOf(to.kind) ?? groups.get(to.kind);
    if (group === undefined || graph.index.find({ ...to, cluster })) return false;
    // Where the pack and the graph disagree on the kind's scope, the object may be there under another id.
    if (graph.scopes.isClusterScoped(group, to.kind) !== (to.namespace === '')) return false;
    return presenceOf(graph, { ...to, cluster, group }) === 'missing';
  }

  return holders
    .filter((holder) => isActiveHolder(graph, holder))
    .flatMap((holder) => {
      const dangling = packEdges.derivedFrom(holder).filter((edge) => isDangling(holder, edge));
      return dangling.map((edge) => findingFor(graph, holder, edge));
    })
    .filter((finding) => !reported.has(pairOf(finding)));
}

function findingFor(graph: Graph, holder: GraphNode, { type, to }: ExtraEdge): Finding {
  const target = graph.index.idOf({ ...to, cluster: holder.cluster });
  return {
    severity: 'warning',
    code: 'pack/missing-object',
    holder: holder.id,
    target,
    field: '',
    message: `${holder.kind} "${holder.name}" has a ${type} edge to ${target}, which does not exist.`,
    at: holder.locate(),
    next: 'Add it, or declare it with --external if something else creates it.',
  };
}

function pairOf({ holder, target }: Finding): string {
  return JSON.stringify([holder, target]);
}
