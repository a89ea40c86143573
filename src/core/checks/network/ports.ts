import { type Container, containersOf, keepsRunning, PROBES, probePortOf } from '../../graph/containers.js';
import { isNamed } from '../../graph/facts/types.js';
import { mentionsOf } from '../../graph/mentions.js';
import {
  declaredPorts,
  isHeadless,
  isService,
  type PodPort,
  type ServicePort,
  servicePortsOf,
} from '../../graph/network/services.js';
import { selectedWorkloads } from '../../graph/owners.js';
import type { Graph } from '../../graph/store/graph.js';
import type { GraphNode } from '../../graph/types.js';
import type { Check, Report } from '../types.js';
import { describeObject } from '../wording.js';

/**
 * Ports of Services and probes that no container seems to serve. A container need not declare the ports that it
 * listens on, so a number is reported only if the pod declares others and never mentions this one.
 */
export const unservedPorts: Check = {
  name: 'network',
  codes: { 'network/unserved-port': 'warning', 'network/wrong-protocol': 'error' },
  prepare({ graph }) {
    return (node) => {
      if (node.facts.pods) return probeReports(graph, node);
      return isService(node) ? targetPortReports(graph, node) : [];
    };
  },
};

function targetPortReports(graph: Graph, service: GraphNode): Report[] {
  const backends = selectedWorkloads(graph, service);
  const declared = backends.map((workload) => servingContainers(graph, workload).flatMap(declaredPorts));
  if (backends.length === 0 || declared.some((ports) => ports.length === 0)) return [];
  const ports = declared.flat();

  return servicePortsOf(service).flatMap((port) => {
    const { targetPort, protocol } = port;
    const same = ports.filter(({ name, number }) => name === targetPort || number === targetPort);
    if (typeof targetPort === 'string') {
      const [other] = same;
      return other && same.every((each) => each.protocol !== protocol)
        ? wrongProtocol(service, port, other)
        : [];
    }
    if (same.length > 0 || isHeadless(service) || typeof targetPort !== 'number') return [];
    if (
      backends.some(
        (workload) => isProbed(graph, workload, targetPort) || isMentioned(graph, workload, targetPort),
      )
    )
      return [];
    return {
      code: 'network/unserved-port',
      part: String(targetPort),
      field: [...port.at, targetPort === port.port ? 'port' : 'targetPort'],
      message: `${describeObject(service)} sends to port ${targetPort}, but its pods declare only ${describePorts(ports)}.`,
      next: `Correct targetPort, or declare port ${targetPort} in the container that listens on it.`,
    };
  });
}

function wrongProtocol(service: GraphNode, port: ServicePort, declared: PodPort): Report {
  return {
    code: 'network/wrong-protocol',
    part: declared.name,
    field: [...port.at, 'targetPort'],
    message: `${describeObject(service)} sends ${port.protocol} to the port "${declared.name}", which its pods declare as ${declared.protocol}.`,
    next: `Set protocol: ${declared.protocol} on this port of the Service, or change the container's.`,
  };
}

/**
 * Many programs keep an undeclared port for their probes. So a probe is reported only if its container declares a
 * single port, or if another of its probes uses a declared one.
 */
function probeReports(graph: Graph, workload: GraphNode): Report[] {
  const containers = servingContainers(graph, workload);
  return containers.flatMap((container) => {
    const probes = PROBES.flatMap((probe) => probePortOf(container, probe) ?? []);
    if (probes.length === 0) return [];
    const declared = containers.flatMap(declaredPorts).map(({ number }) => number);
    const undeclared = probes.filter(({ value }) => typeof value === 'number' && !declared.includes(value));
    const own = declaredPorts(container);
    const isSuspect = own.length === 1 || (own.length > 1 && undeclared.length < probes.length);
    const unserved = isSuspect
      ? undeclared.filter(({ value }) => !isMentioned(graph, workload, Number(value)))
      : [];
    return unserved.map(({ value: port, at }) => ({
      code: 'network/unserved-port',
      part: String(port),
      field: at,
      message: `${describeObject(workload)} probes port ${port}, but that container declares only ${describePorts(own)}.`,
      next: `Correct the probe, or declare port ${port} if the container listens on it.`,
    }));
  });
}

function servingContainers(graph: Graph, workload: GraphNode): Container[] {
  return containersOf(graph, workload).filter(keepsRunning);
}

function isProbed(graph: Graph, workload: GraphNode, port: number): boolean {
  return servingContainers(graph, workload).some((container) => {
    return PROBES.some((probe) => probePortOf(container, probe)?.value === port);
  });
}

/** Whether the number stands in a workload's arguments, its variables or a ConfigMap that it reads. */
function isMentioned(graph: Graph, workload: GraphNode, port: number): boolean {
  const configMaps = workload.facts.references
    .filter(isNamed)
    .filter(({ target }) => target.kind === 'ConfigMap');
  const nodes = [workload, ...configMaps.flatMap(({ target }) => graph.index.find(target) ?? [])];
  return nodes.some((node) => mentionsOf(graph, node).has(String(port)));
}

function describePorts(ports: readonly PodPort[]): string {
  return [...new Set(ports.flatMap(({ number }) => number ?? []))].join(', ');
}
