import { listAt, stringAt, valueAt } from '../objects/data.js';
import type { FieldPath } from '../objects/origin.js';
import type { Graph } from './store/graph.js';
import { walk } from './table/path.js';
import type { GraphNode } from './types.js';

/** Operators complete the pod templates of their own kinds, and webhooks complete Pods. */
const WORKLOAD_GROUPS = ['apps', 'batch'];

export interface Container {
  readonly value: unknown;
  readonly at: FieldPath;
  /** The spec of the pod that the container is in. */
  readonly podSpec: unknown;
}

/** The containers and init containers of a built-in workload, whose pod template says all that they get. */
export function containersOf({ table }: Graph, node: GraphNode): Container[] {
  const path = WORKLOAD_GROUPS.includes(node.group) && table.rulesFor(node).pods?.template;
  if (!path) return [];
  return [...walk(path, node.object, [])].flatMap(({ value: template, at }) => {
    const podSpec = valueAt(template, ['spec']);
    return ['initContainers', 'containers'].flatMap((list) => {
      return listAt(podSpec, [list]).map((value, index) => ({
        value,
        at: [...at, 'spec', list, index],
        podSpec,
      }));
    });
  });
}

/** Of the init containers, only sidecars still run when the pod serves. */
export function keepsRunning({ value, at }: Container): boolean {
  return at.at(-2) === 'containers' || stringAt(value, ['restartPolicy']) === 'Always';
}

export function namesIn(items: readonly unknown[]): string[] {
  return items.flatMap((item) => stringAt(item, ['name']) ?? []);
}
