import { equalAtoms } from '../values/atoms.js';
import { Fault, notConcrete } from '../values/fault.js';
import { describe } from './describe.js';
import { type Alternative, chooseAlternatives } from './disjunctions.js';
import { expand } from './expand.js';
import { runWhere, settle } from './settle.js';
import { retryPostponed } from './tasks.js';
import { tooLate } from './too-late.js';
import type { Concrete, Vertex } from './vertex.js';

/** Evaluates a vertex one level deep. Of a disjunction, it gives the default or the only alternative, if any. */
export function read(vertex: Vertex): Vertex {
  settle(vertex, 'read');
  expand(vertex);
  retryPostponed(vertex);
  if (vertex.state === 'expanding' && vertex.atom === undefined) runWhere(vertex, () => true);
  if (vertex.trial) return vertex.trial;
  if (!hasOpenFork(vertex) || vertex.state === 'expanding' || vertex.conflict?.reason === 'not-allowed')
    return vertex;

  const chosen = defaultOf(vertex.alternatives ?? choose(vertex));
  if (chosen) retryPostponed(chosen);
  return chosen ?? vertex;
}

function defaultOf(alternatives: Alternative[]): Vertex | undefined {
  if (alternatives.length === 1) return alternatives[0]?.value;
  const first = alternatives.find(({ isDefault }) => isDefault);
  return first === alternatives.findLast(({ isDefault }) => isDefault) ? first?.value : undefined;
}

function choose(vertex: Vertex): Alternative[] {
  if (vertex.conflict) return [];
  const { length } = vertex.conjuncts;
  const alternatives = chooseAlternatives(vertex);
  // A comprehension that the trials set off may have added to the vertex meanwhile.
  if (vertex.conjuncts.length > length) return choose(vertex);
  if (vertex.usedDefault && !isSameChoice(vertex.usedDefault, defaultOf(alternatives)))
    throw tooLate(vertex, 'the default');
  vertex.alternatives = alternatives;
  return alternatives;
}

function isSameChoice(before: Vertex, now: Vertex | undefined): boolean {
  if (!now) return false;
  if (before.atom !== undefined) return now.atom !== undefined && equalAtoms(before.atom, now.atom);
  const sizeOf = (value: Vertex): number => (value.list?.items ?? value.regularFields()).length;
  if (before.isListed && sizeOf(before) !== sizeOf(now)) return false;
  return (before.choices ?? []).every(({ index }, step) => now.choices?.[step]?.index === index);
}

/** Reads a vertex in order to compute from it, and notes what must not change any more. */
export function use(vertex: Vertex): Vertex {
  const value = read(vertex);
  if (value !== vertex && !vertex.trial) vertex.usedDefault = value;
  return value;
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
  const value = use(vertex);
  const fault = faultOf(value);
  if (fault) return fault.with({ cause: vertex });
  if (value.atom !== undefined) return value.atom;
  if (!hasOpenFork(value) && (value.isStruct || value.list)) {
    value.isListed = true;
    return value;
  }
  return value.state === 'expanding' ? cycleFault(vertex) : notConcrete(describe(value), vertex);
}
