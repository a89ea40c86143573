import type { Disjunction, Expression } from '../../syntax/ast.js';
import { equalAtoms, kindOfAtom } from '../../values/atoms.js';
import { type Fault, mismatch } from '../../values/fault.js';
import { Conjunct, type Environment } from '../conjunct.js';
import { add, expand } from '../expand.js';
import { sameValue } from '../expressions/equality.js';
import { describeMerged, describeTerms } from '../results/describe.js';
import { findFault } from '../results/find-fault.js';
import { Vertex } from '../vertex.js';

/** One occurrence of a disjunction among a vertex's conjuncts. `sameFork` recognises it in another trial. */
export interface Fork {
  disjunction: Disjunction;
  environment: Environment;
  within: Choice | undefined;
  occurrence: number;
  taken: Choice | undefined;
}

/** The alternative of a fork that a trial takes. */
export interface Choice {
  fork: Fork;
  index: number;
}

export interface Alternative {
  value: Vertex;
  isDefault: boolean;
}

interface Outcome {
  survivors: Vertex[];
  failures: { trial: Vertex; fault: Fault }[];
}

export function addDisjunction(vertex: Vertex, disjunction: Disjunction, conjunct: Conjunct): void {
  vertex.forks ??= [];
  const { environment, choice: within } = conjunct;
  const earlier = vertex.forks.filter((fork) => fork.disjunction === disjunction && fork.within === within);
  // In `#A & #A` both sides are one value, so they take the same alternative.
  const twin = earlier.find((fork) => fork.environment === environment);
  if (twin) {
    addAlternative(vertex, twin, conjunct);
    return;
  }
  const occurrence = earlier.length;
  // A loop that repeats `*1 | int` would otherwise double the trials with every pass.
  if (occurrence > 0 && disjunction.terms.every(({ value }) => isConstant(value))) return;
  const taken = vertex.choices?.find(({ fork }) => {
    return fork.disjunction === disjunction && fork.within === within && fork.occurrence === occurrence;
  });
  const fork = { disjunction, environment, within, occurrence, taken };
  vertex.forks.push(fork);
  addAlternative(vertex, fork, conjunct);
}

function addAlternative(vertex: Vertex, { disjunction, taken }: Fork, conjunct: Conjunct): void {
  const term = taken && disjunction.terms[taken.index];
  if (term)
    add(vertex, new Conjunct(term.value, conjunct.environment, conjunct.marks, conjunct.trail, taken));
}

function isConstant(term: Expression): boolean {
  return term.kind === 'literal' || (term.kind === 'identifier' && term.binding?.kind === 'type');
}

/**
 * Finds what is left of the disjunctions of an expanded vertex. Each combination of alternatives is tried in a
 * vertex of its own, from the same conjuncts, so that references among its fields see that combination.
 */
export function chooseAlternatives(vertex: Vertex): Alternative[] {
  const outcome: Outcome = { survivors: [], failures: [] };
  explore(vertex, vertex, outcome);
  const defaults = defaultsAmong(outcome.survivors);
  const alternatives: Alternative[] = [];
  for (const value of outcome.survivors) {
    vertex.run.spend(alternatives.length >> 3);
    const duplicate = alternatives.find((other) => sameValue(other.value, value));
    if (duplicate) duplicate.isDefault ||= defaults.has(value);
    else alternatives.push({ value, isDefault: defaults.has(value) });
  }
  if (alternatives.length === 0)
    alternatives.push({ value: explainFailure(vertex, outcome), isDefault: false });
  vertex.trial = undefined;
  return alternatives;
}

function explore(vertex: Vertex, trial: Vertex, outcome: Outcome): void {
  const fork = trial.forks?.find(({ taken }) => !taken);
  if (!fork || trial.conflict) {
    const fault = findFault(trial, 'failures');
    if (fault) outcome.failures.push({ trial, fault });
    else outcome.survivors.push(trial);
    return;
  }
  vertex.run.enter();
  fork.disjunction.terms.forEach(({ value }, index) => {
    if (isRuledOut(value, trial)) return;
    const next = new Vertex(vertex.run, vertex.parent, vertex.label);
    next.conjuncts = vertex.conjuncts.slice();
    next.trialOf = vertex;
    next.choices = [...(trial.choices ?? []), { fork, index }];
    vertex.trial = next;
    expand(next);
    explore(vertex, next, outcome);
  });
  vertex.run.leave();
}

