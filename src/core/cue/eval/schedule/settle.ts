import type { Key } from '../../values/keys.js';
import type { Vertex } from '../vertex.js';
import { type PathUp, reachAt, reachOf } from './reach.js';
import { runTask, type Task } from './tasks.js';

type Purpose = 'read' | 'look-inside';

/**
 * Order in the text means nothing in CUE, so a reader first runs the tasks above a vertex that may add to it.
 * To look up one of its fields, those that only add other fields can wait, which lets `if a.x {a: y: 1}` and
 * `if a.y {a: z: 1}` stand side by side.
 */
export function settle(vertex: Vertex, purpose: Purpose): void {
  if (vertex.isSettled) return;
  const path: PathUp = [];
  let isFinal = true;
  let below = vertex;
  for (let above = vertex.container; above && !below.isSettled; above = above.container) {
    path.push(below.label ?? '');
    runWhere(above, (task) => addsTo(task, path, purpose));
    if (above.state !== 'expanded' || above.postponed) isFinal = false;
    below = above;
  }
  vertex.isSettled = isFinal;
}

/** Runs the tasks that may add a field that a vertex does not have yet. */
export function settleField(vertex: Vertex, key: Key): void {
  const path: PathUp = [key];
  for (let above: Vertex | undefined = vertex; above; above = above.container) {
    runWhere(above, (task) => addsTo(task, path, 'read'));
    if (above.isSettled) break;
    path.push(above.label ?? '');
  }
  if (vertex.struct?.fields.get(key)?.presence === 'regular') return;
  runWhere(vertex, ({ comprehension }) => !comprehension || reachOf(comprehension).isUnknown);
}

/** Whether a comprehension that is running above a vertex will add to it, as in `if a.x {a: y: 1}`. */
export function isAwaitingMore(vertex: Vertex): boolean {
  const path: PathUp = [];
  for (let below = vertex; below.container && !below.isSettled; below = below.container) {
    path.push(below.label ?? '');
    const { tasks = [] } = below.container;
    if (tasks.some((task) => task.state === 'running' && task.comprehension && addsTo(task, path, 'read')))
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

function addsTo({ comprehension }: Task, path: PathUp, purpose: Purpose): boolean {
  if (!comprehension) return true;
  const reach = reachAt(reachOf(comprehension), path);
  return reach !== undefined && (purpose === 'read' || reach.isUnknown);
}
