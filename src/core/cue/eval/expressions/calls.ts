import { getOwn } from '../../../objects/data.js';
import { nearest } from '../../../objects/suggest.js';
import { Arguments, type Builtin, BuiltinFailure } from '../../library/builtin.js';
import { PACKAGES } from '../../library/packages.js';
import { unsupportedError } from '../../limits.js';
import type { Call, Expression, Selector } from '../../syntax/ast.js';
import { originOf } from '../../syntax/source.js';
import { isAtom } from '../../values/atoms.js';
import { Check } from '../../values/checks.js';
import { Fault, invalid } from '../../values/fault.js';
import { nameOf } from '../../values/keys.js';
import type { Environment } from '../conjunct.js';
import { describeConcrete } from '../results/describe.js';
import { type Value, Vertex } from '../vertex.js';
import { evaluate, toConcrete } from './evaluate.js';
import { select } from './lookup.js';

function importPathOf({ target }: Selector): string | undefined {
  return target.kind === 'identifier' && target.binding?.kind === 'import' ? target.binding.path : undefined;
}

/** An unsupported import fails here, on use, so that the rest of the file stays usable. */
function libraryMember(selector: Selector, path: string): Builtin {
  const members = PACKAGES.get(path);
  const name = nameOf(selector.key);
  if (!members) throw unsupportedError(`the package "${path}"`, originOf(selector.at));
  const builtin = getOwn(members, name);
  if (builtin) return builtin;
  const meant = nearest(name, Object.keys(members));
  throw unsupportedError(`${path}.${name}`, originOf(selector.at), meant && `Did you mean ${path}.${meant}?`);
}

/** The value of `package.Member`, or undefined for any other selector. */
export function importedMember(selector: Selector, { vertex }: Environment): Value | undefined {
  const path = importPathOf(selector);
  if (path === undefined) return undefined;
  const cuePackage = PACKAGES.has(path) ? undefined : vertex.run.importPackage(path, nameOf(selector.key));
  if (cuePackage) return select(cuePackage, selector.key);
  return apply(libraryMember(selector, path), nameOfCallee(selector), [], vertex);
}

export function call({ callee, args }: Call, environment: Environment): Value {
  const builtin = builtinOf(callee);
  if (!builtin) return invalid('only built-in functions can be called');
  const values = args.map((argument) => evaluate(argument, environment));
  return apply(builtin, nameOfCallee(callee), values, environment.vertex);
}

function builtinOf(callee: Expression): Builtin | undefined {
  if (callee.kind === 'identifier')
    return callee.binding?.kind === 'function' ? callee.binding.builtin : undefined;
  if (callee.kind !== 'selector') return undefined;
  const path = importPathOf(callee);
  return path === undefined ? undefined : libraryMember(callee, path);
}

function nameOfCallee(callee: Expression): string {
  if (callee.kind === 'selector') return `${nameOfCallee(callee.target)}.${nameOf(callee.key)}`;
  return callee.kind === 'identifier' ? callee.name : '';
}

function apply(builtin: Builtin, name: string, values: Value[], near: Vertex): Value {
  const { arity, optional = 0, validates } = builtin;
  if (values.length <= arity && values.length >= arity - optional) return invoke(builtin, name, values, near);
  if (!validates || values.length !== arity - 1)
    return invalid(`${name} takes ${arity} arguments, not ${values.length}`);

  // Without its first argument, a predicate is a constraint on the value that it is unified with.
  const texts: string[] = [];
  for (const value of values.map(toConcrete)) {
    if (value instanceof Fault && !builtin.takesSchemas) return value;
    texts.push(value instanceof Fault ? (value.details.expected ?? '_') : describeConcrete(value));
  }
  return new Check(validates, `${name}(${texts.join(', ')})`, (subject) => {
    const verdict = invoke(builtin, name, [subject, ...values], near);
    return verdict instanceof Fault ? verdict : verdict === true;
  });
}

function invoke(builtin: Builtin, name: string, values: Value[], near: Vertex): Value {
  try {
    const result = builtin.run(new Arguments(name, values, near));
    if (typeof result === 'string' || result instanceof Uint8Array) near.run.spendOnText(result.length);
    if (typeof result === 'number') return BigInt(result);
    const isValue =
      isAtom(result) || result instanceof Vertex || result instanceof Fault || result instanceof Check;
    return isValue ? result : near.unifying([result]);
  } catch (error) {
    if (error instanceof BuiltinFailure) return error.fault;
    throw error;
  }
}