/** Rules out most alternatives of an enumeration without the cost of a trial. */
function isRuledOut(term: Expression, { atom, kinds }: Vertex): boolean {
  if (term.kind !== 'literal') return false;
  return !(kinds & kindOfAtom(term.value)) || (atom !== undefined && !equalAtoms(atom, term.value));
}

/** What a choice is with regard to defaults. `unmarked` is for a disjunction that has none. */
type Mode = 'default' | 'other' | 'unmarked';

/** A default of the whole is a default of every disjunction that still has one. */
function defaultsAmong(survivors: Vertex[]): Set<Vertex> {
  const withDefault = new Map<Fork, boolean>();

  /** Whether any survivor takes a default of this fork. */
  function hasDefault(fork: Fork): boolean {
    const isTakenAsDefault = (trial: Vertex): boolean =>
      (trial.choices ?? []).some(
        (choice) => sameFork(choice.fork, fork) && ownMode(trial, choice) === 'default',
      );
    const answer = withDefault.get(fork) ?? survivors.some(isTakenAsDefault);
    withDefault.set(fork, answer);
    return answer;
  }

  function ownMode(trial: Vertex, choice: Choice): Mode {
    const { terms } = choice.fork.disjunction;
    const nested = modeWithin(trial, choice);
    if (!terms.some(({ isDefault }) => isDefault)) return nested;
    return terms[choice.index]?.isDefault && nested !== 'other' ? 'default' : 'other';
  }

  /** The joint mode of the choices directly inside an alternative, or of the outermost ones. */
  function modeWithin(trial: Vertex, within: Choice | undefined): Mode {
    trial.run.spend(1);
    const deciding = (trial.choices ?? []).filter(({ fork }) => fork.within === within && hasDefault(fork));
    if (deciding.length === 0) return 'unmarked';
    return deciding.every((choice) => ownMode(trial, choice) === 'default') ? 'default' : 'other';
  }

  return new Set(survivors.filter((trial) => modeWithin(trial, undefined) === 'default'));
}

function sameFork(left: Fork, right: Fork): boolean {
  if (left.disjunction !== right.disjunction || left.occurrence !== right.occurrence) return false;
  if (!left.within || !right.within) return left.within === right.within;
  return left.within.index === right.within.index && sameFork(left.within.fork, right.within.fork);
}

/** Picks the value that best explains why every alternative of a disjunction failed. */
function explainFailure(vertex: Vertex, { failures }: Outcome): Vertex {
  const incomplete = failures.filter(({ trial }) => !findFault(trial, 'conflicts'));
  const [firstIncomplete] = incomplete;
  if (firstIncomplete && incomplete.length === 1) return firstIncomplete.trial;

  // The alternative of the right kind with the fewest faults is most likely the one that was meant.
  const [nearest] = failures
    .filter(({ trial }) => !trial.conflict)
    .sort((a, b) => conflictScore(a.trial) - conflictScore(b.trial));
  if (nearest && incomplete.length === 0) {
    vertex.failedChoice = findFault(nearest.trial, 'conflicts');
    return nearest.trial;
  }

  const failed = new Vertex(vertex.run, vertex.parent, vertex.label);
  failed.state = 'expanded';
  failed.conjuncts = vertex.conjuncts;
  failed.sources = vertex.sources;
  const { disjunction } = vertex.forks?.[0] ?? {};
  const found = describeMerged(vertex);
  const expected = disjunction ? describeTerms(disjunction) : '_';
  const isUnconstrained = found === '_' && failures.length > 0;
  const fault = firstIncomplete?.fault ?? (isUnconstrained ? failures[0]?.fault : undefined);
  failed.fail(fault ?? mismatch(expected, found, disjunction?.at));
  return failed;
}

/** A wrong constant, such as `type: "pvc"`, shows more surely than other faults that another shape was meant. */
function conflictScore(trial: Vertex): number {
  let total = 0;
  for (const [, field] of trial.regularFields()) {
    if (!findFault(field, 'conflicts')) continue;
    total += field.conjuncts.some(({ term }) => term.kind === 'literal') ? 10 : 1;
  }
  return total;
}
