import { listAt, valueAt } from '../../objects/data.js';
import { containersOf } from '../containers.js';
import { byId } from '../ids.js';
import { type Labels, matchesLabels, NAMESPACE_NAME_LABEL, readSelector } from '../labels.js';
import type { Graph } from '../store/graph.js';
import type { GraphNode, GroupKind, NamespaceAddress } from '../types.js';
import { type PodPort, protocolOf } from './services.js';

/*
 * What NetworkPolicies allow. Where the objects do not settle it, as for an `ipBlock` or the labels of a
 * Namespace that was not read, traffic counts as allowed. So what is called blocked here is blocked.
 */

export const NETWORK_POLICY: GroupKind = { group: 'networking.k8s.io', kind: 'NetworkPolicy' };

export type Direction = 'ingress' | 'egress';

/** The pods at the other end. Without `pods`, they may have any labels. */
export interface Peer extends NamespaceAddress {
  readonly facts?: Pick<GraphNode['facts'], 'pods'>;
}

export interface Traffic {
  readonly direction: Direction;
  /** Absent for a peer that may be anywhere, such as an ingress controller. */
  readonly peer?: Peer;
  /** It is enough that one of these ports is allowed. */
  readonly ports: readonly PodPort[];
}

const DNS_PORTS: readonly PodPort[] = [
  { name: 'dns', number: 53, protocol: 'UDP' },
  { number: 5353, protocol: 'UDP' },
];

/** The policies that isolate a workload's pods in one direction. With none, all traffic is allowed. */
export function policiesFor(graph: Graph, workload: GraphNode, direction: Direction): GraphNode[] {
  const selectors = graph.index.selectorsOf(workload).filter(({ rule }) => rule.type === 'SELECTS_NP');
  const policies = selectors.flatMap(({ referrer }) => graph.index.find(referrer) ?? []);
  return policies.filter((policy) => isolates(policy, direction)).sort(byId);
}

/** The policies that keep traffic from entering or leaving a workload's pods. None if it is allowed. */
export function blockingPolicies(graph: Graph, workload: GraphNode, traffic: Traffic): GraphNode[] {
  if (usesHostNetwork(graph, workload)) return [];
  const policies = policiesFor(graph, workload, traffic.direction);
  return policies.some((policy) => allows(graph, policy, traffic)) ? [] : policies;
}

/** The policies that keep a workload from looking up names. The DNS server's place differs among clusters. */
export function policiesBlockingDns(graph: Graph, workload: GraphNode): GraphNode[] {
  const policies = policiesFor(graph, workload, 'egress');
  const allowsDns = policies.some((policy) => {
    return listAt(policy.object, ['spec', 'egress']).some((rule) => {
      const peers = listAt(rule, ['to']);
      const reachesDns = peers.length === 0 || peers.some((peer) => maySelectDns(graph, policy, peer));
      return reachesDns && allowsPort(rule, DNS_PORTS);
    });
  });
  return allowsDns || usesHostNetwork(graph, workload) ? [] : policies;
}

/** Policies do not apply to such pods, and their traffic comes from the address of a node. */
export function usesHostNetwork(graph: Graph, workload: GraphNode): boolean {
  return valueAt(containersOf(graph, workload)[0]?.podSpec, ['hostNetwork']) === true;
}

function maySelectDns(graph: Graph, policy: GraphNode, entry: unknown): boolean {
  return ['kube-system', 'openshift-dns'].some((namespace) => {
    return selectsPeer(graph, policy, entry, { cluster: policy.cluster, namespace });
  });
}

/** With no `policyTypes`, a policy isolates ingress, and egress too if it has egress rules. */
function isolates({ object }: GraphNode, direction: Direction): boolean {
  const types = listAt(object, ['spec', 'policyTypes']);
  if (types.length > 0) return types.includes(direction === 'ingress' ? 'Ingress' : 'Egress');
  return direction === 'ingress' || listAt(object, ['spec', 'egress']).length > 0;
}

function allows(graph: Graph, policy: GraphNode, { direction, peer, ports }: Traffic): boolean {
  return listAt(policy.object, ['spec', direction]).some((rule) => {
    if (!allowsPort(rule, ports)) return false;
    const entries = listAt(rule, [direction === 'ingress' ? 'from' : 'to']);
    return !peer || entries.length === 0 || entries.some((entry) => selectsPeer(graph, policy, entry, peer));
  });
}

function allowsPort(rule: unknown, ports: readonly PodPort[]): boolean {
  const entries = listAt(rule, ['ports']);
  return entries.length === 0 || entries.some((entry) => ports.some((port) => coversPort(entry, port)));
}

function coversPort(entry: unknown, { name, number, protocol }: PodPort): boolean {
  if (protocolOf(entry) !== protocol) return false;
  const first = valueAt(entry, ['port']) ?? undefined;
  if (typeof first === 'string') return first === name;
  if (typeof first !== 'number' || number === undefined) return true;
  return first <= number && number <= Number(valueAt(entry, ['endPort']) ?? first);
}

function selectsPeer(graph: Graph, policy: GraphNode, entry: unknown, peer: Peer): boolean {
  if (valueAt(entry, ['ipBlock'])) return true;
  const namespaceSelector = valueAt(entry, ['namespaceSelector']);
  const isInNamespace = namespaceSelector
    ? selectsNamespace(graph, namespaceSelector, peer)
    : peer.namespace === policy.namespace;
  const pods = peer.facts?.pods;
  const podSelector = readSelector(valueAt(entry, ['podSelector']));
  return isInNamespace && (!pods || matchesLabels(podSelector, pods.labels, pods.generated));
}

function selectsNamespace(graph: Graph, written: unknown, { cluster, namespace: name }: Peer): boolean {
  const node = graph.index.find({ cluster, group: '', kind: 'Namespace', namespace: '', name });
  const labels: Labels = { ...node?.object.metadata.labels, [NAMESPACE_NAME_LABEL]: name };
  const known = readSelector(written).filter(({ key }) => node || key === NAMESPACE_NAME_LABEL);
  return matchesLabels(known, labels);
}
