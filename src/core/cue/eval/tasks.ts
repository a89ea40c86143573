import type { Comprehension } from '../syntax/ast.js';
import type { Fault } from '../values/fault.js';
import type { Key } from '../values/keys.js';
import { amend } from './expand.js';
import { reachOf } from './reach.js';
import type { Vertex } from './vertex.js';

/** Work that must evaluate something before it can add to its vertex: a reference, a label, a comprehension. */
export interface Task {
  perform: () => Fault | undefined;
  comprehension: Comprehension | undefined;
  state: 'waiting' | 'running' | 'done';
  /** The fields that it added when it ran ahead of its turn. */
  added?: Key[];
}

export function defer(vertex: Vertex, perform: Task['perform'], comprehension?: Comprehension): void {
  vertex.tasks ??= [];
  vertex.tasks.push({ perform, comprehension, state: 'waiting', added: undefined });
}

/**
 * Runs every task, those that other tasks add included. A comprehension that names its fields is run on demand
 * by whoever reads one. Nobody can know to demand the others, so they go first.
 */
export function runTasks(vertex: Vertex): void {
  const { tasks } = vertex;
  if (!tasks) return;
  let plain = 0;
  let unforeseeable = 0;
  for (const task of tasks) {
    while (unforeseeable < tasks.length) {
      for (; plain < tasks.length; plain++) runIfPlain(vertex, tasks[plain]);
      const next = tasks[unforeseeable++];
      if (next?.comprehension && reachOf(next.comprehension).isUnknown) runAhead(vertex, next, task);
    }
    runTask(vertex, task);
    if (task.added) moveToEnd(vertex, task.added);
  }
  vertex.tasks = undefined;
}

function runIfPlain(vertex: Vertex, task: Task | undefined): void {
  if (task && !task.comprehension) runTask(vertex, task);
}

function runAhead(vertex: Vertex, task: Task, inTurn: Task): void {
  const before = vertex.struct?.fields.size ?? 0;
  runTask(vertex, task);
  const { struct, run } = vertex;
  if (task === inTurn || !struct || struct.fields.size === before) return;
  run.spend(struct.fields.size >> 5);
  task.added = [...struct.fields.keys()].slice(before);
}

/** Keeps fields in the order of the text, which loops and `Marshal` show. */
function moveToEnd({ struct }: Vertex, keys: Key[]): void {
  for (const key of keys) {
    const field = struct?.fields.get(key);
    if (field && struct?.fields.delete(key)) struct.fields.set(key, field);
  }
}

export function runTask(vertex: Vertex, task: Task): void {
  if (task.state !== 'waiting') return;
  const { state } = vertex;
  vertex.state = 'expanding';
  task.state = 'running';
  vertex.run.enter();
  const fault = task.perform();
  vertex.run.leave();
  task.state = 'done';
  vertex.state = state;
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
