import { listAt, textOf, valueAt } from '../../../objects/data.js';
import { describeSelector, readSelector } from '../../labels.js';
import { type Direction, policiesFor, usesHostNetwork } from '../../network/policies.js';
import { protocolOf } from '../../network/services.js';
import type { Graph } from '../../store/graph.js';
import type { GraphNode } from '../../types.js';
import type { PolicyEffect } from './types.js';

const PEER_FIELDS = { ingress: 'from', egress: 'to' } as const;

/** The rules of the NetworkPolicies that isolate a workload, in words. */
export function policyEffectsOn(graph: Graph, workload: GraphNode): PolicyEffect[] {
  const effects = new Map<GraphNode, PolicyEffect>();
  for (const direction of ['ingress', 'egress'] as const) {
    for (const policy of policiesFor(graph, workload, direction)) {
      const effect = effects.get(policy) ?? { id: policy.id, directions: [], rules: [] };
      effect.directions.push(direction);
      effect.rules.push(...describeRules(policy, direction));
      effects.set(policy, effect);
    }
  }
  return effects.size > 0 && usesHostNetwork(graph, workload) ? [] : [...effects.values()];
}

function describeRules({ object }: GraphNode, direction: Direction): string[] {
  const rules = listAt(object, ['spec', direction]);
  if (rules.length === 0) return [`Blocks all ${direction} that no other policy allows.`];
  const field = PEER_FIELDS[direction];
  return rules.map((rule) => {
    const peers = listAt(rule, [field]).map(describePeer).join(' or ') || 'anywhere';
    const ports = listAt(rule, ['ports']).map(describePort).join(', ') || 'any port';
    return `Allows ${direction} ${field} ${peers}, on ${ports}.`;
  });
}

function describePeer(peer: unknown): string {
  const block = valueAt(peer, ['ipBlock']);
  if (block) {
    const exceptions = listAt(block, ['except']).map(textOf).join(' and ');
    return textOf(valueAt(block, ['cidr'])) + (exceptions && ` except ${exceptions}`);
  }
  const labelsAt = (field: string): string => describeSelector(readSelector(valueAt(peer, [field])));
  const pods = labelsAt('podSelector') ? `Pods with ${labelsAt('podSelector')}` : 'all Pods';
  if (!valueAt(peer, ['namespaceSelector'])) return `${pods} in this namespace`;
  const namespaces = labelsAt('namespaceSelector');
  return namespaces ? `${pods} in namespaces with ${namespaces}` : `${pods} in any namespace`;
}

function describePort(entry: unknown): string {
  const range = [valueAt(entry, ['port']), valueAt(entry, ['endPort'])].filter(Boolean).map(textOf).join('-');
  return range ? `${protocolOf(entry)} ${range}` : `any ${protocolOf(entry)} port`;
}
