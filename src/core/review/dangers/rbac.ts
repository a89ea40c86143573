import { Multimap } from '../../graph/multimap.js';
import type { Graph } from '../../graph/store/graph.js';
import type { GraphNode } from '../../graph/types.js';
import { groupBy, memoised } from '../../objects/collections.js';
import { listAt, stringAt, textOf } from '../../objects/data.js';
import { shortList } from '../../objects/wording.js';
import type { Comparison } from '../types.js';
import type { DangerReport, DangerRule } from './danger.js';

const RBAC = 'rbac.authorization.k8s.io';

interface Permission {
  verb: string;
  /** Such as `deployments.apps`, or a URL such as `/metrics`. */
  resource: string;
  /** The index of the rule that gives it. */
  rule: number;
  isGivenBy(rule: unknown): boolean;
}

/** The namespaces in which each subject has a role. The whole cluster is ''. */
type Holders = (role: string) => Multimap<string>;

export function widerRbac(comparison: Comparison): DangerRule {
  const hadRole = memoised((role: string) => holdersOf(comparison.before, role));
  return ({ before, after }) => {
    if (after?.group !== RBAC) return [];
    if (after.kind.endsWith('Binding')) return newSubjects(after, comparison.after, hadRole);
    // A new role grants nothing until a binding names it, and that binding is reported.
    const isAggregated = Object.keys(after.object.metadata.labels ?? {}).some((key) =>
      key.includes('aggregate-to'),
    );
    const wasBound = comparison.before.incoming(after.id).length > 0;
    return before || isAggregated || wasBound ? newPermissions(before, after) : [];
  };
}

function newPermissions(before: GraphNode | undefined, after: GraphNode): DangerReport[] {
  const oldRules = listAt(before?.object, ['rules']);
  const gained = permissionsOf(after).filter(({ isGivenBy }) => !oldRules.some(isGivenBy));
  const [first] = gained;
  if (!first) return [];
  const message = `${after.id} now allows ${describePermissions(gained)}.`;
  return [{ code: 'danger/rbac', field: ['rules', first.rule], message }];
}

function permissionsOf(role: GraphNode): Permission[] {
  return listAt(role.object, ['rules']).flatMap((rule, index) => {
    const names = wordsAt(rule, 'resourceNames');
    const coversNames = (other: unknown): boolean => {
      const allowed = wordsAt(other, 'resourceNames');
      return allowed.length === 0 || (names.length > 0 && names.every((name) => allowed.includes(name)));
    };
    const resources = wordsAt(rule, 'apiGroups').flatMap((group) =>
      wordsAt(rule, 'resources').map((resource) => ({
        resource: group === '' ? resource : `${resource}.${group}`,
        isIn: (other: unknown) =>
          lists(other, 'apiGroups', group) && lists(other, 'resources', resource) && coversNames(other),
      })),
    );
    const urls = wordsAt(rule, 'nonResourceURLs').map((url) => ({
      resource: url,
      isIn: (other: unknown) => lists(other, 'nonResourceURLs', url),
    }));
    return [...resources, ...urls].flatMap(({ resource, isIn }) =>
      wordsAt(rule, 'verbs').map((verb) => {
        const isGivenBy = (other: unknown): boolean => lists(other, 'verbs', verb) && isIn(other);
        return { verb, resource, rule: index, isGivenBy };
      }),
    );
  });
}

function wordsAt(rule: unknown, field: string): string[] {
  return listAt(rule, [field]).map(textOf);
}

function lists(rule: unknown, field: string, word: string): boolean {
  return wordsAt(rule, field).some((each) => each === word || each === '*');
}

/** `get, list on pods, services; delete on secrets`. What matters most comes first, in case the list is cut. */
function describePermissions(permissions: readonly Permission[]): string {
  const isSensitive = ({ resource }: Permission): number => Number(/^(\*|secrets|pods\/exec)/.test(resource));
  const sorted = permissions.toSorted((a, b) => isSensitive(b) - isSensitive(a));
  const resources = [...groupBy(sorted, ({ resource }) => resource)].map(([resource, granted]) => {
    const verbs = new Set(granted.map(({ verb }) => verb));
    return {
      resource: resource === '*.*' ? 'every resource' : resource,
      verbs: verbs.has('*') ? 'every verb' : [...verbs].join(', '),
    };
  });
  const parts = [...groupBy(resources, ({ verbs }) => verbs)].map(([verbs, alike]) => {
    return `${verbs} on ${shortList(
      alike.map(({ resource }) => resource),
      4,
    )}`;
  });
  return [...parts.slice(0, 3), ...(parts.length > 3 ? ['and more'] : [])].join('; ');
}

function newSubjects(binding: GraphNode, after: Graph, hadRole: Holders): DangerReport[] {
  const role = roleOf(binding);
  const had = hadRole(role);
  const subjects = subjectsOf(binding);
  const gained = subjects.filter(
    (subject) => !had.get(subject).has(binding.namespace) && !had.get(subject).has(''),
  );
  const [first] = gained;
  if (first === undefined) return [];
  const scope = binding.namespace === '' ? 'in the whole cluster' : `in namespace ${binding.namespace}`;
  const known = after.node(role);
  const allowed = known ? describePermissions(permissionsOf(known)) : '';
  const gift = `${binding.id} gives ${shortList(gained, 3)} the role ${role} ${scope}`;
  const message = allowed ? `${gift}: ${allowed}.` : `${gift}.`;
  return [{ code: 'danger/rbac', field: ['subjects', subjects.indexOf(first)], message }];
}

function roleOf({ object, namespace }: GraphNode): string {
  const kind = stringAt(object, ['roleRef', 'kind']);
  return `${kind === 'Role' ? namespace : ''}/${kind}/${stringAt(object, ['roleRef', 'name'])}`;
}

function holdersOf(graph: Graph, role: string): Multimap<string> {
  const referrers = graph.incoming(role).flatMap(({ from }) => graph.node(from) ?? []);
  const holders = new Multimap<string>();
  for (const binding of referrers.filter((node) => node.group === RBAC && roleOf(node) === role)) {
    for (const subject of subjectsOf(binding)) holders.add(subject, binding.namespace);
  }
  return holders;
}

function subjectsOf(binding: GraphNode): string[] {
  return listAt(binding.object, ['subjects']).map((subject) => {
    const [kind, name] = [stringAt(subject, ['kind']), stringAt(subject, ['name'])];
    if (kind !== 'ServiceAccount') return `${kind} ${name}`;
    return `${stringAt(subject, ['namespace']) ?? binding.namespace}/${kind}/${name}`;
  });
}
