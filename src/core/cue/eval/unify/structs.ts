import type {
  Comprehension,
  ComputedField,
  Declaration,
  Expression,
  Pattern,
  Presence,
  Struct,
} from '../../syntax/ast.js';
import type { Position } from '../../syntax/source.js';
import { Fault, mismatch } from '../../values/fault.js';
import { isRegular, type Key, keyOfName, nameOf } from '../../values/keys.js';
import { KIND } from '../../values/kinds.js';
import { type Conjunct, Environment } from '../conjunct.js';
import { add, addConjunct } from '../expand.js';
import { runClauses } from '../expressions/comprehensions.js';
import { operand } from '../expressions/evaluate.js';
import { read } from '../read.js';
import { describeConcrete } from '../results/describe.js';
import { lateChangeError } from '../schedule/late-change.js';
import { defer } from '../schedule/tasks.js';
import { type PatternConstraint, type StructParts, Vertex } from '../vertex.js';
import { closeHosts, embeddingMark, hostMark } from './closedness.js';
import { requireKind } from './scalars.js';

const STRICTNESS: Record<Presence, number> = { optional: 0, required: 1, regular: 2 };

/** A vertex of any kind may have these: `{_unit: 2, _unit * 3}` is a number with a hidden field. */
function partsOf(vertex: Vertex): StructParts {
  vertex.struct ??= { fields: new Map(), patterns: [], braces: [], ellipses: [] };
  return vertex.struct;
}

export function makeStruct(vertex: Vertex, at?: Position): void {
  if (requireKind(vertex, KIND.struct, at)) partsOf(vertex);
}

function embeds({ kind }: Declaration): boolean {
  return kind === 'embedding' || kind === 'comprehension';
}

export function addStruct(vertex: Vertex, struct: Struct, conjunct: Conjunct): void {
  const isHost = struct.declarations.some(embeds);
  const marks = isHost ? [...conjunct.marks, hostMark(vertex, conjunct)] : conjunct.marks;
  const inside = conjunct.part(struct, new Environment(conjunct.environment, vertex), marks);
  if (!isHost) makeStruct(vertex, struct.at);
  if (marks.length > 0) partsOf(vertex).braces.push(marks);
  closeHosts(vertex, marks);
  vertex.run.spend(marks.length >> 3);
  for (const declaration of struct.declarations) addDeclaration(vertex, declaration, inside);
}

function addDeclaration(vertex: Vertex, declaration: Declaration, inside: Conjunct): void {
  const { environment } = inside;
  switch (declaration.kind) {
    case 'field': {
      const { key, presence, value, at } = declaration;
      if (isRegular(key) && presence !== 'optional') makeStruct(vertex, at);
      addField(vertex, key, presence, inside.below(value, environment, declaration));
      break;
    }
    case 'computed-field':
      makeStruct(vertex, declaration.at);
      defer(vertex, () => addComputedField(vertex, declaration, inside));
      break;
    case 'pattern':
      defer(vertex, () => addPattern(vertex, declaration, inside));
      break;
    case 'ellipsis':
      partsOf(vertex).ellipses.push(inside.marks);
      break;
    case 'embedding':
      embed(vertex, declaration.value, environment, inside);
      break;
    case 'comprehension':
      vertex.mayBeStruct = true;
      defer(vertex, () => addComprehension(vertex, declaration, inside), declaration);
  }
}

function embed(vertex: Vertex, value: Expression, environment: Environment, inside: Conjunct): void {
  add(vertex, inside.part(value, environment, [...inside.marks, embeddingMark(inside.marks, value)]));
}

function addComprehension(
  vertex: Vertex,
  { clauses, body }: Comprehension,
  inside: Conjunct,
): Fault | undefined {
  const passes = runClauses(clauses, inside.environment);
  if (passes instanceof Fault) return passes;
  for (const pass of passes) embed(vertex, body, pass, inside);
  return undefined;
}

export function addField(vertex: Vertex, key: Key, presence: Presence, conjunct: Conjunct): void {
  const { fields, patterns, missed } = partsOf(vertex);
  vertex.run.spend(1);
  vertex.outline?.push(key);
  const known = fields.get(key);
  const isNew = presence === 'regular' && known?.presence !== 'regular';
  if (isNew && (missed?.has(key) || (vertex.isIterated && isRegular(key)))) {
    throw lateChangeError(vertex, `the presence of field ${nameOf(key)}`);
  }
  if (known) {
    if (STRICTNESS[presence] > STRICTNESS[known.presence]) known.presence = presence;
    addConjunct(known, conjunct);
    return;
  }
  const field = new Vertex(vertex.run, vertex, key);
  field.presence = presence;
  field.conjuncts.push(conjunct);
  fields.set(key, field);
  for (const pattern of patterns) applyPattern(pattern, key, field);
}

function addComputedField(vertex: Vertex, field: ComputedField, inside: Conjunct): Fault | undefined {
  const name = operand(field.label, inside.environment);
  if (name instanceof Fault) return name;
  if (typeof name !== 'string') return mismatch('a string as a label', describeConcrete(name), field.at);
  addField(vertex, keyOfName(name), field.presence, inside.below(field.value, inside.environment, field));
  return undefined;
}

function addPattern(vertex: Vertex, declaration: Pattern, owner: Conjunct): Fault | undefined {
  const label = Vertex.of(declaration.label, owner.environment);
  const { conflict, incomplete } = read(label);
  if (conflict || incomplete) return conflict ?? incomplete;
  const { fields, patterns } = partsOf(vertex);
  const pattern = { declaration, label, owner };
  patterns.push(pattern);
  for (const [key, field] of [...fields]) applyPattern(pattern, key, field);
  return undefined;
}

export function applyPattern(pattern: PatternConstraint, key: Key, field: Vertex): void {
  if (isRegular(key) && matches(pattern.label, nameOf(key)))
    addConjunct(field, patternConjunct(pattern, nameOf(key)));
}

/** Without a name, an alias of the label stands for any label that matches. */
export function patternConjunct({ declaration, label, owner }: PatternConstraint, name?: string): Conjunct {
  const { labelAlias, value } = declaration;
  const { environment } = owner;
  if (!labelAlias) return owner.below(value);
  return owner.below(value, environment.withVariable(labelAlias, name ?? label));
}

function matches(label: Vertex, name: string): boolean {
  if (!label.forks && !label.checks && label.atom === undefined) return (label.kinds & KIND.string) !== 0;
  const both = label.holding({ kind: 'literal', value: name });
  both.conjuncts.push(...label.conjuncts);
  return !read(both).conflict;
}
