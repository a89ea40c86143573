import { listAt, stringAt, valueAt } from '../../objects/data.js';
import type { FieldPath } from '../../objects/origin.js';
import { type Container, containersOf, keepsRunning } from '../containers.js';
import type { Graph } from '../store/graph.js';
import type { GraphNode } from '../types.js';

/* The way from a port of a Service to the port of a container. */

const DEFAULT_PROTOCOL = 'TCP';

export interface ServicePort {
  readonly name?: string;
  readonly port: unknown;
  readonly protocol: string;
  /** A number, or the name of a container's port. */
  readonly targetPort: unknown;
  readonly at: FieldPath;
}

/** A port of a pod. Either of its name and its number may be unknown. */
export interface PodPort {
  readonly name?: string;
  readonly number?: number;
  readonly protocol: string;
}

export function protocolOf(port: unknown): string {
  return stringAt(port, ['protocol']) ?? DEFAULT_PROTOCOL;
}

export function servicePortsOf(service: GraphNode): ServicePort[] {
  return listAt(service.object, ['spec', 'ports']).map((entry, index) => {
    const port = valueAt(entry, ['port']);
    return {
      name: stringAt(entry, ['name']),
      port,
      protocol: protocolOf(entry),
      targetPort: valueAt(entry, ['targetPort']) || port,
      at: ['spec', 'ports', index],
    };
  });
}

/** The name of a headless Service resolves to its pods, so a client reaches any port of theirs. */
export function isHeadless(service: GraphNode): boolean {
  return stringAt(service.object, ['spec', 'clusterIP']) === 'None';
}

export function isService({ group, kind }: GraphNode): boolean {
  return kind === 'Service' && group === '';
}

export function declaredPorts({ value }: Container): PodPort[] {
  return listAt(value, ['ports']).map((entry) => {
    const number = valueAt(entry, ['containerPort']);
    return {
      name: stringAt(entry, ['name']),
      number: typeof number === 'number' ? number : undefined,
      protocol: protocolOf(entry),
    };
  });
}

/** The port of a workload's pods that a Service's `targetPort` leads to. */
export function resolveTargetPort(
  graph: Graph,
  workload: GraphNode,
  { targetPort, protocol }: Pick<ServicePort, 'targetPort' | 'protocol'>,
): PodPort {
  const declared = containersOf(graph, workload).filter(keepsRunning).flatMap(declaredPorts);
  const match = declared.find((port) => {
    return port.protocol === protocol && (port.name === targetPort || port.number === targetPort);
  });
  if (match) return match;
  return typeof targetPort === 'number'
    ? { number: targetPort, protocol }
    : { name: String(targetPort), protocol };
}
