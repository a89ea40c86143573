import { listAt, stringAt, valueAt } from '../objects/data.js';
import type { FieldPath } from '../objects/origin.js';
import type { Graph } from './store/graph.js';
import { type Found, type Path, walk } from './table/path.js';
import type { GraphNode } from './types.js';

/**
 * Only these groups' templates are complete: operators add to the templates of their own kinds, and webhooks to Pods.
 */
const WORKLOAD_GROUPS = ['apps', 'batch'];

export const PROBES = ['startupProbe', 'readinessProbe', 'livenessProbe'] as const;

export interface Container {
  readonly value: unknown;
  readonly at: FieldPath;
  /** The spec of the pod that the container is in. */
  readonly podSpec: unknown;
}

const cache = new WeakMap<GraphNode, readonly Container[]>();

/** The containers and init containers of a built-in workload, whose pod template says all that they get. */
export function containersOf({ table }: Graph, node: GraphNode): readonly Container[] {
  const path = WORKLOAD_GROUPS.includes(node.group) && table.rulesFor(node).pods?.template;
  if (!path) return [];
  const containers = cache.get(node) ?? containersAt(path, node);
  cache.set(node, containers);
  return containers;
}

function containersAt(path: Path, node: GraphNode): Container[] {
  return walk(path, node.object, []).flatMap(({ value: template, at }) => {
    const podSpec = valueAt(template, ['spec']);
    return ['initContainers', 'containers'].flatMap((list) => {
      return listAt(podSpec, [list]).map((value, index) => ({
        value,
        at: at.concat('spec', list, index),
        podSpec,
      }));
    });
  });
}

/** Of the init containers, only sidecars still run when the pod serves. */
export function keepsRunning({ value, at }: Container): boolean {
  return at.at(-2) === 'containers' || stringAt(value, ['restartPolicy']) === 'Always';
}

/** The number or name of the port that a probe connects to. */
export function probePortOf({ value: container, at }: Container, probe: string): Found | undefined {
  for (const handler of ['httpGet', 'tcpSocket', 'grpc']) {
    const value = valueAt(container, [probe, handler, 'port']);
    if (value !== undefined) return { value, at: [...at, probe, handler, 'port'] };
  }
  return undefined;
}

export function namesIn(items: readonly unknown[]): string[] {
  return items.flatMap((item) => stringAt(item, ['name']) ?? []);
}
