import type { FieldPath } from '../../objects/origin.js';
import { CUE_LIMITS, limitError } from '../limits.js';
import type { Pattern, Presence } from '../syntax/ast.js';
import { originOf } from '../syntax/source.js';
import type { Atom } from '../values/atoms.js';
import type { Check } from '../values/checks.js';
import type { Fault } from '../values/fault.js';
import { isRegular, type Key, nameOf } from '../values/keys.js';
import { ALL_KINDS, KIND, type Kinds } from '../values/kinds.js';
import { Conjunct, Environment, type Term } from './conjunct.js';
import type { Run } from './run.js';
import type { Outline } from './schedule/field-order.js';
import type { Task } from './schedule/tasks.js';
import type { Mark } from './unify/closedness.js';
import type { Alternative, Choice, Fork } from './unify/disjunctions.js';

/** The result of evaluating an expression. */
export type Value = Atom | Vertex | Check | Fault;

/** What an operator takes: an atom, or the vertex of a struct or list. */
export type Concrete = Atom | Vertex;

/** A `[label]: value` that has been added to a struct. */
export interface PatternConstraint {
  declaration: Pattern;
  label: Vertex;
  owner: Conjunct;
}

export interface StructParts {
  fields: Map<Key, Vertex>;
  patterns: PatternConstraint[];
  /** The marks of each pair of braces in the struct, and of each `...`. */
  braces: (readonly Mark[])[];
  ellipses: (readonly Mark[])[];
  /** Fields that a lookup did not find. Adding one afterwards would make that answer wrong. */
  missed?: Set<Key>;
}

interface ListParts {
  items: Vertex[];
  isOpen: boolean;
  /** What each `...T` demands of further items. */
  rests: Conjunct[];
}

/**
 * A place in the tree of values: a field, an item, or the value of an expression. It collects conjuncts, and
 * nothing is computed until `expand` merges them one level deep, handing their fields on to child vertices.
 */
export class Vertex {
  conjuncts: Conjunct[] = [];
  presence: Presence = 'regular';
  /** It is `paused` when its plain conjuncts are in, and its tasks run only as fields are asked for. */
  state: 'new' | 'paused' | 'expanding' | 'expanded' = 'new';

  kinds: Kinds = ALL_KINDS;
  atom: Atom | undefined;
  checks: Check[] | undefined;
  struct: StructParts | undefined;
  list: ListParts | undefined;
  /** It has braces with a comprehension, which may give a scalar. It is a struct if nothing else turns up. */
  mayBeStruct = false;
  /** It holds input data. A message reports that data as "found", whichever conjunct came first. */
  hasData = false;
  conflict: Fault | undefined;
  incomplete: Fault | undefined;

  /** Work that waits until the plain conjuncts are in. */
  tasks: Task[] | undefined;
  /** While there are tasks: where to note the fields that are added now. */
  outline: Outline | undefined;
  /** Work that met a cycle, to be tried again. */
  postponed: Task[] | undefined;
  /** The references that were followed into this vertex. */
  sources: { target: Vertex; via: Conjunct }[] | undefined;
  /** Called for each late conjunct, on behalf of the references that copied the earlier ones. */
  subscribers: ((late: Conjunct) => void)[] | undefined;
  /** No comprehension above it can add to it any more. */
  isSettled = false;

  /** The disjunctions among the conjuncts. */
  forks: Fork[] | undefined;
  /** For a trial of a disjunction: the vertex that it stands in for, and the alternatives that it takes. */
  trialOf: Vertex | undefined;
  choices: readonly Choice[] | undefined;
  /** The trial under way, which stands in for this vertex meanwhile. */
  trial: Vertex | undefined;
  alternatives: Alternative[] | undefined;
  /** Every alternative has a conflict. The nearest one is kept to explain that, but nothing may be read from it. */
  failedChoice: Fault | undefined;
  /** The default that an expression has used, which a late conjunct must not overturn. */
  usedDefault: Vertex | undefined;

  /** A loop or a function has gone over its fields or items, so that it is too late for more. */
  isIterated = false;
  /** Whether `findFault` is checking the values below, or has found them free of faults. */
  inspection: 'none' | 'running' | 'sound' = 'none';

  /** How many values of expressions it lies in, itself included. */
  readonly expressionDepth: number;

  /** A vertex without a label is the value of an expression. Its parent only supplies its path for messages. */
  constructor(
    readonly run: Run,
    readonly parent?: Vertex,
    readonly label?: Key | number,
  ) {
    this.expressionDepth = (parent?.expressionDepth ?? 0) + (label === undefined ? 1 : 0);
  }

  /** The value of a term on its own, outside the tree. */
  static of(term: Term, environment: Environment): Vertex {
    const vertex = new Vertex(environment.vertex.run, environment.vertex);
    // In `f: out: (f & {}).out`, every pass makes a new value, so no reference ever repeats.
    if (vertex.expressionDepth > CUE_LIMITS.expressionDepth) {
      throw limitError(
        `recurses through more than ${CUE_LIMITS.expressionDepth} expressions`,
        originOf(term.at),
      );
    }
    vertex.conjuncts.push(new Conjunct(term, environment));
    return vertex;
  }

  /** A vertex outside the tree, with this one's path, that holds the given term. */
  holding(term: Term): Vertex {
    return Vertex.of(term, new Environment(undefined, this));
  }

  /** The same for several conjuncts. */
  detached(conjuncts: readonly Conjunct[]): Vertex {
    const vertex = new Vertex(this.run, this);
    vertex.conjuncts = conjuncts.slice();
    return vertex;
  }

  /** The same for data, atoms and other vertices, all unified. */
  unifying(values: readonly unknown[]): Vertex {
    const environment = new Environment(undefined, this);
    return this.detached(values.map((data) => new Conjunct({ kind: 'data', data }, environment)));
  }

  /** The struct or list that holds it. */
  get container(): Vertex | undefined {
    return this.label === undefined ? undefined : this.parent;
  }

  get path(): FieldPath {
    const path: (string | number)[] = [];
    for (let vertex: Vertex | undefined = this; vertex; vertex = vertex.parent) {
      const { label } = vertex;
      if (label !== undefined) path.push(typeof label === 'number' ? label : nameOf(label));
    }
    return path.reverse();
  }

  get isStruct(): boolean {
    return this.kinds === KIND.struct && this.struct !== undefined;
  }

  /** Whether it has a disjunction of which no alternative is taken. */
  get hasOpenFork(): boolean {
    return this.forks?.some(({ taken }) => !taken) ?? false;
  }

  /** The number of its items or regular fields. */
  get size(): number {
    return (this.list?.items ?? this.regularFields()).length;
  }

  /** The fields that are data: neither optional nor required, neither hidden nor definitions. */
  regularFields(): [name: string, value: Vertex][] {
    const fields: [string, Vertex][] = [];
    for (const [key, field] of this.struct?.fields ?? []) {
      if (field.presence === 'regular' && isRegular(key)) fields.push([nameOf(key), field]);
    }
    return fields;
  }

  fail(fault: Fault): void {
    if (fault.kind === 'conflict') this.conflict ??= fault;
    else if (!this.incomplete || isMoreInformative(fault, this.incomplete)) this.incomplete = fault;
  }
}

/** Templates often read an absent field on purpose, so a field with no value is the better fault to report. */
function isMoreInformative(fault: Fault, known: Fault): boolean {
  return fault.reason === 'not-concrete' && known.reason === 'absent';
}
