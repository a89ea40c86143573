import { posix } from 'node:path';
import type { DataMap } from '../../objects/data.js';
import { type Container, DEFAULT_SOURCE_MAPPING } from '../model/components.js';
import type { Devfile } from '../model/devfile.js';
import { placeOf, withPlace } from '../places.js';
import { containerPorts } from './ports.js';

/** The volume for the project's sources. It is an emptyDir unless a volume component has this name. */
const SOURCES_VOLUME = 'projects';

export function renderContainer(name: string, container: Container, devfile: Devfile): DataMap {
  return withPlace(
    placeOf(container),
    withoutBlanks({
      name,
      image: container.image,
      imagePullPolicy: 'Always',
      command: container.command,
      args: container.args,
      env: envOf(container, devfile),
      ports: containerPorts(container.endpoints ?? []),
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

/** The name of the volume that a container with `mountSources` has its sources on. */
export function sourcesVolumeOf(container: Container): string | undefined {
  const root = sourceRootOf(container);
  return mountsOf(container).find(({ mountPath }) => posix.relative(mountPath, root) === '')?.name;
}

/** Leaves out fields that are undefined, or an empty list or map. */
export function withoutBlanks(fields: DataMap): DataMap {
  const isBlank = (value: unknown): boolean =>
    value === undefined || (typeof value === 'object' && Object.keys(value ?? {}).length === 0);
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => !isBlank(value)));
}

function sourceRootOf(container: Container): string {
  return container.sourceMapping ?? DEFAULT_SOURCE_MAPPING;
}

/** The variables for the sources come first, so that the author's own variables can refer to them. */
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
