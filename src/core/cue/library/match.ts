import { read } from '../eval/read.js';
import { childrenOf, findFault } from '../eval/results/find-fault.js';
import { addCheck } from '../eval/unify/scalars.js';
import type { Value, Vertex } from '../eval/vertex.js';
import { Check } from '../values/checks.js';
import { Fault } from '../values/fault.js';
import { ALL_KINDS } from '../values/kinds.js';
import { type Arguments, type Builtin, orFail } from './builtin.js';
import { type Tree, treeOf } from './tree.js';

/** Data that lacks a field which the schema marks with `!` might still get it. */
type Fit = 'fits' | 'lacks-field' | 'conflicts';

function fitOf(data: Tree, schema: Value | undefined, near: Vertex): Fit {
  const both = near.unifying(schema instanceof Check ? [data] : [data, orFail(schema)]);
  if (schema instanceof Check) addCheck(both, schema, undefined);
  if (findFault(both, 'conflicts')) return 'conflicts';
  return lacksRequiredField(both) ? 'lacks-field' : 'fits';
}

function lacksRequiredField(vertex: Vertex): boolean {
  return childrenOf(read(vertex)).some((child) => child.presence === 'required' || lacksRequiredField(child));
}

function matcher(arity: number, judge: (data: Tree, args: Arguments) => Fit): Builtin {
  const run = (args: Arguments): boolean | Fault => {
    const data = treeOf(args.concrete(0));
    // An incomplete value cannot be judged yet. If it stays incomplete, that is reported elsewhere.
    if (data instanceof Fault) return true;
    const fit = judge(data, args);
    if (fit === 'lacks-field')
      return new Fault('incomplete', 'invalid', `lacks a field that ${args.name} requires`);
    return fit === 'fits';
  };
  return { arity, validates: ALL_KINDS, takesSchemas: true, run };
}

export const matchN = matcher(3, (data, args) => {
  const fits = args.items(2).map((schema) => fitOf(data, schema, args.near));
  const count = BigInt(fits.filter((fit) => fit === 'fits').length);
  if (fitOf(count, args.values[1], args.near) === 'fits') return 'fits';
  return fits.includes('lacks-field') ? 'lacks-field' : 'conflicts';
});

export const matchIf = matcher(4, (data, { values, near }) => {
  const [, condition, then, otherwise] = values;
  return fitOf(data, fitOf(data, condition, near) === 'fits' ? then : otherwise, near);
});
