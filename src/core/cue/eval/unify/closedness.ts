import { CLOSE } from '../../library/predeclared.js';
import type { Call, Expression } from '../../syntax/ast.js';
import { Fault } from '../../values/fault.js';
import { isRegular, type Key, nameOf } from '../../values/keys.js';
import type { Conjunct } from '../conjunct.js';
import type { Vertex } from '../vertex.js';
import { makeStruct } from './structs.js';

/**
 * A conjunct carries a mark, outermost first, for each definition, `close` and embedding that it came through.
 * A mark that closes a struct admits the fields that carry the same mark, and those that are declared around
 * the place where it is embedded.
 */
export interface Mark {
  closes: 'all-levels' | 'one-level' | 'nothing';
  /** Where the braces or the `close` are. */
  vertex?: Vertex;
  /** For a definition: where it is referred to. */
  definitionAt?: Vertex;
  /** For an embedding: the mark of the braces around it. */
  host?: Mark;
  /** For an embedding: it is `a & b`, whose sides close each other. */
  isConjunction?: boolean;
  /** For braces: they are written in this place, and no reference has brought them here. */
  isInPlace?: boolean;
}

export function hostMark(vertex: Vertex, { trail }: Conjunct): Mark {
  return { closes: 'nothing', vertex, isInPlace: !trail };
}

export function embeddingMark(hostMarks: readonly Mark[], embedded: Expression): Mark {
  return { closes: 'nothing', host: hostMarks.at(-1), isConjunction: embedded.kind === 'conjunction' };
}

/** The marks for the content of a definition. */
export function enterDefinition(vertex: Vertex, marks: readonly Mark[]): Mark[] {
  return [...marks, { closes: 'all-levels', definitionAt: vertex }];
}

/** Braces that embed a definition become closed like one, once it turns out to have braces of its own. */
export function closeHosts(vertex: Vertex, marks: readonly Mark[]): void {
  const definition = marks.findLastIndex(({ definitionAt }) => definitionAt === vertex);
  for (const { host } of marks.slice(0, definition + 1)) {
    if (host?.vertex === vertex) host.closes = 'all-levels';
  }
}

/** Whether a second reference to one target closes nothing that the first does not, as in `{x, x}`. */
export function areClosedAlike(first: Conjunct, second: Conjunct): boolean {
  const [left, right] = [first.marks, second.marks];
  const split = left.findIndex((mark, index) => mark !== right[index]);
  if (split < 0) return left.length === right.length;
  const host = left[split]?.host;
  if (!host || host !== right[split]?.host || first.trail !== second.trail) return false;
  if (right.slice(split).some(({ isConjunction }) => isConjunction)) return false;
  return [...left.slice(split), ...right.slice(split)].every((mark) => mark.closes === 'nothing');
}

/** A reference adds this mark when it copies a conjunct. The marks before it no longer close anything. */
const DETACHED: Mark = { closes: 'nothing' };

/**
 * The marks of a conjunct that a reference copies. A field that is taken out of a closed struct is open, as in
 * `(#Function & {...}).out & {more: 1}`, but its conjuncts still admit one another as they did there.
 */
export function copiedMarks(own: readonly Mark[], ofReference: readonly Mark[]): readonly Mark[] {
  return own.length > 0 ? [...own, DETACHED, ...ofReference] : ofReference;
}

/** For a call of `close`, its argument with the mark that closes it. */
export function closedOnce(
  vertex: Vertex,
  { callee, args, at }: Call,
  conjunct: Conjunct,
): Conjunct | undefined {
  const [argument] = args;
  const binding = callee.kind === 'identifier' ? callee.binding : undefined;
  if (binding?.kind !== 'function' || binding.builtin !== CLOSE || !argument || args.length > 1)
    return undefined;
  makeStruct(vertex, at);
  return conjunct.part(argument, conjunct.environment, [...conjunct.marks, { closes: 'one-level', vertex }]);
}

/** A closing mark, and the embeddings that lead to it. */
interface Restriction {
  mark: Mark;
  embeddings: { mark: Mark; copies: number }[];
}

function closes(mark: Mark, vertex: Vertex): boolean {
  return mark.closes === 'all-levels' || (mark.closes === 'one-level' && mark.vertex === vertex);
}

