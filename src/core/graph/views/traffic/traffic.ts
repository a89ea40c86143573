import { groupBy, uniqueBy } from '../../../objects/collections.js';
import { stringAt } from '../../../objects/data.js';
import { memoByRevision } from '../../memo.js';
import {
  CONNECTS_TO,
  type Connection,
  connectionsOf,
  type Endpoint,
  endpointsOf,
  hostsOf,
} from '../../network/connections.js';
import { blockingPolicies, policiesBlockingDns, usesHostNetwork } from '../../network/policies.js';
import { isService, servicePortsOf } from '../../network/services.js';
import { isActive, selectedWorkloads } from '../../owners.js';
import { presenceOf } from '../../resolve/presence.js';
import { isEdge } from '../../store/edges.js';
import type { Graph } from '../../store/graph.js';
import type { GraphNode } from '../../types.js';
import { type Entry, entriesTo } from './entries.js';
import { policyEffectsOn } from './policies.js';
import type { TrafficPath, WorkloadTraffic } from './types.js';

const EXPOSED_TYPES = ['LoadBalancer', 'NodePort'];

/** Where all workloads read one ConfigMap of host names, each is a client of every Service. */
const connectionsByClient = memoByRevision<Map<GraphNode, Connection[]>>();

/** A request on its way to a Service. */
interface Arrival extends Omit<Entry, 'port'> {
  port?: string | number;
  /** Absent if the sender may be anywhere, as an ingress controller may. */
  client?: GraphNode;
}

/** Absent for an object that has no Pods, or that nothing is known to reach, be reached by or isolate. */
export function trafficOf(graph: Graph, workload: GraphNode): WorkloadTraffic | undefined {
  if (!workload.facts.pods) return undefined;
  const inbound = distinct(inboundPaths(graph, workload));
  const outbound = distinct(outboundPaths(graph, workload));
  const policies = policyEffectsOn(graph, workload);
  return inbound.length + outbound.length + policies.length > 0 ? { inbound, outbound, policies } : undefined;
}

function distinct(paths: readonly TrafficPath[]): TrafficPath[] {
  return uniqueBy(paths, (path) => JSON.stringify(path));
}

function inboundPaths(graph: Graph, workload: GraphNode): TrafficPath[] {
  const selectors = graph.incoming(workload.id).filter(({ type }) => type === 'SELECTS');
  const services = selectors.flatMap(({ from }) => graph.node(from) ?? []).filter(isService);
  return services.flatMap((service) => {
    return arrivalsAt(graph, service).flatMap((arrival) => pathsThrough(graph, service, arrival, workload));
  });
}

function arrivalsAt(graph: Graph, service: GraphNode): Arrival[] {
  const fromClients = clientsOf(graph, service).flatMap((client) => {
    return connectionsBetween(graph, client, service).map(({ reference }) => ({
      client,
      hops: [{ id: client.id }],
      port: reference.host.port,
    }));
  });
  const known = [...entriesTo(graph, service), ...fromClients];
  const type = stringAt(service.object, ['spec', 'type']) ?? '';
  if (EXPOSED_TYPES.includes(type)) return [{ request: type, hops: [] }, ...known];
  return known.length > 0 ? known : [{ hops: [] }];
}

function connectionsBetween(graph: Graph, client: GraphNode, service: GraphNode): Connection[] {
  const known = connectionsByClient(graph);
  const byService = known.get(client.id) ?? groupBy(connectionsOf(graph, client), (each) => each.service);
  known.set(client.id, byService);
  return byService.get(service) ?? [];
}

/** The workloads that may name a Service, in their own spec or in a ConfigMap. */
function clientsOf(graph: Graph, service: GraphNode): GraphNode[] {
  const referrers = graph.incoming(service.id).filter(({ type }) => type === CONNECTS_TO);
  const ids = referrers.flatMap(({ from }) => {
    return graph.node(from)?.facts.pods ? [from] : graph.incoming(from).map((edge) => edge.from);
  });
  const nodes = [...new Set(ids)].flatMap((id) => graph.node(id) ?? []);
  return nodes.filter((node) => node.facts.pods && isActive(graph, node));
}

function outboundPaths(graph: Graph, client: GraphNode): TrafficPath[] {
  return hostsOf(graph, client).flatMap(({ reference }) => {
    if (!isEdge(graph.index, reference)) return [];
    const { port } = reference.host;
    const arrival = { client, hops: [{ id: client.id }], port };
    const service = graph.index.find(reference.target);
    const receivers = service ? selectedWorkloads(graph, service) : [];
    if (service && receivers.length > 0) {
      return receivers.flatMap((receiver) => pathsThrough(graph, service, arrival, receiver));
    }
    const hops = [...arrival.hops, { id: graph.index.idOf(reference.target), port: port?.toString() }];
    const isMissing = presenceOf(graph, reference.target) === 'missing';
    return { hops, obstacle: isMissing ? 'The Service does not exist.' : undefined };
  });
}

function pathsThrough(
  graph: Graph,
  service: GraphNode,
  arrival: Arrival,
  receiver: GraphNode,
): TrafficPath[] {
  const { request, client } = arrival;
  const declared = servicePortsOf(service).map(({ port }) => String(port));
  // A sender that names no port may use any of them.
  const ports = arrival.port === undefined && declared.length > 0 ? declared : [arrival.port];
  return ports.map((port) => {
    const hops = [...arrival.hops, { id: service.id, port: port?.toString() }];
    const endpoint = endpointsOf(graph, service, port).find(({ workload }) => workload === receiver);
    if (!endpoint) {
      const obstacle = port === undefined ? undefined : `The Service has no port ${port}.`;
      return { request, hops: [...hops, { id: receiver.id }], obstacle };
    }
    const podPort = [...new Set(endpoint.ports.map(({ name, number }) => number ?? name))].join(', ');
    const obstacle = policyObstacle(graph, endpoint, client);
    return { request, hops: [...hops, { id: receiver.id, port: podPort }], obstacle };
  });
}

function policyObstacle(graph: Graph, { workload, ports }: Endpoint, client?: GraphNode): string | undefined {
  // A Pod can always reach itself, and one on the host's network sends from a node's address.
  if (client && (client === workload || usesHostNetwork(graph, client))) return undefined;
  const blocking = {
    ingress: blockingPolicies(graph, workload, { direction: 'ingress', peer: client, ports }),
    egress: client ? blockingPolicies(graph, client, { direction: 'egress', peer: workload, ports }) : [],
    'DNS look-up': client ? policiesBlockingDns(graph, client) : [],
  };
  const sentences = Object.entries(blocking)
    .filter(([, policies]) => policies.length > 0)
    .map(([step, policies]) => {
      return `The ${step} is blocked by NetworkPolicy ${policies.map(({ name }) => name).join(', ')}.`;
    });
  return sentences.join(' ') || undefined;
}
