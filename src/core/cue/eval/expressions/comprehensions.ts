import type { Clause, ForClause } from '../../syntax/ast.js';
import { Fault, mismatch } from '../../values/fault.js';
import { isRegular, nameOf } from '../../values/keys.js';
import { Environment } from '../conjunct.js';
import { describeConcrete } from '../results/describe.js';
import { type Value, Vertex } from '../vertex.js';
import { operand } from './evaluate.js';

/** The environment of each pass that reaches the body. If any pass fails, there are none. */
export function runClauses(clauses: readonly Clause[], start: Environment): Environment[] | Fault {
  let passes = [start];
  for (const clause of clauses) {
    const next: Environment[] = [];
    for (const pass of passes) {
      const fault = runClause(clause, pass, next);
      if (fault) return fault;
    }
    passes = next;
  }
  return passes;
}

function runClause(clause: Clause, pass: Environment, next: Environment[]): Fault | undefined {
  if (clause.kind === 'for') return runFor(clause, pass, next);
  if (clause.kind === 'let') {
    next.push(pass.withVariable(clause.name, Vertex.of(clause.value, pass)));
    return undefined;
  }
  const condition = operand(clause.condition, pass);
  if (condition instanceof Fault) return condition;
  if (typeof condition !== 'boolean')
    return mismatch('bool', describeConcrete(condition), clause.condition.at);
  if (condition) next.push(pass);
  return undefined;
}

function runFor(clause: ForClause, pass: Environment, next: Environment[]): Fault | undefined {
  const { at } = clause.source;
  const source = operand(clause.source, pass);
  if (source instanceof Fault) return source;
  if (!(source instanceof Vertex)) return mismatch('a list or a struct', describeConcrete(source), at);
  for (const [key, field] of source.struct?.fields ?? []) {
    if (field.presence !== 'required' || !isRegular(key)) continue;
    return new Fault('incomplete', 'absent', `field ${nameOf(key)} is required`, { at, cause: field });
  }
  const entries =
    source.list?.items.map((item, index) => [BigInt(index), item] as const) ?? source.regularFields();
  source.run.spend(entries.length);

  for (const [key, value] of entries) {
    const variables = new Map<string, Value>();
    if (clause.keyName) variables.set(clause.keyName, key);
    variables.set(clause.valueName, value);
    next.push(new Environment(pass, pass.vertex, variables));
  }
  return undefined;
}
