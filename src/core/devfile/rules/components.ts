import { parseQuantity } from '../../objects/quantity.js';
import type { Component, Container, Endpoint } from '../model/components.js';
import { at } from '../places.js';
import { aside, quote, type Report } from '../report.js';

const RESERVED_ENV = ['PROJECTS_ROOT', 'PROJECT_SOURCE'];
const RESOURCES = [
  { request: 'memoryRequest', limit: 'memoryLimit' },
  { request: 'cpuRequest', limit: 'cpuLimit' },
] as const;

export function checkComponents(components: readonly Component[], report: Report): void {
  const volumes = new Set(components.filter(({ volume }) => volume).map(({ name }) => name));
  for (const { name, container, volume, plugin } of components) {
    if (volume) quantityIn(volume, 'size', name, report);
    if (plugin) {
      const message = `An override cannot turn the component ${quote(name)} into a plugin.`;
      report.error('plugin-override', { message, at: at(plugin), next: 'Add the plugin under components.' });
    }
    if (!container) continue;
    checkMounts(name, container, volumes, report);
    checkEnv(name, container, report);
    checkResources(name, container, report);
  }
  checkEndpointNames(components, report);
  const sharingPod = components.filter(({ container }) => container && !container.dedicatedPod);
  checkPorts(sharingPod, report);
  checkAnnotations(sharingPod, 'deployment', report);
  checkAnnotations(sharingPod, 'service', report);
}

function checkMounts(name: string, container: Container, volumes: Set<string>, report: Report): void {
  for (const mount of container.volumeMounts ?? []) {
    if (volumes.has(mount.name)) continue;
    report.error('unknown-volume', {
      message: `The component ${quote(name)} mounts ${quote(mount.name)}, which is not a volume component.`,
      at: at(mount, 'name'),
      next: report.suggest(mount.name, () => volumes) ?? 'Name a component that has `volume`, or add one.',
    });
  }
}

function checkEnv(name: string, container: Container, report: Report): void {
  for (const variable of container.env ?? []) {
    if (!RESERVED_ENV.includes(variable.name)) continue;
    report.error('reserved-env', {
      message: `The component ${quote(name)} sets ${variable.name}, which is reserved.`,
      at: at(variable, 'name'),
      next: "Remove it. The container's sourceMapping and the project's clonePath decide its value.",
    });
  }
}

function checkResources(name: string, container: Container, report: Report): void {
  for (const { request, limit } of RESOURCES) {
    const requested = quantityIn(container, request, name, report);
    const allowed = quantityIn(container, limit, name, report);
    if (requested === undefined || !allowed || requested <= allowed) continue;
    report.error('request-over-limit', {
      message: `The component ${quote(name)} has a ${request} of ${container[request]}, above its ${limit} of ${container[limit]}${aside(at(container, limit))}.`,
      at: at(container, request),
      next: 'Lower the request, or raise the limit.',
    });
  }
}

function quantityIn<Field extends string>(
  collection: Partial<Record<NoInfer<Field>, string>>,
  field: Field,
  component: string,
  report: Report,
): bigint | undefined {
  const written = collection[field];
  if (written === undefined) return undefined;
  const quantity = parseQuantity(written);
  if (quantity !== undefined) return quantity;
  const [, number, prefix] = /^([\d.]+) ?([KMGT])i?B?$/i.exec(written) ?? [];
  const isBytes = prefix !== undefined && !field.startsWith('cpu');
  report.error('invalid-quantity', {
    message: `The ${field} of the component ${quote(component)} is ${quote(written)}, which is not a quantity.`,
    at: at(collection, field),
    next: isBytes
      ? `Did you mean "${number}${prefix.toUpperCase()}i"?`
      : 'Write it like 512Mi, 2G, 500m or 1.5.',
  });
  return undefined;
}

function checkEndpointNames(components: readonly Component[], report: Report): void {
  const firsts = new Map<string, Endpoint>();
  for (const { container, kubernetes, openshift } of components) {
    for (const endpoint of (container ?? kubernetes ?? openshift)?.endpoints ?? []) {
      const first = firsts.get(endpoint.name) ?? endpoint;
      firsts.set(endpoint.name, first);
      if (first === endpoint) continue;
      report.error('duplicate', {
        message: `There is already an endpoint ${quote(endpoint.name)}${aside(at(first, 'name'))}.`,
        at: at(endpoint, 'name'),
        next: 'Rename one: endpoint names are unique across all components.',
      });
    }
  }
}

function checkPorts(sharingPod: readonly Component[], report: Report): void {
  const owners = new Map<number, Component>();
  for (const component of sharingPod) {
    for (const endpoint of component.container?.endpoints ?? []) {
      const owner = owners.get(endpoint.targetPort) ?? component;
      owners.set(endpoint.targetPort, owner);
      if (owner === component) continue;
      report.error('port-conflict', {
        message: `The containers ${quote(owner.name)} and ${quote(component.name)} share a pod, and both listen on port ${endpoint.targetPort}.`,
        at: at(endpoint, 'targetPort'),
        next: 'Change one of the ports, or give one container `dedicatedPod: true`.',
      });
    }
  }
}

function checkAnnotations(
  sharingPod: readonly Component[],
  target: 'deployment' | 'service',
  report: Report,
): void {
  const firsts = new Map<string, { name: string; value: string }>();
  for (const { name, container } of sharingPod) {
    const annotations = container?.annotation?.[target] ?? {};
    for (const [key, value] of Object.entries(annotations)) {
      const first = firsts.get(key) ?? { name, value };
      firsts.set(key, first);
      if (first.value === value) continue;
      report.error('annotation-conflict', {
        message: `The containers ${quote(first.name)} and ${quote(name)} give the ${target} annotation ${quote(key)} different values.`,
        at: at(annotations, key),
        next: 'Give it one value, or give one container `dedicatedPod: true`.',
      });
    }
  }
}
