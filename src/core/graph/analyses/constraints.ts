import { listAt, valueAt } from '../../objects/data.js';
import { compareText } from '../ids.js';
import type { Graph } from '../store/graph.js';
import type { Edge, GraphNode } from '../types.js';

export const ENGINES = ['gatekeeper', 'kyverno'] as const;
type Engine = (typeof ENGINES)[number];

interface Constraint {
  node: GraphNode;
  engine: Engine;
}

function engineOf({ group, kind }: GraphNode): Engine | undefined {
  if (group === 'constraints.gatekeeper.sh') return 'gatekeeper';
  return group === 'kyverno.io' && ['Policy', 'ClusterPolicy'].includes(kind) ? 'kyverno' : undefined;
}

/** The admission policies among the nodes, by name. */
export function findConstraints(nodes: readonly GraphNode[]): Constraint[] {
  const constraints = nodes.flatMap((node) => {
    const engine = engineOf(node);
    return engine ? { node, engine } : [];
  });
  return constraints.sort(
    (a, b) => compareText(a.node.name, b.node.name) || compareText(a.node.id, b.node.id),
  );
}

/** The violations in the engine's own last report. Keelson evaluates no policy. */
export function isViolation({ attributes }: Pick<Edge, 'attributes'>): boolean {
  return attributes?.violated === 'true' || attributes?.result === 'fail';
}

export function countViolations(graph: Graph, { node, engine }: Constraint): number {
  if (engine === 'kyverno') return graph.outgoing(node.id).filter(isViolation).length;
  // Gatekeeper lists only the first few.
  const total = valueAt(node.object, ['status', 'totalViolations']);
  return typeof total === 'number' ? total : listAt(node.object, ['status', 'violations']).length;
}
