import type { Position } from '../../syntax/source.js';
import { type Atom, describeAtom, equalAtoms, kindOfAtom } from '../../values/atoms.js';
import { type Check, excludeEachOther } from '../../values/checks.js';
import { Fault, mismatch } from '../../values/fault.js';
import { describeKinds, KIND, type Kinds } from '../../values/kinds.js';
import { describeMerged } from '../results/describe.js';
import type { Vertex } from '../vertex.js';

export function addAtom(vertex: Vertex, atom: Atom, at: Position | undefined): void {
  const kind = kindOfAtom(atom);
  if (vertex.kinds & kind && (vertex.atom === undefined || equalAtoms(vertex.atom, atom))) {
    vertex.kinds = kind;
    if (vertex.atom === undefined) vertex.atom = atom;
  } else {
    clash(vertex, describeAtom(atom), at);
  }
}

function clash(vertex: Vertex, incoming: string, at: Position | undefined): void {
  const merged = describeMerged(vertex);
  vertex.fail(vertex.hasData ? mismatch(incoming, merged, at) : mismatch(merged, incoming, at));
}

export function addCheck(vertex: Vertex, check: Check, at: Position | undefined): void {
  const { checks = [] } = vertex;
  if (!(vertex.kinds & check.kinds) || checks.some((other) => excludeEachOther(check, other))) {
    vertex.fail(mismatch(check.text, describeMerged(vertex), at));
    return;
  }
  vertex.kinds &= check.kinds;
  if (check.accepts && !checks.some((other) => other.repeats(check))) vertex.checks = [...checks, check];
}

/** Demands that a vertex be a struct or a list, and says whether it can. */
export function requireKind(vertex: Vertex, kind: Kinds, at: Position | undefined): boolean {
  if (vertex.kinds & kind) vertex.kinds = kind;
  else clash(vertex, describeKinds(kind), at);
  return vertex.kinds === kind;
}

/** Runs the bounds and validators, once there is a value to run them on. */
export function applyChecks(vertex: Vertex): void {
  if (!vertex.checks || vertex.conflict) return;
  const hasParts = vertex.isStruct || (vertex.kinds === KIND.list && vertex.list);
  const value = hasParts ? vertex : vertex.atom;
  if (value === undefined) return;
  for (const check of vertex.checks) {
    const verdict = check.accepts?.(value);
    if (verdict instanceof Fault) vertex.fail(verdict);
    if (verdict !== false) continue;
    const expected = vertex.checks.map(({ text }) => text).join(' & ');
    vertex.fail(mismatch(expected, describeMerged(vertex)));
  }
}
