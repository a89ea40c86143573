import type { Identifier, Index, Slice } from '../../syntax/ast.js';
import { Fault, invalid, mismatch } from '../../values/fault.js';
import { isRegular, type Key, keyOfName, nameOf } from '../../values/keys.js';
import { KIND } from '../../values/kinds.js';
import type { Environment } from '../conjunct.js';
import { begin, expand } from '../expand.js';
import { cycleFault, use } from '../read.js';
import { describeConcrete, describeMerged } from '../results/describe.js';
import { isAwaitingMore, runWhere, settle, settleField } from '../schedule/settle.js';
import { allows } from '../unify/closedness.js';
import { listOf } from '../unify/lists.js';
import { applyPattern } from '../unify/structs.js';
import { type Value, Vertex } from '../vertex.js';
import { evaluate, operand, toConcrete } from './evaluate.js';

export function lookUpName({ name, binding }: Identifier, environment: Environment): Value {
  switch (binding?.kind) {
    case 'field':
      return fieldOf(environment.up(binding.up).vertex, binding.key);
    case 'variable':
      return environment.up(binding.up).variables?.get(name) ?? null;
    case 'let': {
      const frame = environment.up(binding.up);
      frame.lets ??= new Map();
      const value = frame.lets.get(binding.declaration) ?? Vertex.of(binding.declaration.value, frame);
      frame.lets.set(binding.declaration, value);
      return value;
    }
    case 'computed-field': {
      const frame = environment.up(binding.up);
      const label = operand(binding.label, frame);
      if (label instanceof Fault) return label;
      return typeof label === 'string'
        ? fieldOf(frame.vertex, keyOfName(label))
        : invalid('a label must be a string');
    }
    case 'self':
      return environment.up(binding.up).vertex;
    case 'type':
      return binding.check;
    default:
      return invalid(`${name} is a ${binding?.kind === 'import' ? 'package' : 'function'}, not a value`);
  }
}

/** A field that is not there is noted, since a comprehension may not add it after this answer. */
function fieldOf(vertex: Vertex, key: Key): Vertex | Fault {
  let field = vertex.struct?.fields.get(key);
  if (field?.presence === 'regular') return field;
  settleField(vertex, key);
  field = vertex.struct?.fields.get(key);
  if (field?.presence === 'regular') return field;

  const details = { cause: vertex, missing: nameOf(key) };
  if (vertex.postponed || hasSuspendedTask(vertex)) return cycleFault(vertex);
  if (vertex.struct && (vertex.state !== 'expanded' || !vertex.isSettled)) {
    vertex.struct.missed ??= new Set();
    vertex.struct.missed.add(key);
  }
  const isFinal =
    !field && isRegular(key) && vertex.state === 'expanded' && !vertex.incomplete && !couldHave(vertex, key);
  return new Fault(isFinal ? 'conflict' : 'incomplete', 'absent', `field ${nameOf(key)} is not set`, details);
}

/** Whether one computed label or reference waits for another, and so may still add the field that is asked for. */
function hasSuspendedTask({ tasks = [] }: Vertex): boolean {
  return tasks.filter(({ state, comprehension }) => state === 'running' && !comprehension).length > 1;
}

function couldHave(vertex: Vertex, key: Key): boolean {
  return !vertex.struct?.braces.length || allows(vertex, undeclaredField(vertex, key));
}

/** A field that the struct does not have, with what the patterns would demand of it. */
export function undeclaredField(vertex: Vertex, key: Key): Vertex {
  const field = new Vertex(vertex.run, vertex, key);
  for (const pattern of vertex.struct?.patterns ?? []) applyPattern(pattern, key, field);
  return field;
}

export function select(target: Value, key: Key): Value {
  const field = target instanceof Vertex ? selectIn(target, key) : undefined;
  if (field) return field;
  const value = toConcrete(target);
  return value instanceof Fault ? value : notAStruct(key, describeConcrete(value));
}

function notAStruct(key: Key, found: string): Fault {
  return mismatch(`a struct with field ${nameOf(key)}`, found);
}

/** Undefined when the target is not known to be a struct yet. */
function selectIn(target: Vertex, key: Key): Vertex | Fault | undefined {
  settle(target, 'look-inside');
  if (isAwaitingMore(target)) {
    // Its own comprehensions may depend on what is yet to come, so only those that bear on this field run.
    begin(target);
    runWhere(target, ({ comprehension }) => !comprehension);
    if (target.isStruct && !target.forks && !target.conflict) return fieldOf(target, key);
  }
  expand(target);
  const value = target.hasOpenFork || !target.isStruct || target.postponed ? use(target) : target;
  const isUnderWay = value.state === 'expanding';
  const fault = value.conflict ?? target.failedChoice ?? (isUnderWay ? undefined : value.incomplete);
  if (fault) return fault.with({ cause: target });
  if (value.hasOpenFork && !isUnderWay) return undefined;
  if (value.isStruct || value.struct?.fields.has(key)) return fieldOf(value, key);
  if (!(value.kinds & KIND.struct)) return notAStruct(key, describeMerged(value));
  // While its comprehensions are running, it may yet turn out to have the field.
  return isUnderWay ? fieldOf(value, key) : undefined;
}

export function lookUpIndex(node: Index, environment: Environment): Value {
  const target = evaluate(node.target, environment);
  const index = operand(node.index, environment);
  if (target instanceof Fault) return target;
  if (index instanceof Fault) return index;
  if (typeof index === 'string') return select(target, keyOfName(index));
  if (typeof index !== 'bigint') return mismatch('an int or a string as an index', describeConcrete(index));

  const list = toConcrete(target);
  if (list instanceof Fault) return list;
  if (!(list instanceof Vertex) || !list.list) return mismatch('a list', describeConcrete(list));
  const { items, isOpen } = list.list;
  const message = `index ${index} is outside a list of ${items.length}`;
  const kind = isOpen && index >= 0n ? 'incomplete' : 'conflict';
  return items[Number(index)] ?? new Fault(kind, 'absent', message, { cause: list, missing: Number(index) });
}

export function slice(node: Slice, environment: Environment): Value {
  const target = operand(node.target, environment);
  if (target instanceof Fault) return target;
  const parts = target instanceof Vertex ? target.list?.items : target;
  if (!Array.isArray(parts) && !(parts instanceof Uint8Array))
    return mismatch('a list', describeConcrete(target));
  const from = node.from ? operand(node.from, environment) : 0n;
  const to = node.to ? operand(node.to, environment) : BigInt(parts.length);
  if (from instanceof Fault) return from;
  if (to instanceof Fault) return to;
  if (typeof from !== 'bigint' || typeof to !== 'bigint') return invalid('the ends of a slice must be ints');
  if (from < 0n || from > to || to > parts.length)
    return invalid(`[${from}:${to}] is outside a list of ${parts.length}`);
  const part = parts.slice(Number(from), Number(to));
  return part instanceof Uint8Array ? part : listOf(part, environment.vertex);
}
