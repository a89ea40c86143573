import { type HostReference, isHost, isNamed } from '../facts/types.js';
import { memoByRevision } from '../memo.js';
import { selectedWorkloads } from '../owners.js';
import type { Graph } from '../store/graph.js';
import type { GraphNode } from '../types.js';
import { isHeadless, type PodPort, resolveTargetPort, servicePortsOf } from './services.js';

export const CONNECTS_TO = 'CONNECTS_TO';

/** Each client of a Service asks for them, and so does each workload behind it. */
const endpointsByPort = memoByRevision<readonly Endpoint[]>();

/** A Service that a workload's configuration names. */
export interface Connection {
  readonly reference: HostReference;
  /** The field of the workload that has the host name, or that refers to the ConfigMap which has it. */
  readonly field: HostReference['field'];
  readonly service: GraphNode;
}

/** A workload behind a Service, with the ports of its pods that a client may reach. */
export interface Endpoint {
  readonly workload: GraphNode;
  readonly ports: readonly PodPort[];
}

/** The host names in a workload's own spec, and in the keys of ConfigMaps that it reads. */
export function hostsOf(graph: Graph, workload: GraphNode): Omit<Connection, 'service'>[] {
  return workload.facts.references.filter(isNamed).flatMap((own) => {
    if (isHost(own)) return { reference: own, field: own.field };
    const configMap = own.target.kind === 'ConfigMap' ? graph.index.find(own.target) : undefined;
    const keys: unknown[] = own.keys.map(({ value }) => value);
    const hosts = configMap?.facts.references.filter(isHost) ?? [];
    const read = hosts.filter(({ field: [, key] }) => keys.length === 0 || keys.includes(key));
    return read.map((reference) => ({ reference, field: own.field }));
  });
}

/** Those of a workload's host names that lead to a Service. */
export function connectionsOf(graph: Graph, workload: GraphNode): Connection[] {
  return hostsOf(graph, workload).flatMap((host) => {
    const service = graph.index.find(host.reference.target);
    return service ? { ...host, service } : [];
  });
}

/** Where traffic to a port of a Service arrives. With no port given, it may be any of the Service's. */
export function endpointsOf(graph: Graph, service: GraphNode, port?: number | string): readonly Endpoint[] {
  const known = endpointsByPort(graph);
  const key = JSON.stringify([service.id, port]);
  const endpoints = known.get(key) ?? findEndpoints(graph, service, port);
  known.set(key, endpoints);
  return endpoints;
}

function findEndpoints(graph: Graph, service: GraphNode, port?: number | string): Endpoint[] {
  const all = servicePortsOf(service);
  const chosen = all.filter(
    (each) => port === undefined || [each.name, String(each.port)].includes(String(port)),
  );
  const isDirect = isHeadless(service) && typeof port === 'number';
  const targets = isDirect ? [{ targetPort: port, protocol: chosen[0]?.protocol ?? 'TCP' }] : chosen;
  if (targets.length === 0) return [];
  return selectedWorkloads(graph, service).map((workload) => ({
    workload,
    ports: targets.map((target) => resolveTargetPort(graph, workload, target)),
  }));
}
