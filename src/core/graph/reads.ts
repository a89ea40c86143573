import type { KubeObject } from '../objects/object.js';
import { factsOf } from './facts/extract.js';
import {
  ANY_KIND,
  EVERY_NAMESPACE,
  type Facts,
  isHost,
  isNamed,
  POD,
  type Reference,
} from './facts/types.js';
import { kindKey, parseKind } from './ids.js';
import { NETWORK_POLICY } from './network/policies.js';
import { ROUTE_KINDS } from './network/routes.js';
import { OWNS } from './owners.js';
import { REFERENCE_GRANT } from './resolve/grants.js';
import type { Graph } from './store/graph.js';
import type { ReferenceRule, TargetRule } from './table/rules.js';
import type { ReferenceTable } from './table/table.js';
import { constantOf } from './table/value.js';
import type { GroupKind } from './types.js';

/** A list to read from a cluster. The cluster may not serve the kind. */
export interface Read extends GroupKind {
  /** '' for a cluster-scoped kind; absent for every namespace. */
  readonly namespace?: string;
}

/** What must be read to tell whether the references of these objects hold. */
export function targetReads(graph: Graph, objects: readonly KubeObject[]): Read[] {
  const { table } = graph;
  const references = objects.flatMap((object) => factsIn(graph, object).references);
  const direct = references.filter(isJudged).flatMap(readsFor);
  const reads = distinctReads(graph, direct).flatMap((read) => {
    const providers = table.kinds.filter((kind) => canProvide(table, kind, read));
    return [read, ...providers.map((kind) => ({ ...kind, namespace: read.namespace }))];
  });
  return distinctReads(graph, reads);
}

/** A host with two parts, such as `example.com`, is not worth a request for a namespace of that name. */
function isJudged(reference: Reference): boolean {
  if (!isHost(reference)) return !reference.optional;
  return reference.host.confidence === 'certain' || reference.host.namespace === undefined;
}

/** The facts of an object that need not be in the graph. */
function factsIn(graph: Graph, object: KubeObject): Facts {
  return factsOf(object, { referrer: graph.addressOf(object), table: graph.table, scopes: graph.scopes });
}

function readsFor(reference: Reference): Read[] {
  if (!isNamed(reference)) {
    const { group = '', kind, namespaces = [undefined] } = reference.selection;
    return kind === ANY_KIND ? [] : namespaces.map((namespace) => ({ group, kind, namespace }));
  }
  const { group, kind, namespace } = reference.target;
  const reads = group === undefined ? [] : [{ group, kind, namespace }];
  const needsGrant = reference.rule.needsGrant && namespace !== reference.referrer.namespace;
  return needsGrant ? [...reads, { ...REFERENCE_GRANT, namespace }] : reads;
}

/** Whether objects of one kind can satisfy a reference to another, by creating it or by having pods. */
function canProvide(table: ReferenceTable, kind: GroupKind, target: GroupKind): boolean {
  const { pods, creates } = table.rulesFor(kind);
  return (
    (target.kind === POD && pods !== undefined) || creates.some((rule) => kindNamedBy(rule) === target.kind)
  );
}

/** What must be read to find everything that would break if these objects were changed or deleted. */
export function referrerReads(graph: Graph, objects: readonly KubeObject[]): Read[] {
  const { table } = graph;
  const affected = objects.flatMap((object): Read[] => {
    const referrer = graph.addressOf(object);
    const { pods, creations } = factsIn(graph, object);
    const created = creations.map(({ target }) => ({ ...target, group: target.group ?? '' }));
    return [referrer, ...created, ...(pods ? [{ group: '', kind: POD, namespace: referrer.namespace }] : [])];
  });
  const reads = distinctReads(graph, affected).flatMap((target) => {
    const referrers = table.kinds.flatMap((kind) => referrerRead(table, kind, target) ?? []);
    // Another workload may go on satisfying a selector.
    const peers = table.kinds.filter((kind) => canProvide(table, kind, target));
    return [...referrers, ...[target, ...peers].map((kind) => ({ ...kind, namespace: target.namespace }))];
  });
  return distinctReads(graph, reads);
}

/**
 * The further lists that the checks of traffic, routes and autoscalers need for these objects. No reference leads to
 * them.
 */
export function neighbourReads(graph: Graph, objects: readonly KubeObject[]): Read[] {
  const workloads = graph.table.kinds.filter((kind) => graph.table.rulesFor(kind).pods);
  const reads = objects.flatMap((object) => {
    const address = graph.addressOf(object);
    const kinds: GroupKind[] = [];
    const isPolicy = kindKey(address) === kindKey(NETWORK_POLICY);
    const isRoute = ROUTE_KINDS.includes(kindKey(address));
    const isClient = factsIn(graph, object).references.some((each) => isHost(each) && isJudged(each));
    if (isPolicy) kinds.push(...['ConfigMap', ...ROUTE_KINDS].map(parseKind));
    if (isRoute) kinds.push(address);
    if (isPolicy || isRoute || isClient) kinds.push(NETWORK_POLICY, parseKind('Service'), ...workloads);
    if (address.kind === 'HorizontalPodAutoscaler') kinds.push(parseKind('LimitRange'));
    return kinds.map(({ group, kind }) => ({ group, kind, namespace: address.namespace }));
  });
  return distinctReads(graph, reads);
}

function referrerRead(table: ReferenceTable, kind: GroupKind, target: Read): Read | undefined {
  const { references, pods } = table.rulesFor(kind);
  const rules = [...references, ...(pods?.template ? table.podSpec : [])].filter((rule) =>
    mayNeed(rule, target),
  );
  if (rules.length === 0) return undefined;
  const crossesNamespaces = rules.some((rule) => rule.namespace ?? rule.anyNamespace ?? rule.nameFormat);
  return { ...kind, namespace: crossesNamespaces || target.namespace === '' ? undefined : target.namespace };
}

/** Owner references do not count, since the garbage collector deletes the objects of a deleted owner. */
function mayNeed(rule: ReferenceRule, target: GroupKind): boolean {
  if (rule.type === OWNS || rule.ifAbsent === 'ignore') return false;
  if (rule.needsGrant && target.kind === REFERENCE_GRANT.kind) return true;
  if (rule.hosts) return target.kind === 'Service';
  if (rule.matcher) return rule.matcher === 'istio-subset' && target.kind === 'DestinationRule';
  return (kindNamedBy(rule) ?? target.kind) === target.kind;
}

/** Undefined where the object says which kind it means. */
function kindNamedBy(rule: TargetRule): string | undefined {
  const kind = constantOf(rule.kind);
  return kind === undefined ? undefined : parseKind(kind).kind;
}

function oneNamespace(namespace: string | undefined): string | undefined {
  return namespace === '' || namespace === EVERY_NAMESPACE ? undefined : namespace;
}

function distinctReads({ scopes }: Graph, reads: readonly Read[]): Read[] {
  const unique = new Map<string, Read>();
  for (const { group, kind, namespace: given } of reads) {
    const namespace = scopes.isClusterScoped(group, kind) ? '' : oneNamespace(given);
    unique.set(`${kindKey({ group, kind })}/${namespace ?? '*'}`, { group, kind, namespace });
  }
  return [...unique.values()].filter(
    (read) => read.namespace === undefined || !unique.has(`${kindKey(read)}/*`),
  );
}
