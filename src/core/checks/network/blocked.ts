import { isNamed } from '../../graph/facts/types.js';
import { placeName } from '../../graph/ids.js';
import {
  type Connection,
  connectionsOf,
  type Endpoint,
  endpointsOf,
} from '../../graph/network/connections.js';
import {
  blockingPolicies,
  NETWORK_POLICY,
  policiesBlockingDns,
  usesHostNetwork,
} from '../../graph/network/policies.js';
import { isService } from '../../graph/network/services.js';
import { isFullyKnown } from '../../graph/resolve/presence.js';
import type { Graph } from '../../graph/store/graph.js';
import type { GraphNode } from '../../graph/types.js';
import { uniqueBy } from '../../objects/collections.js';
import { shortList } from '../../objects/wording.js';
import type { Check, Report } from '../types.js';
import { describeObject } from '../wording.js';

/** Network plugins have policy kinds of their own, which can allow what NetworkPolicies do not. */
const OTHER_POLICY_GROUP =
  /^(cilium\.io|(crd\.)?projectcalico\.org|crd\.antrea\.io|policy\.networking\.k8s\.io)$/;
const INBOUND_EDGES = new Set(['ROUTES_TO', 'CALLS']);
const MOST_LISTED = 3;

/** Traffic on known edges that NetworkPolicies block. It is a warning, since not every cluster enforces them. */
export const blockedTraffic: Check = {
  name: 'network',
  codes: {
    'network/blocked': 'warning',
    'network/dns-blocked': 'warning',
  },
  prepare({ graph, notChecked }) {
    const policies = graph.nodes().filter(({ kind }) => kind.endsWith('NetworkPolicy'));
    if (policies.length === 0) return () => [];
    const others = policies.filter(({ group }) => OTHER_POLICY_GROUP.test(group));
    const placesWithOthers = new Set(others.map(placeName));

    /** Policies add up, so a verdict needs all that apply in the namespace. */
    function areAllKnown(node: GraphNode, { cluster, namespace }: GraphNode): boolean {
      if ([namespace, ''].some((each) => placesWithOthers.has(placeName({ cluster, namespace: each })))) {
        notChecked(node, 'network/other-policy', 'Traffic that policies of a network plugin may allow.');
        return false;
      }
      return isFullyKnown(graph, { ...NETWORK_POLICY, cluster, namespace });
    }
    return (node) => {
      const blocks = node.facts.pods ? outboundBlocks(graph, node) : inboundBlocks(graph, node);
      const certain = blocks.filter(({ policies }) => policies.every((policy) => areAllKnown(node, policy)));
      return uniqueBy(
        certain.map(({ report }) => report),
        ({ code, target, part }) => `${code} ${target} ${part}`,
      );
    };
  },
};

interface Block {
  policies: GraphNode[];
  report: Report;
}

function outboundBlocks(graph: Graph, client: GraphNode): Block[] {
  const connections = connectionsOf(graph, client).filter(
    ({ reference }) => reference.host.confidence !== 'possible',
  );
  const [first] = connections;
  if (!first || usesHostNetwork(graph, client)) return [];
  return [
    ...dnsBlock(graph, client, first),
    ...connections.flatMap((each) => connectionBlock(graph, client, each)),
  ];
}

function dnsBlock(graph: Graph, client: GraphNode, { reference, field }: Connection): Block[] {
  const policies = policiesBlockingDns(graph, client);
  if (policies.length === 0) return [];
  const report = {
    code: 'network/dns-blocked',
    target: policies[0]?.id,
    field,
    message: `${describeObject(client)} cannot look up "${reference.host.text}", since ${describePolicies(policies)} no egress to DNS.`,
    next: 'Add an egress rule for port 53, over UDP and TCP.',
  };
  return [{ policies, report }];
}

function connectionBlock(
  graph: Graph,
  client: GraphNode,
  { reference, field, service }: Connection,
): Block[] {
  const { port } = reference.host;
  const endpoints = endpointsOf(graph, service, port);
  // A pod can always reach itself.
  if (endpoints.some(({ workload }) => workload === client)) return [];
  const leaving = blockingAll(endpoints, ({ workload, ports }) => {
    return blockingPolicies(graph, client, { direction: 'egress', peer: workload, ports });
  });
  const entering = blockingAll(endpoints, ({ workload, ports }) => {
    return blockingPolicies(graph, workload, { direction: 'ingress', peer: client, ports });
  });
  const subject = { node: client, service, port, field, endpoints };
  return [...blockOf(subject, 'egress', leaving), ...blockOf(subject, 'ingress', entering)];
}

/** An ingress controller or the API server may run anywhere, so only a port that is closed to all counts. */
function inboundBlocks(graph: Graph, node: GraphNode): Block[] {
  return node.facts.references.filter(isNamed).flatMap(({ rule, target, ports: [port], field }) => {
    const service = INBOUND_EDGES.has(rule.type) ? graph.index.find(target) : undefined;
    if (!service || !isService(service)) return [];
    const endpoints = endpointsOf(graph, service, port?.value);
    const policies = blockingAll(endpoints, ({ workload, ports }) => {
      return blockingPolicies(graph, workload, { direction: 'ingress', ports });
    });
    return blockOf({ node, service, port: port?.value, field, endpoints }, 'ingress', policies);
  });
}

/** The policies that block traffic, if it can reach none of the endpoints. */
function blockingAll(
  endpoints: readonly Endpoint[],
  blocking: (endpoint: Endpoint) => GraphNode[],
): GraphNode[] {
  const all = new Set<GraphNode>();
  for (const endpoint of endpoints) {
    const policies = blocking(endpoint);
    if (policies.length === 0) return [];
    for (const policy of policies) all.add(policy);
  }
  return [...all];
}

interface Subject {
  node: GraphNode;
  service: GraphNode;
  port?: number | string;
  field: Report['field'];
  endpoints: readonly Endpoint[];
}

function blockOf(subject: Subject, direction: 'ingress' | 'egress', policies: GraphNode[]): Block[] {
  if (policies.length === 0) return [];
  const { node, service, port, field, endpoints } = subject;
  const podPorts = endpoints.flatMap(({ ports }) => ports.map(({ name, number }) => number ?? name));
  const report = {
    code: 'network/blocked',
    target: service.id,
    part: `${direction} ${port ?? ''}`.trim(),
    field,
    message: `${describeObject(node)} cannot reach Service "${service.name}", since ${describePolicies(policies)} no such ${direction}.`,
    next: `Add an ${direction} rule for it. The rule must name the pods' port, ${[...new Set(podPorts)].join(' or ')}.`,
  };
  return [{ policies, report }];
}

function describePolicies(policies: readonly GraphNode[]): string {
  const names = shortList(
    policies.map(({ name }) => `"${name}"`),
    MOST_LISTED,
  );
  return policies.length === 1 ? `NetworkPolicy ${names} allows` : `the NetworkPolicies ${names} allow`;
}