function restrictionsOf(vertex: Vertex): Restriction[] {
  const restrictions: Restriction[] = [];
  for (const marks of vertex.struct?.braces ?? []) {
    for (let index = marks.lastIndexOf(DETACHED) + 1; index < marks.length; index++) {
      const mark = marks[index];
      if (!mark || !closes(mark, vertex) || restrictions.some((known) => known.mark === mark)) continue;
      const embeddings = marks
        .slice(0, index)
        .flatMap((outer, place) => (outer.host ? { mark: outer, copies: copiesAfter(marks, place) } : []));
      restrictions.push({ mark, embeddings });
    }
  }
  vertex.run.spend((restrictions.length * restrictions.length) >> 5);
  return restrictions;
}

/** How often a reference has copied the conjunct since it got the mark at this place. */
function copiesAfter(marks: readonly Mark[], place: number): number {
  let copies = 0;
  for (let index = place + 1; index < marks.length; index++) if (marks[index] === DETACHED) copies++;
  return copies;
}

/** A declaration beside an embedding is admitted. One that a reference merely brings into those braces is not. */
function admits({ mark, embeddings }: Restriction, marks: readonly Mark[]): boolean {
  if (marks.includes(mark)) return true;
  return embeddings.some(
    ({ mark: embedding, copies }) =>
      !marks.includes(embedding) &&
      marks.some((own, place) => own === embedding.host && copiesAfter(marks, place) === copies),
  );
}

/** Whether a definition or `close` applies to a struct, even if a `...` lets any field in. */
export function isClosed(vertex: Vertex): boolean {
  return restrictionsOf(vertex).length > 0;
}

/** The restrictions that no `...` inside the closed struct itself lifts. */
function activeRestrictionsOf(vertex: Vertex): Restriction[] {
  const ellipses = vertex.struct?.ellipses ?? [];
  return restrictionsOf(vertex).filter(
    (restriction) => !ellipses.some((marks) => marks.includes(restriction.mark)),
  );
}

function allowedBy(restriction: Restriction, vertex: Vertex, field: Vertex): boolean {
  if (field.conjuncts.some(({ marks }) => admits(restriction, marks))) return true;
  // A `...` beside an embedding admits fields from elsewhere, but not the typo in `{#A & {typo: 1}, ...}`.
  const embeddings = restriction.embeddings.filter(({ mark }) => !isOnlyIn(field, mark));
  return vertex.struct?.ellipses.some((marks) => admits({ ...restriction, embeddings }, marks)) ?? false;
}

function isOnlyIn({ conjuncts }: Vertex, embedding: Mark): boolean {
  return conjuncts.length > 0 && conjuncts.every(({ marks }) => marks.includes(embedding));
}

/** Whether a field, which holds the conjuncts of the patterns that match it, could be added to a struct. */
export function allows(vertex: Vertex, field: Vertex): boolean {
  return activeRestrictionsOf(vertex).every((restriction) => allowedBy(restriction, vertex, field));
}

export function checkClosedness(vertex: Vertex): void {
  // A comprehension that could not run might have declared any field.
  if (!vertex.struct?.braces.length || vertex.incomplete || vertex.postponed) return;
  const restrictions = activeRestrictionsOf(vertex);
  for (const [key, field] of vertex.struct.fields) {
    if (field.conflict?.reason === 'not-allowed') field.conflict = undefined;
    const refuses = (restriction: Restriction): boolean =>
      !allowedBy(restriction, vertex, field) && !isOpenedAbove(vertex, restriction);
    if (isRegular(key) && restrictions.some(refuses)) field.fail(notAllowed(key, field));
  }
}

/**
 * In `{#A, #B}`, a `...` in `#B` stands for any value of a field that only `#A` declares, and so opens it.
 * In `{#B, s: {}}` it opens `s` too, unless those braces are reached through a reference.
 */
function isOpenedAbove(vertex: Vertex, restriction: Restriction): boolean {
  for (let field = vertex; field.container; field = field.container) {
    for (const marks of field.container.struct?.ellipses ?? []) {
      const embedding = marks.findLast(({ host }) => host);
      if (!embedding || !admits(restriction, marks)) continue;
      if (restriction.mark.isInPlace || isOnlyInSiblings(field, embedding)) return true;
    }
  }
  return false;
}

/** Whether the braces around an embedding have this field from their other embeddings alone. */
function isOnlyInSiblings(field: Vertex, embedding: Mark): boolean {
  const isSibling = (mark: Mark): boolean => mark !== embedding && mark.host === embedding.host;
  const declarations = field.conjuncts.filter(({ marks }) => marks.some((mark) => mark === embedding.host));
  return declarations.length > 0 && declarations.every(({ marks }) => marks.some(isSibling));
}

function notAllowed(key: Key, field: Vertex): Fault {
  const at = field.conjuncts[0]?.declaration?.at;
  return new Fault('conflict', 'not-allowed', `field ${nameOf(key)} is not allowed`, { at });
}
