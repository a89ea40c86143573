import type { Comprehension } from '../../syntax/ast.js';
import type { Fault } from '../../values/fault.js';
import { amend } from '../expand.js';
import type { Vertex } from '../vertex.js';
import { type Outline, sortFields } from './field-order.js';
import { reachOf } from './reach.js';

/** Work that must evaluate something before it can add to its vertex: a reference, a label, a comprehension. */
export interface Task {
  perform: () => Fault | undefined;
  comprehension: Comprehension | undefined;
  state: 'waiting' | 'running' | 'done';
  outline: Outline;
}

export function defer(vertex: Vertex, perform: Task['perform'], comprehension?: Comprehension): void {
  const outline: Outline = [];
  vertex.tasks ??= [];
  vertex.tasks.push({ perform, comprehension, state: 'waiting', outline });
  vertex.outline ??= [...(vertex.struct?.fields.keys() ?? [])];
  vertex.outline.push(outline);
}

/**
 * Runs every task, those that other tasks add included. Plain tasks go first, then comprehensions that may add
 * any field. One that names its fields can go last, since whoever reads such a field runs it on demand.
 */
export function runTasks(vertex: Vertex): void {
  const { tasks } = vertex;
  if (!tasks) return;
  // Three passes over one list, which grows meanwhile. A pass moves on only when the earlier ones are at its end.
  let nextPlain = 0;
  let nextDynamic = 0;
  for (const task of tasks) {
    while (nextDynamic < tasks.length) {
      while (nextPlain < tasks.length) runIfPlain(vertex, tasks[nextPlain++]);
      const candidate = tasks[nextDynamic++];
      if (candidate?.comprehension && reachOf(candidate.comprehension).isUnknown) runTask(vertex, candidate);
    }
    runTask(vertex, task);
  }
  if (vertex.outline) sortFields(vertex, vertex.outline);
  vertex.tasks = undefined;
  vertex.outline = undefined;
}

function runIfPlain(vertex: Vertex, task: Task | undefined): void {
  if (task && !task.comprehension) runTask(vertex, task);
}

export function runTask(vertex: Vertex, task: Task): void {
  if (task.state !== 'waiting') return;
  const { state, outline } = vertex;
  vertex.outline = task.outline;
  vertex.state = 'expanding';
  task.state = 'running';
  vertex.run.enter();
  const fault = task.perform();
  vertex.run.leave();
  task.state = 'done';
  vertex.state = state;
  vertex.outline = outline;
  if (fault?.isPremature) {
    vertex.postponed ??= [];
    vertex.postponed.push(task);
  } else if (fault) {
    vertex.fail(fault);
  }
}

/** Tries again what met a cycle: in `a: b + 1, b: a - 1, b: 1`, the check of `b` has to wait for `a`. */
export function retryPostponed(vertex: Vertex): void {
  const { postponed } = vertex;
  if (!postponed || vertex.state !== 'expanded') return;
  vertex.postponed = undefined;
  amend(vertex, () => {
    for (const { perform, comprehension } of postponed) defer(vertex, perform, comprehension);
  });
}
