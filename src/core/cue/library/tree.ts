import { concrete } from '../eval/read.js';
import { describe } from '../eval/results/describe.js';
import { type Concrete, Vertex } from '../eval/vertex.js';
import type { Atom } from '../values/atoms.js';
import { Fault, notConcrete } from '../values/fault.js';
import { isRegular, nameOf } from '../values/keys.js';

/** Concrete data that keeps what JSON objects would lose: the order of keys and the kinds of numbers. */
export type Tree = Atom | Tree[] | Map<string, Tree>;

export function treeOf(value: Concrete | Fault): Tree | Fault {
  if (value instanceof Fault) return value;
  if (!(value instanceof Vertex)) return value;
  value.run.enter();
  const tree = branchesOf(value);
  value.run.leave();
  return tree;
}

function branchesOf(value: Vertex): Tree | Fault {
  const branches = new Map<string, Tree>();
  for (const [label, child] of value.list?.items.entries() ?? value.struct?.fields ?? []) {
    if (child.presence === 'optional' || !isRegular(String(label))) continue;
    if (child.presence === 'required') return notConcrete(describe(child), child);
    const branch = treeOf(concrete(child));
    if (branch instanceof Fault) return branch;
    if (typeof branch === 'string' || branch instanceof Uint8Array) value.run.spend(branch.length >> 6);
    branches.set(nameOf(String(label)), branch);
  }
  return value.list ? [...branches.values()] : branches;
}
