import { equalAtoms } from '../values/atoms.js';
import { Fault, notConcrete } from '../values/fault.js';
import { expand } from './expand.js';
import { describe } from './results/describe.js';
import { lateChangeError } from './schedule/late-change.js';
import { runWhere, settle } from './schedule/settle.js';
import { retryPostponed } from './schedule/tasks.js';
import { type Alternative, chooseAlternatives } from './unify/disjunctions.js';
import type { Concrete, Vertex } from './vertex.js';

/** Evaluates a vertex one level deep. Of a disjunction, it gives the default or the only alternative, if any. */
export function read(vertex: Vertex): Vertex {
  settle(vertex, 'read');
  expand(vertex);
  retryPostponed(vertex);
  if (vertex.state === 'expanding' && vertex.atom === undefined) runWhere(vertex, () => true);
  if (vertex.trial) return vertex.trial;
  if (!vertex.hasOpenFork || vertex.state === 'expanding' || vertex.conflict?.reason === 'not-allowed')
    return vertex;

  const chosen = defaultOf(vertex.alternatives ?? choose(vertex));
  if (chosen) retryPostponed(chosen);
  return chosen ?? vertex;
}

function defaultOf(alternatives: Alternative[]): Vertex | undefined {
  if (alternatives.length === 1) return alternatives[0]?.value;
  const defaults = alternatives.filter(({ isDefault }) => isDefault);
  return defaults.length === 1 ? defaults[0]?.value : undefined;
}

function choose(vertex: Vertex): Alternative[] {
  if (vertex.conflict) return [];
  const { length } = vertex.conjuncts;
  const alternatives = chooseAlternatives(vertex);
  // A comprehension that the trials set off may have added to the vertex meanwhile.
  if (vertex.conjuncts.length > length) return choose(vertex);
  if (vertex.usedDefault && !isSameChoice(vertex.usedDefault, defaultOf(alternatives)))
    throw lateChangeError(vertex, 'the default');
  vertex.alternatives = alternatives;
  return alternatives;
}

function isSameChoice(before: Vertex, now: Vertex | undefined): boolean {
  if (!now) return false;
  if (before.atom !== undefined) return now.atom !== undefined && equalAtoms(before.atom, now.atom);
  if (before.isIterated && before.size !== now.size) return false;
  return (before.choices ?? []).every(({ index }, step) => now.choices?.[step]?.index === index);
}

/** Reads a vertex in order to compute from it, and notes what must not change any more. */
export function use(vertex: Vertex): Vertex {
  const value = read(vertex);
  if (value !== vertex && !vertex.trial) vertex.usedDefault = value;
  return value;
}

export function cycleFault(cause: Vertex): Fault {
  return new Fault('incomplete', 'cycle', 'the value depends on itself', { cause });
}

/** The fault of a vertex that has been read, if any. A bare type, such as `int`, has none. */
export function faultOf(value: Vertex): Fault | undefined {
  if (value.conflict) return value.conflict;
  if (value.alternatives) return undefined;
  return value.incomplete ?? (value.postponed && value.atom === undefined ? cycleFault(value) : undefined);
}

/** The atom, struct or list of a vertex. From now on no field or item may be added to it. */
export function concrete(vertex: Vertex): Concrete | Fault {
  const value = use(vertex);
  const fault = faultOf(value);
  if (fault) return fault.with({ cause: vertex });
  if (value.atom !== undefined) return value.atom;
  if (!value.hasOpenFork && (value.isStruct || value.list)) {
    value.isIterated = true;
    return value;
  }
  return value.state === 'expanding' ? cycleFault(vertex) : notConcrete(describe(value), vertex);
}
