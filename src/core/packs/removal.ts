import type { Finding } from '../graph/check/check.js';
import { speaksForItself } from '../graph/owners.js';
import type { Graph } from '../graph/store/graph.js';
import type { GroupKind } from '../graph/types.js';
import type { Problem } from '../objects/errors.js';
import { matches } from './contract.js';
import { addPackEdges } from './rules.js';
import type { Pack } from './types.js';

/** The served kinds that packs have rules for. A rule for every object is no reason to read a whole cluster. */
export function kindsWithRules(packs: readonly Pack[], served: readonly GroupKind[]): GroupKind[] {
  const rules = packs.flatMap((pack) => pack.rules).filter(({ match }) => match.group || match.kind);
  return served
    .filter((kind) => rules.some((rule) => matches(rule, kind)))
    .map(({ group, kind }) => ({ group, kind }));
}

export interface Removal {
  /** Ids of the objects that would be deleted. */
  doomed: ReadonlySet<string>;
  /** Ids of the objects that are not expected to go on working. */
  retired: ReadonlySet<string | undefined>;
  /** What the reference table has found already. */
  broken: readonly Finding[];
}

/** Runs packs on a graph as a change would leave it, and warns of their edges to what the change deletes. */
export async function strandedUsers(
  graph: Graph,
  packs: readonly Pack[],
  { doomed, retired, broken }: Removal,
): Promise<Problem[]> {
  const packEdges = doomed.size > 0 ? await addPackEdges(graph, packs) : undefined;
  if (!packEdges) return [];
  const edges = [...doomed].flatMap((id) => graph.incoming(id)).filter(({ field }) => field.length === 0);
  const stranded = edges.flatMap(({ from, to, type }): Problem[] => {
    const user = graph.node(from);
    if (!user || retired.has(from) || !speaksForItself(graph, user)) return [];
    if (broken.some(({ holder, target }) => holder === from && target === to)) return [];
    return [
      {
        severity: 'warning',
        code: 'pack/missing-object',
        message: `${to} would be deleted, but ${from} has a ${type} edge to it.`,
        at: user.locate(),
        next: `If ${from} needs it, keep it.`,
      },
    ];
  });
  return [...packEdges.warnings, ...stranded];
}
