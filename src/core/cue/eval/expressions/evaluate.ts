import {
  type Binary,
  type Conjunction,
  type Expression,
  type Interpolation,
  testedOperand,
} from '../../syntax/ast.js';
import { type Atom, isAtom, textOf } from '../../values/atoms.js';
import { Check } from '../../values/checks.js';
import { Fault, invalid, mismatch, notConcrete } from '../../values/fault.js';
import { KIND } from '../../values/kinds.js';
import type { Environment, Term } from '../conjunct.js';
import { concrete, faultOf, read } from '../read.js';
import { describeConcrete } from '../results/describe.js';
import { findFault } from '../results/find-fault.js';
import { type Concrete, type Value, Vertex } from '../vertex.js';
import { call, importedMember } from './calls.js';
import { lookUpIndex, lookUpName, select, slice } from './lookup.js';
import { applyBinary, applyUnary } from './operators.js';

/** A reference gives the vertex that it names, unevaluated. */
export function evaluate(term: Term, environment: Environment): Value {
  const { run } = environment.vertex;
  run.enter(term.at);
  const value = compute(term, environment);
  run.leave();
  return value instanceof Fault && !value.details.at ? value.with({ at: term.at }) : value;
}

/** The concrete value of an expression, with its default chosen. */
export function operand(expression: Expression, environment: Environment): Concrete | Fault {
  const value = toConcrete(evaluate(expression, environment));
  return value instanceof Fault ? value.with({ at: expression.at }) : value;
}

export function toConcrete(value: Value): Concrete | Fault {
  if (value instanceof Vertex) {
    const result = concrete(value);
    return value.failedChoice ?? result;
  }
  return value instanceof Check ? notConcrete(value.text) : value;
}

function compute(term: Term, environment: Environment): Value {
  switch (term.kind) {
    case 'literal':
      return term.value;
    case 'bottom':
      return invalid('the value is _|_');
    case 'identifier':
      return lookUpName(term, environment);
    case 'selector':
      return importedMember(term, environment) ?? select(evaluate(term.target, environment), term.key);
    case 'index':
      return lookUpIndex(term, environment);
    case 'slice':
      return slice(term, environment);
    case 'call':
      return call(term, environment);
    case 'interpolation':
      return interpolate(term, environment);
    case 'unary': {
      const value = operand(term.operand, environment);
      return value instanceof Fault ? value : applyUnary(term.operator, value);
    }
    case 'binary':
      return binary(term, environment);
    case 'conjunction':
      return conjunction(term, environment);
    default:
      return Vertex.of(term, environment);
  }
}

function conjunction(term: Conjunction, environment: Environment): Value {
  const value = Vertex.of(term, environment);
  return (term.isTested && findFault(value, 'conflicts')) || value;
}

function binary(term: Binary, environment: Environment): Value {
  const { operator, left, right } = term;
  const tested = testedOperand(term);
  if (tested) {
    const verdict = exists(evaluate(tested, environment));
    return verdict instanceof Fault ? verdict : verdict === (operator === '!=');
  }
  // Both sides always count: `&&` and `||` do not stop early in CUE.
  const first = operand(left, environment);
  const second = operand(right, environment);
  if (first instanceof Fault) return worse(first, second);
  return second instanceof Fault ? second : applyBinary(operator, first, second, environment.vertex);
}

/** A conflict is final, so it outweighs a value that is only incomplete. */
function worse(fault: Fault, other: unknown): Fault {
  return fault.kind === 'incomplete' && other instanceof Fault && other.kind === 'conflict' ? other : fault;
}

/** `x != _|_`: whether it evaluates without fault to anything but a scalar type, such as `string`. */
function exists(value: Value): boolean | Fault {
  if (value instanceof Fault && value.isPremature) return value;
  if (value instanceof Check) return invalid(`${value.text} cannot be compared with _|_`);
  if (!(value instanceof Vertex)) return isAtom(value);
  const chosen = read(value);
  const fault = faultOf(chosen);
  if (fault) return fault.isPremature ? fault : false;
  if (chosen.atom !== undefined || chosen.alternatives) return true;
  if (!chosen.isStruct && !chosen.list) {
    const isUndecided = chosen.mayBeStruct && chosen.state !== 'expanded';
    return !isUndecided && (chosen.kinds & KIND.struct) !== 0;
  }
  return chosen.state === 'expanding' || !findFault(chosen, 'conflicts');
}

function interpolate({ parts, isBytes }: Interpolation, environment: Environment): Value {
  const atoms: Atom[] = [];
  let fault: Fault | undefined;
  for (const part of parts) {
    let value = operand(part, environment);
    if (value === null || value instanceof Vertex) {
      value = mismatch('a string, number or bool to interpolate', describeConcrete(value), part.at);
    }
    if (value instanceof Fault) fault = fault ? worse(fault, value) : value;
    else atoms.push(value);
  }
  if (fault) return fault;
  const pieces = atoms.map((atom) => (isBytes && atom instanceof Uint8Array ? atom : textOf(atom)));
  const length = pieces.reduce((total, piece) => total + piece.length, 0);
  environment.vertex.run.spendOnText(length);
  return isBytes ? Buffer.concat(pieces.map((piece) => Buffer.from(piece))) : pieces.join('');
}
