import { listAt, stringAt } from '../../objects/data.js';
import { byId, compareText } from '../ids.js';
import { CREATES } from '../store/edges.js';
import type { Graph } from '../store/graph.js';
import type { GraphNode } from '../types.js';
import { stronglyConnected } from './strongly-connected.js';

/** Each is one half of a pair that Kubernetes asks for, such as a StatefulSet and its Service. */
const RETURN_EDGES = new Set([CREATES, 'USES_SERVICE', 'RESERVED_FOR']);
const INTENTIONAL = 'kubeatlas.io/intentional-cycle';

export interface Cycle {
  /** Ids, sorted. */
  members: string[];
  category: 'bootstrap-cert' | 'intentional' | 'unknown';
}

/** The groups of objects in which each depends, in the end, on every other. */
export function findCycles(graph: Graph): Cycle[] {
  const components = stronglyConnected(graph.nodes(), (node) => {
    return graph
      .outgoing(node.id)
      .flatMap(({ to, type }) => (RETURN_EDGES.has(type) ? [] : (graph.node(to) ?? [])));
  });
  return components
    .filter((members) => members.length > 1)
    .map((members) => ({ members: members.sort(byId).map(({ id }) => id), category: categoryOf(members) }))
    .sort((a, b) => compareText(a.members[0] ?? '', b.members[0] ?? ''));
}

function categoryOf(members: readonly GraphNode[]): Cycle['category'] {
  const isBootstrap = (secret: GraphNode): boolean => {
    const owners = listAt(secret.object, ['metadata', 'ownerReferences']).map((each) =>
      stringAt(each, ['name']),
    );
    return (
      secret.kind === 'Secret' && members.some((other) => other !== secret && owners.includes(other.name))
    );
  };
  if (members.length === 2 && members.some(isBootstrap)) return 'bootstrap-cert';
  const isIntended = members.some(({ object }) => object.metadata.annotations?.[INTENTIONAL] === 'true');
  return isIntended ? 'intentional' : 'unknown';
}
