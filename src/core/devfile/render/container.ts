import { posix } from 'node:path';
import type { DataMap } from '../../objects/data.js';
import { type Container, DEFAULT_SOURCE_MAPPING, type Endpoint } from '../model/components.js';
import type { Devfile } from '../model/devfile.js';
import { madeFrom, placeOf } from '../places.js';

/** Holds the sources. A volume component of this name makes them last; otherwise it is an emptyDir. */
const SOURCES_VOLUME = 'projects';

/** What Kubernetes takes as the name of a container's port. */
const PORT_NAME = /^(?=.*[a-z])(?!.*--).{1,15}$/;

export function renderContainer(name: string, container: Container, devfile: Devfile): DataMap {
  return madeFrom(
    placeOf(container),
    withoutBlanks({
      name,
      image: container.image,
      imagePullPolicy: 'Always',
      command: container.command,
      args: container.args,
      env: envOf(container, devfile),
      ports: onePerPort(container.endpoints ?? []).map((endpoint) => ({
        name: PORT_NAME.test(endpoint.name) ? endpoint.name : fallbackPortName(endpoint),
        containerPort: endpoint.targetPort,
        protocol: transportOf(endpoint),
      })),
      resources: withoutBlanks({
        limits: withoutBlanks({ cpu: container.cpuLimit, memory: container.memoryLimit }),
        requests: withoutBlanks({ cpu: container.cpuRequest, memory: container.memoryRequest }),
      }),
      volumeMounts: mountsOf(container),
    }),
  );
}

export function mountsOf(container: Container): { name: string; mountPath: string }[] {
  const mounts = (container.volumeMounts ?? []).map(({ name, path }) => ({
    name,
    mountPath: path ?? `/${name}`,
  }));
  const root = sourceRootOf(container);
  const isTaken = mounts.some(({ mountPath }) => posix.relative(mountPath, root) === '');
  return container.mountSources && !isTaken ? [{ name: SOURCES_VOLUME, mountPath: root }, ...mounts] : mounts;
}

export function transportOf(endpoint: Endpoint): 'TCP' | 'UDP' {
  return endpoint.protocol === 'udp' ? 'UDP' : 'TCP';
}

export function portKey(endpoint: Endpoint): string {
  return `${endpoint.targetPort}/${transportOf(endpoint)}`;
}

/** The first endpoint of each number and transport: server-side apply refuses a port that is listed twice. */
export function onePerPort(endpoints: readonly Endpoint[]): Endpoint[] {
  const firsts = new Map<string, Endpoint>();
  for (const endpoint of endpoints)
    if (!firsts.has(portKey(endpoint))) firsts.set(portKey(endpoint), endpoint);
  return [...firsts.values()];
}

/** Leaves out fields that are undefined, or an empty list or map. */
export function withoutBlanks(fields: DataMap): DataMap {
  const isBlank = (value: unknown): boolean =>
    value === undefined || (typeof value === 'object' && Object.keys(value ?? {}).length === 0);
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => !isBlank(value)));
}

function fallbackPortName(endpoint: Endpoint): string {
  return `port-${endpoint.targetPort}${transportOf(endpoint) === 'UDP' ? '-udp' : ''}`;
}

function sourceRootOf(container: Container): string {
  return container.sourceMapping ?? DEFAULT_SOURCE_MAPPING;
}

/** The source variables come first, so that the author's can refer to them. */
function envOf(container: Container, { projects: [project] = [] }: Devfile): DataMap[] {
  const env = new Map<string, string>();
  if (container.mountSources) {
    const root = sourceRootOf(container);
    env.set('PROJECT_SOURCE', project ? posix.join(root, project.clonePath ?? project.name) : root);
    env.set('PROJECTS_ROOT', root);
  }
  // Server-side apply refuses a repeated name. The last value is the one that a container would see.
  for (const { name, value } of container.env ?? []) env.set(name, value);
  return Array.from(env, ([name, value]) => ({ name, value }));
}
