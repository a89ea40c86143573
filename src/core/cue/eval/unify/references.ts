import { Fault } from '../../values/fault.js';
import { isDefinition } from '../../values/keys.js';
import { Conjunct, type Term } from '../conjunct.js';
import { add, amend } from '../expand.js';
import { settle } from '../schedule/settle.js';
import type { Vertex } from '../vertex.js';
import { areClosedAlike, copiedMarks, enterDefinition } from './closedness.js';
import { addAtom } from './scalars.js';

/** The references that a conjunct came through, latest first. They reveal a value that contains itself. */
export interface Trail {
  target: Vertex;
  term: Term;
  into: Vertex;
  /** This or an earlier reference was a recursive one. */
  isCyclic: boolean;
  previous: Trail | undefined;
}

/**
 * A reference adds the conjuncts of its target, never its result. Their braces then form scopes in the new
 * vertex, which is why a template sees the fields that it is unified with.
 */
export function addReference(vertex: Vertex, target: Vertex, via: Conjunct): void {
  if (target === vertex || target === vertex.trialOf || isFollowed(vertex, target, via)) return;
  vertex.sources ??= [];
  vertex.sources.push({ target, via });
  settle(target, 'read');
  if (isPlainAtom(target) && target.atom !== undefined) {
    addAtom(vertex, target.atom, via.term.at);
    return;
  }

  const repeats = isRepeated(target, via);
  if (contains(target, vertex) || (repeats && !endsRecursion(vertex, target))) {
    vertex.fail(new Fault('conflict', 'cycle', 'the value contains itself', { at: via.term.at }));
    return;
  }
  const isCyclic = repeats || via.trail?.isCyclic === true;
  const trail: Trail = { target, term: via.term, into: vertex, isCyclic, previous: via.trail };
  const marks = namesDefinition(via.term) ? enterDefinition(vertex, via.marks) : via.marks;
  const copy = ({ term, environment, marks: own }: Conjunct): void => {
    add(vertex, new Conjunct(term, environment, copiedMarks(own, marks), trail, via.choice));
  };
  const known = target.conjuncts.slice();
  if (!target.isSettled) {
    target.subscribers ??= [];
    target.subscribers.push((late) => amend(vertex, () => copy(late)));
  }
  for (const conjunct of known) copy(conjunct);
}

function isPlainAtom(target: Vertex): boolean {
  const isDone = target.state === 'expanded' && target.isSettled && !target.postponed;
  return isDone && !target.forks && !target.struct && !target.conflict && !target.incomplete;
}

/** Whether following it would add nothing, as in `a: b, b: a` or `a & a`. */
function isFollowed(vertex: Vertex, target: Vertex, via: Conjunct): boolean {
  for (let step = via.trail; step?.into === vertex; step = step.previous) {
    if (step.target === target) return true;
  }
  const { sources = [] } = vertex;
  vertex.run.spend(sources.length >> 5);
  return sources.some(
    (source) =>
      source.target === target && source.via.choice === via.choice && areClosedAlike(source.via, via),
  );
}

function contains(target: Vertex, vertex: Vertex): boolean {
  for (let above = vertex.container; above; above = above.container) {
    if (above === target || above.trialOf === target) return true;
  }
  return false;
}

function isRepeated(target: Vertex, { term, trail }: Conjunct): boolean {
  const isRecursive =
    term.kind === 'identifier' && term.binding?.kind === 'field' && term.binding.isRecursive;
  for (let step = trail; step; step = step.previous) {
    if (step.target === target && (isRecursive || step.term === term)) return true;
  }
  return false;
}

/** Recursion may go on as long as something finite, such as the user's data, is unified with it. */
function endsRecursion(vertex: Vertex, target: Vertex): boolean {
  return vertex.conjuncts.some(({ trail }) => {
    for (let step = trail; step; step = step.previous) {
      if (step.isCyclic || step.target === target) return false;
    }
    return true;
  });
}

function namesDefinition(term: Term): boolean {
  if (term.kind === 'identifier') return term.binding?.kind === 'field' && isDefinition(term.binding.key);
  if (term.kind === 'selector') return isDefinition(term.key) || namesDefinition(term.target);
  return term.kind === 'index' && namesDefinition(term.target);
}
