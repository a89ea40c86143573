import { isDeepStrictEqual } from 'node:util';
import type { GraphNode } from '../../graph/types.js';
import { listAt, valueAt } from '../../objects/data.js';
import type { FieldPath } from '../../objects/origin.js';
import type { Comparison } from '../types.js';
import type { ChangedNode, DangerReport } from './danger.js';

const CODE = 'danger/network-policy';
const POD_SELECTOR = ['spec', 'podSelector'];
const DIRECTIONS = [
  { type: 'Ingress', rules: 'ingress', peers: 'from' },
  { type: 'Egress', rules: 'egress', peers: 'to' },
] as const;

export function looserNetworkPolicy(
  { kind, before, after }: ChangedNode,
  comparison: Comparison,
): DangerReport[] {
  if (!before?.kind.endsWith('NetworkPolicy')) return [];
  if (!after) return dropped(before, comparison);
  if (kind !== 'NetworkPolicy.networking.k8s.io') return [];

  const report = (field: FieldPath, what: string): DangerReport[] => [
    { code: CODE, field, message: `${after.id} ${what}.` },
  ];
  const stillSelected = new Set(selectedBy(comparison.after, after));
  const released = selectedBy(comparison.before, before).find(
    (id) => !stillSelected.has(id) && comparison.after.node(id),
  );
  if (released) return report(POD_SELECTOR, `no longer applies to ${released}`);
  return DIRECTIONS.filter(({ type }) => restricts(before, type)).flatMap(({ type, rules, peers }) => {
    if (!restricts(after, type)) return report(['spec', 'policyTypes'], `no longer restricts ${rules}`);
    const oldRules = listAt(before.object, ['spec', rules]);
    const wider = listAt(after.object, ['spec', rules]).findIndex(
      (rule) => !oldRules.some((old) => includes(old, rule, peers) && includes(old, rule, 'ports')),
    );
    return wider < 0 ? [] : report(['spec', rules, wider], `allows ${rules} that it did not allow before`);
  });
}

/** A policy that only gets a new name, or that goes with all the Pods that it guards, opens nothing. */
function dropped(policy: GraphNode, { before, after, changes }: Comparison): DangerReport[] {
  const isRenamed = changes.some(({ id, action }) => {
    const node = action === 'create' ? after.node(id) : undefined;
    return node?.namespace === policy.namespace && isDeepStrictEqual(node.object.spec, policy.object.spec);
  });
  const guarded = selectedBy(before, policy);
  if (isRenamed || (guarded.length > 0 && !guarded.some((id) => after.node(id)))) return [];
  return [{ code: CODE, message: `${policy.id} is deleted, so its rules no longer apply.` }];
}

function selectedBy(graph: Comparison['before'], policy: GraphNode): string[] {
  const edges = graph.outgoing(policy.id).filter(({ field }) => field[1] === 'podSelector');
  return edges.map(({ to }) => to);
}

function restricts({ object }: GraphNode, type: 'Ingress' | 'Egress'): boolean {
  const types = listAt(object, ['spec', 'policyTypes']);
  if (types.length > 0) return types.includes(type);
  return type === 'Ingress' || Boolean(valueAt(object, ['spec', 'egress', 0]));
}

/** Whether one rule's peers or ports include another's. An empty list stands for all. */
function includes(wide: unknown, narrow: unknown, field: string): boolean {
  const [all, some] = [listAt(wide, [field]), listAt(narrow, [field])];
  if (all.length === 0) return true;
  return some.length > 0 && some.every((item) => all.some((other) => isDeepStrictEqual(other, item)));
}
