import { isDeepStrictEqual } from 'node:util';
import type { GraphNode } from '../../graph/types.js';
import { contentHash } from '../../oam/render/canonical.js';
import { listAt, valueAt } from '../../objects/data.js';
import type { FieldPath } from '../../objects/origin.js';
import type { Comparison } from '../types.js';
import type { DangerReport, DangerRule } from './danger.js';

const CODE = 'danger/network-policy';
const POD_SELECTOR = ['spec', 'podSelector'];
const DIRECTIONS = [
  { type: 'Ingress', rules: 'ingress', peers: 'from' },
  { type: 'Egress', rules: 'egress', peers: 'to' },
] as const;

export function looserNetworkPolicy(comparison: Comparison): DangerRule {
  const created = comparison.changes
    .filter(({ action }) => action === 'create')
    .flatMap(({ id }) => comparison.after.node(id) ?? []);
  const createdRules = new Set(created.filter(isPolicy).map(rulesOf));
  return ({ kind, before, after }) => {
    if (!before || !isPolicy(before)) return [];
    // A policy that only gets a new name opens nothing.
    if (!after) return createdRules.has(rulesOf(before)) ? [] : dropped(before, comparison);
    return kind === 'NetworkPolicy.networking.k8s.io' ? widened(before, after, comparison) : [];
  };
}

function isPolicy({ kind }: GraphNode): boolean {
  return kind.endsWith('NetworkPolicy');
}

function rulesOf({ namespace, object }: GraphNode): string {
  return contentHash([namespace, object.spec]);
}

function widened(before: GraphNode, after: GraphNode, comparison: Comparison): DangerReport[] {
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

/** A policy that goes with all the Pods that it guards opens nothing. */
function dropped(policy: GraphNode, { before, after }: Comparison): DangerReport[] {
  const guarded = selectedBy(before, policy);
  if (guarded.length > 0 && !guarded.some((id) => after.node(id))) return [];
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
