import { type HostReference, isHost, isNamed } from '../facts/types.js';
import { selectedWorkloads } from '../owners.js';
import type { Graph } from '../store/graph.js';
import type { GraphNode } from '../types.js';
import { isHeadless, type PodPort, resolveTargetPort, servicePortsOf } from './services.js';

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

/** The Services that a workload names in its own spec, or in the keys of ConfigMaps that it reads. */
export function connectionsOf(graph: Graph, workload: GraphNode): Connection[] {
  return workload.facts.references.filter(isNamed).flatMap((own) => {
    const configMap = own.target.kind === 'ConfigMap' ? graph.index.find(own.target) : undefined;
    const readsKey = ({ field: [, key] }: HostReference): boolean => {
      return own.keys.length === 0 || own.keys.some(({ value }) => value === key);
    };
    const references = isHost(own)
      ? [own]
      : (configMap?.facts.references.filter(isHost).filter(readsKey) ?? []);
    return references.flatMap((reference) => {
      const service = graph.index.find(reference.target);
      return service ? { reference, field: own.field, service } : [];
    });
  });
}

/** Where traffic to a port of a Service arrives. With no port given, it may be any of the Service's. */
export function endpointsOf(graph: Graph, service: GraphNode, port?: number | string): Endpoint[] {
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
