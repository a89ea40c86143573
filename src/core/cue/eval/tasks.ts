import type { Comprehension, Expression, Struct } from '../syntax/ast.js';
import type { Fault } from '../values/fault.js';
import type { Key } from '../values/keys.js';
import { amend } from './expand.js';
import type { Vertex } from './vertex.js';

/**
 * Work that must evaluate something before it can add to its vertex: a reference, a comprehension, a computed
 * label. Order in the text means nothing in CUE, so whoever reads a value first runs the tasks that may reach it.
 */
export interface Task {
  perform: () => Fault | undefined;
  /** Without one, it may add anything. */
  comprehension: Comprehension | undefined;
  isStarted: boolean;
}

/** The fields that some text may add, as far as the text shows. */
interface Reach {
  isUnknown: boolean;
  fields: Map<Key, Reach>;
}

export function defer(vertex: Vertex, perform: Task['perform'], comprehension?: Comprehension): void {
  vertex.tasks ??= [];
  vertex.tasks.push({ perform, comprehension, isStarted: false });
}

/** Runs every task, those that other tasks add included. Comprehensions go last, as they read the most. */
export function runTasks(vertex: Vertex): void {
  const { tasks } = vertex;
  if (!tasks) return;
  let plain = 0;
  for (const task of tasks) {
    for (; plain < tasks.length; plain++) {
      const next = tasks[plain];
      if (next && !next.comprehension) runTask(vertex, next);
    }
    runTask(vertex, task);
  }
  vertex.tasks = undefined;
}

/** For a vertex that is read during its own expansion: brings it as far as it can get. */
export function runPending(vertex: Vertex): void {
  for (const task of vertex.tasks ?? []) runTask(vertex, task);
}

function runTask(vertex: Vertex, task: Task): void {
  if (task.isStarted) return;
  task.isStarted = true;
  vertex.run.enter();
  const fault = task.perform();
  vertex.run.leave();
  if (fault?.isPremature) vertex.postponed = [...(vertex.postponed ?? []), task];
  else if (fault) vertex.fail(fault);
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

/**
 * Runs the tasks above a vertex that may still add to it. To look up one of its fields, those that only add
 * other fields can wait, which lets `if a.x {a: y: 1}` and `if a.y {a: z: 1}` stand side by side.
 */
export function settle(vertex: Vertex, purpose: 'read' | 'look-inside'): void {
  if (vertex.isSettled) return;
  const path: (Key | number)[] = [];
  let isFinal = true;
  let below = vertex;
  for (let above = vertex.container; above && !below.isSettled; above = above.container) {
    path.push(below.label ?? '');
    if (above.tasks) runReaching(above, path, purpose);
    if (above.state === 'expanding' || above.postponed) isFinal = false;
    below = above;
  }
  vertex.isSettled = isFinal;
}

/** Runs the tasks that may add a field that a vertex does not have yet. */
export function settleField(vertex: Vertex, key: Key): void {
  const path: (Key | number)[] = [key];
  for (let above: Vertex | undefined = vertex; above; above = above.container) {
    if (above.tasks) runReaching(above, path, 'read');
    if (above.isSettled) return;
    path.push(above.label ?? '');
  }
}

/** `path` leads up from the value in question to `vertex`. */
function runReaching(vertex: Vertex, path: readonly (Key | number)[], purpose: 'read' | 'look-inside'): void {
  const tasks = vertex.tasks ?? [];
  vertex.run.spend(tasks.length >> 5);
  for (const task of tasks) {
    if (task.isStarted) continue;
    const reach = task.comprehension && follow(reachOf(task.comprehension), path);
    if (!task.comprehension || (reach && (purpose === 'read' || reach.isUnknown))) runTask(vertex, task);
  }
}

function follow(start: Reach, path: readonly (Key | number)[]): Reach | undefined {
  let reach: Reach | undefined = start;
  for (let step = path.length - 1; step >= 0 && reach && !reach.isUnknown; step--) {
    reach = reach.fields.get(String(path[step]));
  }
  return reach;
}

const reaches = new WeakMap<Struct, Reach>();

function reachOf({ body }: Comprehension): Reach {
  let reach = reaches.get(body);
  if (!reach) {
    reach = { isUnknown: false, fields: new Map() };
    extend(reach, body);
    reaches.set(body, reach);
  }
  return reach;
}

function extend(reach: Reach, value: Expression): void {
  if (value.kind !== 'struct') {
    reach.isUnknown = true;
    return;
  }
  for (const declaration of value.declarations) {
    if (declaration.kind === 'field') {
      const field = reach.fields.get(declaration.key) ?? { isUnknown: false, fields: new Map() };
      reach.fields.set(declaration.key, field);
      extend(field, declaration.value);
    } else if (declaration.kind === 'comprehension') extend(reach, declaration.body);
    else if (declaration.kind === 'embedding') extend(reach, declaration.value);
    else if (declaration.kind === 'pattern' || declaration.kind === 'computed-field') reach.isUnknown = true;
  }
}
