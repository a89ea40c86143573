import { equalAtoms } from '../values/atoms.js';
import { Fault, notConcrete } from '../values/fault.js';
import { describe } from './describe.js';
import { type Alternative, chooseAlternatives } from './disjunctions.js';
import { expand } from './expand.js';
import { retryPostponed, runPending, settle } from './tasks.js';
import type { Concrete, Vertex } from './vertex.js';

/** Evaluates a vertex one level deep. Of a disjunction, it gives the default or the only alternative, if any. */
export function read(vertex: Vertex): Vertex {
  settle(vertex, 'read');
  expand(vertex);
  retryPostponed(vertex);
  if (vertex.state === 'expanding' && vertex.atom === undefined) runPending(vertex);
  if (vertex.trial) return vertex.trial;
  if (!hasOpenFork(vertex) || vertex.state === 'expanding' || vertex.conflict?.reason === 'not-allowed')
    return vertex;

  const alternatives = vertex.alternatives ?? choose(vertex);
  const [first] = alternatives;
  if (first && alternatives.length === 1) return first.value;
  const defaults = alternatives.filter(({ isDefault }) => isDefault);
  return defaults[0] && defaults.length === 1 ? defaults[0].value : vertex;
}

function choose(vertex: Vertex): Alternative[] {
  if (vertex.conflict) return [];
  const alternatives = chooseAlternatives(vertex);
  // A comprehension that the trials set off may have added to the vertex meanwhile.
  if (alternatives.some(({ value }) => value.conjuncts.length < vertex.conjuncts.length))
    return choose(vertex);
  vertex.alternatives = alternatives;
  const { usedDefault } = vertex;
  if (usedDefault === undefined) return alternatives;
  const { atom } = read(vertex);
  if (atom !== undefined && equalAtoms(atom, usedDefault)) return alternatives;
  vertex.fail(new Fault('conflict', 'cycle', 'the value depends on its own default'));
  vertex.alternatives = [];
  return [];
}

export function hasOpenFork(vertex: Vertex): boolean {
  return vertex.forks?.some(({ taken }) => !taken) ?? false;
}

export function cycleFault(cause: Vertex): Fault {
  return new Fault('incomplete', 'cycle', 'the value depends on itself', { cause });
}

/** What keeps a vertex that has been read from being a value at all. A bare type is no such thing. */
export function faultOf(value: Vertex): Fault | undefined {
  if (value.conflict) return value.conflict;
  if (value.alternatives) return undefined;
  return value.incomplete ?? (value.postponed && value.atom === undefined ? cycleFault(value) : undefined);
}

export function concrete(vertex: Vertex): Concrete | Fault {
  const value = read(vertex);
  const fault = faultOf(value);
  if (fault) return fault.with({ cause: vertex });
  if (value.atom !== undefined) {
    if (value !== vertex && !vertex.trial) vertex.usedDefault = value.atom;
    return value.atom;
  }
  if (!hasOpenFork(value) && (value.isStruct || value.list)) return value;
  return value.state === 'expanding' ? cycleFault(vertex) : notConcrete(describe(value), vertex);
}
