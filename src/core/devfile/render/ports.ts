import { uniqueBy } from '../../objects/collections.js';
import type { DataMap } from '../../objects/data.js';
import type { Endpoint } from '../model/components.js';

/** Matches the names that Kubernetes accepts for a container's port. */
const PORT_NAME = /^(?=.*[a-z])(?!.*--).{1,15}$/;

export function containerPorts(endpoints: readonly Endpoint[]): DataMap[] {
  return onePerPort(endpoints).map((endpoint) => ({
    name: PORT_NAME.test(endpoint.name) ? endpoint.name : fallbackPortName(endpoint),
    containerPort: endpoint.targetPort,
    protocol: transportOf(endpoint),
  }));
}

/** A port is left out only if none of its endpoints is exposed. */
export function servicePorts(endpoints: readonly Endpoint[]): DataMap[] {
  const exposed = new Set(endpoints.filter(({ exposure }) => exposure !== 'none').map(portKey));
  return onePerPort(endpoints.filter((endpoint) => exposed.has(portKey(endpoint)))).map((endpoint) => ({
    name: endpoint.name,
    port: endpoint.targetPort,
    targetPort: endpoint.targetPort,
    protocol: transportOf(endpoint),
  }));
}

function transportOf(endpoint: Endpoint): 'TCP' | 'UDP' {
  return endpoint.protocol === 'udp' ? 'UDP' : 'TCP';
}

function portKey(endpoint: Endpoint): string {
  return `${endpoint.targetPort}/${transportOf(endpoint)}`;
}

/** Keeps the first endpoint of each port and protocol, because server-side apply refuses a repeated port. */
function onePerPort(endpoints: readonly Endpoint[]): Endpoint[] {
  return uniqueBy(endpoints, portKey);
}

function fallbackPortName(endpoint: Endpoint): string {
  return `port-${endpoint.targetPort}${transportOf(endpoint) === 'UDP' ? '-udp' : ''}`;
}
