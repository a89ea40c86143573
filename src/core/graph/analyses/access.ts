import { uniqueBy } from '../../objects/collections.js';
import { listAt, textOf } from '../../objects/data.js';
import { UserError } from '../../objects/errors.js';
import { stringifyJson } from '../../objects/json.js';
import { compareText, parseId, plainId } from '../ids.js';
import type { Graph } from '../store/graph.js';
import type { Address } from '../types.js';

const RULE_FIELDS = ['verbs', 'apiGroups', 'resources', 'resourceNames', 'nonResourceURLs'] as const;

export type PolicyRule = Partial<Record<(typeof RULE_FIELDS)[number], string[]>>;

/** One binding, and what it grants. */
export interface Grant {
  binding: string;
  role: string;
  /** Where the grant holds; absent for the whole cluster. */
  namespace?: string;
  /** The subjects that it is granted to. For an account, those that stand for it, such as its groups. */
  subjects: string[];
  /** The role's rules, with those of the roles that it aggregates. Absent when the role is not in the graph. */
  rules?: PolicyRule[];
}

export interface Access {
  id: string;
  /** Whether `id` is a subject that has roles, or a role that subjects have. */
  of: 'subject' | 'role';
  grants: Grant[];
  /** Bindings that could grant more lie in a part of the cluster that was not read. */
  partial: boolean;
}

/** What an account, user or group may do, or who has a role. A workload stands for its account. */
export function accessOf(graph: Graph, id: string): Access {
  const address = graph.node(id) ?? parseId(id);
  if (address && ['Role', 'ClusterRole'].includes(address.kind)) {
    return { id, of: 'role', grants: grantsOfRole(graph, id), partial: hasUnreadBindings(graph, address) };
  }
  if (address && ['ServiceAccount', 'User', 'Group'].includes(address.kind)) {
    const grants = grantsToSubject(graph, address);
    return { id, of: 'subject', grants, partial: hasUnreadBindings(graph, address) };
  }
  const [account] = targets(graph, id, 'USES_SERVICEACCOUNT');
  if (account !== undefined) return accessOf(graph, account);
  throw new UserError(`${id} is neither a role nor something that can have one.`, {
    code: 'graph/no-access',
    next: 'Name a ServiceAccount, User, Group, Role, ClusterRole or workload.',
  });
}

/** A Role can be bound only in its own namespace. Anything else can be bound in any namespace. */
function hasUnreadBindings(graph: Graph, { cluster, kind, namespace }: Address): boolean {
  const isRead = (binding: string, where: string): boolean => {
    return graph.coverage(cluster)?.covers('rbac.authorization.k8s.io', binding, where) ?? true;
  };
  if (kind === 'Role') return !isRead('RoleBinding', namespace);
  return !isRead('RoleBinding', '') || !isRead('ClusterRoleBinding', '');
}

function targets(graph: Graph, id: string, type: string): string[] {
  return graph.outgoing(id).flatMap((edge) => (edge.type === type ? edge.to : []));
}

function referrers(graph: Graph, id: string, type: string): string[] {
  return graph.incoming(id).flatMap((edge) => (edge.type === type ? edge.from : []));
}

/** The start, and everything that can be reached from it by repeating a step. */
function closure(start: string, step: (id: string) => string[]): string[] {
  const ids = new Set([start]);
  for (const id of ids) for (const next of step(id)) ids.add(next);
  return [...ids];
}

function grantsToSubject(graph: Graph, subject: Address): Grant[] {
  const identities = identitiesOf(subject).map(plainId);
  const bindings = identities.flatMap((id) => referrers(graph, id, 'BINDS_SUBJECT'));
  return grantsBy(graph, bindings).map((grant) => {
    return { ...grant, subjects: grant.subjects.filter((id) => identities.includes(id)) };
  });
}

/** Every name by which a binding can reach a subject. */
function identitiesOf(subject: Address): Address[] {
  const { cluster, kind, namespace, name } = subject;
  const named = (as: string, alias: string): Address => ({ cluster, namespace: '', kind: as, name: alias });
  if (kind === 'Group') return [subject];
  const everyone = named('Group', 'system:authenticated');
  if (kind === 'User') return [subject, everyone];
  return [
    subject,
    named('User', `system:serviceaccount:${namespace}:${name}`),
    named('Group', `system:serviceaccounts:${namespace}`),
    named('Group', 'system:serviceaccounts'),
    everyone,
  ];
}

function grantsOfRole(graph: Graph, role: string): Grant[] {
  const including = closure(role, (id) => referrers(graph, id, 'AGGREGATES'));
  return grantsBy(
    graph,
    including.flatMap((id) => referrers(graph, id, 'BINDS_ROLE')),
  );
}

function grantsBy(graph: Graph, bindings: readonly string[]): Grant[] {
  return [...new Set(bindings)].sort(compareText).flatMap((binding) => {
    return targets(graph, binding, 'BINDS_ROLE').map((role) => ({
      binding,
      role,
      namespace: graph.node(binding)?.namespace || undefined,
      subjects: targets(graph, binding, 'BINDS_SUBJECT'),
      rules: graph.node(role) && rulesOf(graph, role),
    }));
  });
}

function rulesOf(graph: Graph, role: string): PolicyRule[] {
  const rules = closure(role, (id) => targets(graph, id, 'AGGREGATES'))
    .flatMap((id) => listAt(graph.node(id)?.object, ['rules']))
    .map((rule): PolicyRule => {
      const fields = RULE_FIELDS.map((field) => [field, listAt(rule, [field]).map(textOf)] as const);
      return Object.fromEntries(fields.filter(([, values]) => values.length > 0));
    });
  // In a cluster, an aggregating role holds copies of its parts' rules.
  return uniqueBy(rules, (rule) => stringifyJson(rule));
}
