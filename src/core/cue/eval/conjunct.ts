import type { ComputedField, Expression, Field, Let } from '../syntax/ast.js';
import type { Mark } from './unify/closedness.js';
import type { Choice } from './unify/disjunctions.js';
import type { Trail } from './unify/references.js';
import type { Value, Vertex } from './vertex.js';

/** One scope at run time: the vertex that some braces ended up in, or the variables of a clause. */
export class Environment {
  lets: Map<Let, Vertex> | undefined;

  constructor(
    readonly parent: Environment | undefined,
    readonly vertex: Vertex,
    readonly variables?: ReadonlyMap<string, Value>,
  ) {}

  withVariable(name: string, value: Value): Environment {
    return new Environment(this, this.vertex, new Map([[name, value]]));
  }

  up(levels: number): Environment {
    let frame: Environment = this;
    for (let level = 0; level < levels && frame.parent; level++) frame = frame.parent;
    return frame;
  }
}

/** An expression, or data: JSON, in which atoms and vertices may stand for any part. */
export type Term = Expression | { kind: 'data'; data: unknown; at?: undefined };

/** One of the things that are unified to give a vertex its value, with the scope that it was written in. */
export class Conjunct {
  constructor(
    readonly term: Term,
    readonly environment: Environment,
    readonly marks: readonly Mark[] = [],
    readonly trail?: Trail,
    /** The alternative of a disjunction in the same vertex that it is a part of. */
    readonly choice?: Choice,
    readonly declaration?: Field | ComputedField,
  ) {}

  /** A part of this conjunct, for the same vertex. */
  part(term: Term, environment = this.environment, marks = this.marks): Conjunct {
    return new Conjunct(term, environment, marks, this.trail, this.choice);
  }

  /** A part of this conjunct, for a field or item of the vertex. */
  below(term: Term, environment = this.environment, declaration?: Field | ComputedField): Conjunct {
    return new Conjunct(term, environment, this.marks, this.trail, undefined, declaration);
  }
}
