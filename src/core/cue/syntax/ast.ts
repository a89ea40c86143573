import type { Builtin } from '../library/builtin.js';
import type { Atom } from '../values/atoms.js';
import type { Check } from '../values/checks.js';
import type { Key } from '../values/keys.js';
import type { Position } from './source.js';

interface Node<Kind extends string> {
  kind: Kind;
  at?: Position;
}

export type Expression =
  | Literal
  | Node<'bottom'>
  | Interpolation
  | Identifier
  | Selector
  | Index
  | Slice
  | Call
  | Unary
  | Binary
  | Conjunction
  | Disjunction
  | Struct
  | List;

interface Literal extends Node<'literal'> {
  value: Atom;
}

export interface Interpolation extends Node<'interpolation'> {
  isBytes: boolean;
  parts: Expression[];
}

export interface Identifier extends Node<'identifier'> {
  name: string;
  /** Set by scope resolution. */
  binding?: Binding;
}

/** What a name stands for. `up` counts the scopes between its use and its declaration. */
export type Binding =
  | { kind: 'field'; up: number; key: Key; isRecursive: boolean }
  | { kind: 'computed-field'; up: number; label: Expression }
  | { kind: 'let'; up: number; declaration: Let }
  | { kind: 'variable'; up: number; name: string }
  | { kind: 'self'; up: number }
  | { kind: 'type'; check: Check }
  | { kind: 'function'; builtin: Builtin }
  | { kind: 'import'; path: string };

export interface Selector extends Node<'selector'> {
  target: Expression;
  key: Key;
}

export interface Index extends Node<'index'> {
  target: Expression;
  index: Expression;
}

export interface Slice extends Node<'slice'> {
  target: Expression;
  from?: Expression;
  to?: Expression;
}

export interface Call extends Node<'call'> {
  callee: Expression;
  args: Expression[];
}

interface Unary extends Node<'unary'> {
  operator: string;
  operand: Expression;
}

export interface Binary extends Node<'binary'> {
  operator: string;
  left: Expression;
  right: Expression;
}

export interface Conjunction extends Node<'conjunction'> {
  terms: Expression[];
  /** It is inside a comparison with `_|_`, where a conflict in any of its fields fails the whole. */
  isTested?: boolean;
}

export interface Disjunction extends Node<'disjunction'> {
  terms: { value: Expression; isDefault: boolean }[];
}

export interface Struct extends Node<'struct'> {
  declarations: Declaration[];
  /** The `X` of `a: X={...}`. */
  alias?: string;
}

export interface List extends Node<'list'> {
  items: (Expression | Comprehension)[];
  /** What `...` demands of further items. A closed list has none. */
  rest?: Expression;
}

export type Declaration =
  Field | ComputedField | Pattern | Let | Embedding | Comprehension | Node<'ellipsis'>;

export type Presence = 'regular' | 'required' | 'optional';

interface Labelled {
  value: Expression;
  presence: Presence;
  alias?: string;
  comments?: string[];
  /** As written, such as `@step(1)`. */
  attributes?: string[];
}

export interface Field extends Node<'field'>, Labelled {
  key: Key;
  /** The name that it brings into scope. A quoted label brings none. */
  identifier?: string;
  /** Where its value begins and ends in the text. */
  span: [from: number, to: number];
}

export interface ComputedField extends Node<'computed-field'>, Labelled {
  label: Expression;
}

export interface Pattern extends Node<'pattern'> {
  label: Expression;
  /** The `N` of `[N=string]`. */
  labelAlias?: string;
  value: Expression;
}

export interface Let extends Node<'let'> {
  name: string;
  value: Expression;
}

interface Embedding extends Node<'embedding'> {
  value: Expression;
}

export interface Comprehension extends Node<'comprehension'> {
  clauses: Clause[];
  body: Struct;
}

export type Clause = ForClause | Let | (Node<'if'> & { condition: Expression });

export interface ForClause extends Node<'for'> {
  keyName?: string;
  valueName: string;
  source: Expression;
}

export interface Import {
  name: string;
  path: string;
  at: Position;
}

/** A file that embeds one expression and nothing else. */
export interface ExpressionFile extends File {
  value: Expression;
}

export interface File {
  imports: Import[];
  root: Struct;
}

/** The `x` of `x == _|_` or `x != _|_`. Undefined for any other operation. */
export function testedOperand({ operator, left, right }: Binary): Expression | undefined {
  if (operator !== '==' && operator !== '!=') return undefined;
  if (left.kind === 'bottom') return right;
  return right.kind === 'bottom' ? left : undefined;
}
