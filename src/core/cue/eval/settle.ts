import type { Key } from '../values/keys.js';
import { follow, reachOf } from './reach.js';
import { runTask, type Task } from './tasks.js';
import type { Vertex } from './vertex.js';

/** The labels from a value up to the vertex whose tasks are in question. */
type Way = (Key | number)[];

/**
 * Order in the text means nothing in CUE, so a reader first runs the tasks above a vertex that may add to it.
 * To look up one of its fields, those that only add other fields can wait, which lets `if a.x {a: y: 1}` and
 * `if a.y {a: z: 1}` stand side by side.
 */
export function settle(vertex: Vertex, purpose: 'read' | 'look-inside'): void {
  if (vertex.isSettled) return;
  const way: Way = [];
  let isFinal = true;
  let below = vertex;
  for (let above = vertex.container; above && !below.isSettled; above = above.container) {
    way.push(below.label ?? '');
    runWhere(above, (task) => addsTo(task, way, purpose));
    if (above.state !== 'expanded' || above.postponed) isFinal = false;
    below = above;
  }
  vertex.isSettled = isFinal;
}

/** Runs the tasks that may add a field that a vertex does not have yet. */
export function settleField(vertex: Vertex, key: Key): void {
  const way: Way = [key];
  for (let above: Vertex | undefined = vertex; above; above = above.container) {
    runWhere(above, (task) => addsTo(task, way, 'read'));
    if (above.isSettled) break;
    way.push(above.label ?? '');
  }
  if (vertex.struct?.fields.get(key)?.presence === 'regular') return;
  runWhere(vertex, ({ comprehension }) => !comprehension || reachOf(comprehension).isUnknown);
}

/** Whether a comprehension that is running above a vertex will add to it, as in `if a.x {a: y: 1}`. */
export function isAwaitingMore(vertex: Vertex): boolean {
  const way: Way = [];
  for (let below = vertex; below.container && !below.isSettled; below = below.container) {
    way.push(below.label ?? '');
    const { tasks = [] } = below.container;
    if (tasks.some((task) => task.state === 'running' && task.comprehension && addsTo(task, way, 'read')))
      return true;
  }
  return false;
}

export function runWhere(vertex: Vertex, isDue: (task: Task) => boolean): void {
  const { tasks } = vertex;
  if (!tasks) return;
  vertex.run.spend(tasks.length >> 6);
  for (const task of tasks) if (task.state === 'waiting' && isDue(task)) runTask(vertex, task);
}

function addsTo({ comprehension }: Task, way: Way, purpose: 'read' | 'look-inside'): boolean {
  if (!comprehension) return true;
  const reach = follow(reachOf(comprehension), way);
  return reach !== undefined && (purpose === 'read' || reach.isUnknown);
}
