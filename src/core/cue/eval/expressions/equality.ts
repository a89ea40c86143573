import { equalAtoms, isAtom } from '../../values/atoms.js';
import { Fault } from '../../values/fault.js';
import { keyOfName } from '../../values/keys.js';
import { concrete, read } from '../read.js';
import { isClosed } from '../unify/closedness.js';
import type { Alternative } from '../unify/disjunctions.js';
import type { Concrete, Vertex } from '../vertex.js';

/** `==`, which compares data: defaults are chosen, and hidden and optional fields do not count. */
export function equalData(left: Concrete, right: Concrete): boolean | Fault {
  if (isAtom(left) || isAtom(right)) return isAtom(left) && isAtom(right) && equalAtoms(left, right);
  const ours = left.list?.items ?? left.regularFields().map(([, field]) => field);
  const theirs =
    right.list?.items ?? left.regularFields().map(([name]) => right.struct?.fields.get(keyOfName(name)));
  if (left.kinds !== right.kinds || ours.length !== right.size) return false;
  left.run.enter();
  let verdict: boolean | Fault = true;
  for (const [index, part] of ours.entries()) {
    if (verdict === true) verdict = equalParts(part, theirs[index]);
  }
  left.run.leave();
  return verdict;
}

function equalParts(left: Vertex, right: Vertex | undefined): boolean | Fault {
  if (right?.presence !== 'regular') return false;
  const ours = concrete(left);
  const theirs = concrete(right);
  if (ours instanceof Fault) return ours;
  return theirs instanceof Fault ? theirs : equalData(ours, theirs);
}

/** Whether two alternatives of a disjunction are one and the same. */
export function sameValue(left: Vertex, right: Vertex): boolean {
  left.run.enter();
  const isSame = sameAlternatives(left, right);
  left.run.leave();
  return isSame;
}

function sameAlternatives(left: Vertex, right: Vertex): boolean {
  const ours = alternativesOf(left);
  const theirs = alternativesOf(right);
  if (ours.length !== theirs.length) return false;
  // Whether an only alternative is marked as the default makes no difference.
  const isSame = (one: Alternative, other: Alternative): boolean =>
    (ours.length === 1 || one.isDefault === other.isDefault) && sameParts(one.value, other.value);
  return ours.every((one) => theirs.some((other) => isSame(one, other)));
}

function alternativesOf(vertex: Vertex): Alternative[] {
  const value = read(vertex);
  return vertex.alternatives?.length ? vertex.alternatives : [{ value, isDefault: false }];
}

function sameParts(left: Vertex, right: Vertex): boolean {
  if (left.kinds !== right.kinds || Boolean(left.conflict) !== Boolean(right.conflict)) return false;
  if (left.atom !== undefined || right.atom !== undefined) {
    return left.atom !== undefined && right.atom !== undefined && equalAtoms(left.atom, right.atom);
  }
  if (checksOf(left) !== checksOf(right)) return false;
  if (left.list && right.list) {
    const { items, isOpen } = right.list;
    if (left.list.isOpen !== isOpen || left.list.items.length !== items.length) return false;
    return left.list.items.every((item, index) => sameValue(item, items[index] ?? item));
  }
  return !left.list && !right.list && sameFields(left, right);
}

function checksOf({ checks = [] }: Vertex): string {
  return checks
    .map(({ text }) => text)
    .sort()
    .join();
}

function sameFields(left: Vertex, right: Vertex): boolean {
  const ours = left.struct?.fields ?? new Map<string, Vertex>();
  const theirs = right.struct?.fields ?? new Map<string, Vertex>();
  if (ours.size !== theirs.size || isClosed(left) !== isClosed(right)) return false;
  return [...ours].every(([key, field]) => {
    const other = theirs.get(key);
    return other?.presence === field.presence && sameValue(field, other);
  });
}
