import { isAtom } from '../values/atoms.js';
import { Check } from '../values/checks.js';
import { Fault } from '../values/fault.js';
import { KIND } from '../values/kinds.js';
import type { Conjunct } from './conjunct.js';
import { evaluate } from './expressions/evaluate.js';
import { read } from './read.js';
import { defer, runTasks } from './schedule/tasks.js';
import { checkClosedness, closedOnce } from './unify/closedness.js';
import { addData } from './unify/data.js';
import { addDisjunction } from './unify/disjunctions.js';
import { addList } from './unify/lists.js';
import { addReference } from './unify/references.js';
import { addAtom, addCheck, applyChecks } from './unify/scalars.js';
import { addStruct, makeStruct } from './unify/structs.js';
import { type Value, Vertex } from './vertex.js';

/** Merges the conjuncts of a vertex, one level deep. Disjunctions are only noted. */
export function expand(vertex: Vertex): void {
  begin(vertex);
  if (vertex.state !== 'paused') return;
  vertex.state = 'expanding';
  finish(vertex);
}

/** The first half of `expand`, which evaluates nothing. */
export function begin(vertex: Vertex): void {
  if (vertex.state !== 'new') return;
  vertex.state = 'expanding';
  for (const conjunct of vertex.conjuncts.slice()) add(vertex, conjunct);
  vertex.state = 'paused';
}

function finish(vertex: Vertex): void {
  vertex.run.enter();
  runTasks(vertex);
  vertex.run.leave();
  vertex.state = 'expanded';
  if (vertex.hasOpenFork) return;
  const couldBeStruct = (vertex.kinds & KIND.struct) !== 0 && vertex.mayBeStruct;
  if (couldBeStruct && !vertex.incomplete && !vertex.postponed) makeStruct(vertex);
  checkClosedness(vertex);
  applyChecks(vertex);
}

/** Gives a vertex one more conjunct. A comprehension may do so after the vertex has been expanded. */
export function addConjunct(vertex: Vertex, conjunct: Conjunct): void {
  vertex.conjuncts.push(conjunct);
  if (vertex.state !== 'new') amend(vertex, () => add(vertex, conjunct));
  if (vertex.subscribers) for (const notify of vertex.subscribers.slice()) notify(conjunct);
}

/** Changes a vertex whose expansion has begun, and runs its new tasks and its checks again. */
export function amend(vertex: Vertex, change: () => void): void {
  if (vertex.state !== 'expanded') {
    change();
    return;
  }
  for (let above: Vertex | undefined = vertex; above; above = above.container) {
    if (above.inspection === 'sound') above.inspection = 'none';
  }
  vertex.state = 'expanding';
  vertex.alternatives = undefined;
  vertex.failedChoice = undefined;
  change();
  finish(vertex);
  // The vertex may never be read again, so a default that was already used is checked now.
  if (vertex.usedDefault) read(vertex);
}

/** Merges what needs no evaluation at once, and queues the rest. */
export function add(vertex: Vertex, conjunct: Conjunct): void {
  const { term } = conjunct;
  vertex.run.enter(term.at);
  switch (term.kind) {
    case 'literal':
      addAtom(vertex, term.value, term.at);
      break;
    case 'data':
      addData(vertex, term.data, conjunct);
      vertex.hasData ||= !(term.data instanceof Vertex);
      break;
    case 'struct':
      addStruct(vertex, term, conjunct);
      break;
    case 'list':
      addList(vertex, term, conjunct);
      break;
    case 'conjunction':
      for (const part of term.terms) add(vertex, conjunct.part(part));
      break;
    case 'disjunction':
      addDisjunction(vertex, term, conjunct);
      break;
    default:
      if (term.kind === 'identifier' && term.binding?.kind === 'type')
        addCheck(vertex, term.binding.check, term.at);
      else defer(vertex, () => addComputed(vertex, conjunct));
  }
  vertex.run.leave();
}

function addComputed(vertex: Vertex, conjunct: Conjunct): Fault | undefined {
  const { term, environment } = conjunct;
  const closed = term.kind === 'call' && closedOnce(vertex, term, conjunct);
  if (closed) {
    add(vertex, closed);
    return undefined;
  }
  return addValue(vertex, evaluate(term, environment), conjunct);
}

function addValue(vertex: Vertex, value: Value, conjunct: Conjunct): Fault | undefined {
  if (isAtom(value)) addAtom(vertex, value, conjunct.term.at);
  else if (value instanceof Vertex) addReference(vertex, value, conjunct);
  else if (value instanceof Check) addCheck(vertex, value, conjunct.term.at);
  return value instanceof Fault ? value : undefined;
}
