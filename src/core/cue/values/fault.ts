import type { Vertex } from '../eval/vertex.js';
import type { Position } from '../syntax/source.js';
import type { CueFault } from '../types.js';

interface Details {
  /** CUE text for what would do, such as `int & >0`. */
  expected?: string;
  at?: Position;
  /** The value that is to blame, when the fault arose from reading it. */
  cause?: Vertex;
  /** The field that `cause` lacks. */
  missing?: string | number;
}

/** CUE's bottom. It is a value, not an exception: disjunctions and `!= _|_` go on from it. */
export class Fault {
  constructor(
    readonly kind: CueFault['kind'],
    readonly reason: CueFault['reason'],
    readonly message: string,
    readonly details: Details = {},
  ) {}

  /** Fills in details that are not known yet. */
  with(known: Pick<Details, 'at' | 'cause'>): Fault {
    const { expected, missing, at = known.at, cause = known.cause } = this.details;
    if (at === this.details.at && cause === this.details.cause) return this;
    return new Fault(this.kind, this.reason, this.message, { expected, at, cause, missing });
  }

  /** Whether it only met a value that was still being computed, so that another try may succeed. */
  get isPremature(): boolean {
    return this.reason === 'cycle' && this.kind === 'incomplete';
  }
}

export function invalid(message: string): Fault {
  return new Fault('conflict', 'invalid', message);
}

export function mismatch(expected: string, found: string, at?: Position): Fault {
  return new Fault('conflict', 'mismatch', `expected ${expected}, but found ${found}`, { expected, at });
}

export function notConcrete(expected: string, cause?: Vertex): Fault {
  return new Fault('incomplete', 'not-concrete', `needs a value (${expected})`, { expected, cause });
}
