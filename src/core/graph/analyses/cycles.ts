import { listAt, stringAt } from '../../objects/data.js';
import { byId, compareText } from '../ids.js';
import { CREATES } from '../store/edges.js';
import type { Graph } from '../store/graph.js';
import type { Edge, GraphNode } from '../types.js';
import { stronglyConnected } from './strongly-connected.js';

/** These edges close loops in healthy apps, such as that of a StatefulSet and its Service. */
const RETURN_EDGES = new Set([CREATES, 'USES_SERVICE', 'RESERVED_FOR', 'CONNECTS_TO']);
const INTENTIONAL = 'kubeatlas.io/intentional-cycle';

export interface Cycle {
  /** Ids, sorted. */
  members: string[];
  category: 'bootstrap-cert' | 'intentional' | 'unknown';
}

/** The groups of objects in which each depends, in the end, on every other. */
export function findCycles(graph: Graph): Cycle[] {
  const components = stronglyConnected(graph.nodes(), (node) => {
    const edges = graph.outgoing(node.id).filter(({ type }) => !RETURN_EDGES.has(type));
    return edges.flatMap(({ to }) => graph.node(to) ?? []);
  });
  return components
    .filter((members) => members.length > 1)
    .map((members) => ({ members: members.sort(byId).map(({ id }) => id), category: categoryOf(members) }))
    .sort((a, b) => compareText(a.members[0] ?? '', b.members[0] ?? ''));
}

export function edgesOfCycle(graph: Graph, { members }: Cycle): Edge[] {
  const inside = new Set(members);
  return members.flatMap((id) => graph.outgoing(id)).filter(({ to }) => inside.has(to));
}

function isSecretOwnedBy({ kind, object }: GraphNode, owner: GraphNode): boolean {
  const owners = listAt(object, ['metadata', 'ownerReferences']);
  return kind === 'Secret' && owners.some((each) => stringAt(each, ['name']) === owner.name);
}

function categoryOf(members: readonly GraphNode[]): Cycle['category'] {
  const [a, b, third] = members;
  if (a && b && !third && (isSecretOwnedBy(a, b) || isSecretOwnedBy(b, a))) return 'bootstrap-cert';
  const isIntended = members.some(({ object }) => object.metadata.annotations?.[INTENTIONAL] === 'true');
  return isIntended ? 'intentional' : 'unknown';
}
