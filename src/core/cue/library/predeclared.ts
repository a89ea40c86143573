import { Environment } from '../eval/conjunct.js';
import { integerArithmetic } from '../eval/expressions/operators.js';
import { Vertex } from '../eval/vertex.js';
import type { Binding, Disjunction, Expression } from '../syntax/ast.js';
import { compareAtoms, isNumber } from '../values/atoms.js';
import { Check } from '../values/checks.js';
import { Decimal } from '../values/decimal.js';
import { Fault, invalid } from '../values/fault.js';
import { ALL_KINDS, KIND, type Kinds, NUMBER_KINDS } from '../values/kinds.js';
import type { Arguments, Builtin, Package } from './builtin.js';
import { matchIf, matchN } from './match.js';

function range(name: string, kinds: Kinds, min: bigint | Decimal, max?: bigint | Decimal): Check {
  return new Check(kinds, name, (value) => {
    if (!isNumber(value) || compareAtoms(value, min) === -1) return false;
    return max === undefined || compareAtoms(value, max) !== 1;
  });
}

function floatRange(name: string, largest: string): Check {
  const max = Decimal.parse(largest);
  return range(name, NUMBER_KINDS, max.negated(), max);
}

const TYPES = [
  new Check(ALL_KINDS, '_'),
  new Check(NUMBER_KINDS, 'number'),
  ...(['bool', 'int', 'float', 'string', 'bytes'] as const).map((name) => new Check(KIND[name], name)),
  ...[8n, 16n, 32n, 64n, 128n].flatMap((bits) => [
    range(`int${bits}`, KIND.int, -(2n ** (bits - 1n)), 2n ** (bits - 1n) - 1n),
    range(`uint${bits}`, KIND.int, 0n, 2n ** bits - 1n),
  ]),
  range('uint', KIND.int, 0n),
  range('rune', KIND.int, 0n, 0x10ffffn),
  floatRange('float32', '3.40282346638528859811704183484516925440e+38'),
  floatRange('float64', '1.797693134862315708145274237317043567981e+308'),
];

/** Only `close(x)` as an operand gets here. As a conjunct it is a matter of closedness marks. */
export const CLOSE: Builtin = { arity: 1, run: (args) => args.struct(0) };

function length(args: Arguments): number {
  const value = args.concrete(0);
  if (value instanceof Vertex) return value.size;
  return args.bytes(0).length;
}

const disjunctionsBySize = new Map<number, Disjunction>();

/** `0 | 1 | ...` over variables. Trials know a disjunction by its node, so each must meet the same one. */
function disjunctionOf(names: string[]): Disjunction {
  const known = disjunctionsBySize.get(names.length);
  if (known) return known;
  const terms = names.map((name) => {
    const value: Expression = { kind: 'identifier', name, binding: { kind: 'variable', up: 0, name } };
    return { value, isDefault: false };
  });
  const disjunction: Disjunction = { kind: 'disjunction', terms };
  disjunctionsBySize.set(names.length, disjunction);
  return disjunction;
}

function disjoin(args: Arguments): Vertex | Fault {
  const variables = new Map(args.items(0).map((item, index) => [String(index), item]));
  if (variables.size === 0) return new Fault('incomplete', 'invalid', 'or needs a list that is not empty');
  return Vertex.of(disjunctionOf([...variables.keys()]), new Environment(undefined, args.near, variables));
}

function division(operator: string): Builtin {
  return { arity: 2, run: (args) => integerArithmetic(operator, args.bigint(0), args.bigint(1)) };
}

const FUNCTIONS: Package = {
  close: CLOSE,
  len: { arity: 1, run: length },
  and: { arity: 1, run: (args) => args.near.unifying(args.items(0)) },
  or: { arity: 1, run: disjoin },
  error: { arity: 1, run: (args) => invalid(args.string(0)) },
  matchN,
  matchIf,
  div: division('div'),
  mod: division('mod'),
  quo: division('quo'),
  rem: division('rem'),
};

export const PREDECLARED: ReadonlyMap<string, Binding> = new Map<string, Binding>([
  ...TYPES.map((check) => [check.text, { kind: 'type', check }] as const),
  ...Object.entries(FUNCTIONS).map(([name, builtin]) => [name, { kind: 'function', builtin }] as const),
]);
