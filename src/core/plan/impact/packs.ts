import { DANGLING_PACK_EDGE } from '../../checks/references/pack-edges.js';
import type { Finding } from '../../checks/types.js';
import type { Read } from '../../graph/reads.js';
import { Graph } from '../../graph/store/graph.js';
import { layOver } from '../../graph/store/overlay.js';
import type { GroupKind } from '../../graph/types.js';
import type { SourcedObject } from '../../objects/object.js';
import { matches } from '../../packs/contract.js';
import { addPackEdges } from '../../packs/rules.js';
import type { Pack } from '../../packs/types.js';

interface PackContext {
  packs: readonly Pack[];
  /** The kinds that the cluster has. */
  served: readonly GroupKind[];
}

interface PackChange extends PackContext {
  written: readonly SourcedObject[];
  isDeleting: boolean;
}

/**
 * The lists to read for rule packs: the targets of the written objects' edges, and the referrers that may lose a
 * target.
 */
export async function packReads(
  { table, scopes }: Graph,
  { packs, served, written, isDeleting }: PackChange,
): Promise<Read[]> {
  if (packs.length === 0) return [];
  const alone = new Graph({ table, scopes });
  layOver(alone, written);
  const packEdges = await addPackEdges(alone, packs);
  const resources = alone.nodes().flatMap((node) => packEdges?.derivedFrom(node).map(({ to }) => to) ?? []);
  // A rule for every object is no reason to read a whole cluster.
  const narrowRules = packs.flatMap(({ rules }) => rules).filter(({ match }) => match.group || match.kind);

  return served.flatMap(({ group, kind }): Read[] => {
    if (isDeleting && narrowRules.some((rule) => matches(rule, { group, kind }))) return [{ group, kind }];
    const namespaces = new Set(resources.filter((to) => to.kind === kind).map((to) => to.namespace));
    return Array.from(namespaces, (each) => ({ group, kind, namespace: each }));
  });
}

/** Packs run only on the changed graph. A live object's edge dangled before too, unless its target is deleted. */
export function isOldPackFinding(graph: Graph, finding: Finding, deletedIds: ReadonlySet<string>): boolean {
  const { code, holder, target } = finding;
  return code === DANGLING_PACK_EDGE && graph.node(holder)?.live === true && !deletedIds.has(target);
}
