import { Fault } from '../values/fault.js';
import { KIND } from '../values/kinds.js';
import type { Arguments, Package } from './builtin.js';

function hasMinFields(args: Arguments): true | Fault {
  if (args.struct(0).regularFields().length >= args.int(1)) return true;
  return new Fault('incomplete', 'invalid', `needs at least ${args.int(1)} fields`);
}

export const struct: Package = {
  MaxFields: {
    arity: 2,
    validates: KIND.struct,
    run: (args) => args.struct(0).regularFields().length <= args.int(1),
  },
  MinFields: { arity: 2, validates: KIND.struct, run: hasMinFields },
};
