import { CUE_LIMITS, limitError } from '../limits.js';
import { originOf, type Position } from '../syntax/source.js';
import { checkTextLength } from '../values/atoms.js';
import type { Vertex } from './vertex.js';

/** What all the values of one evaluation share: its limits and the packages that it may import. */
export class Run {
  private steps = 0;
  private depth = 0;
  private failure: unknown;
  private lastPosition: Position | undefined;

  constructor(readonly importPackage: (path: string, member: string) => Vertex | undefined) {}

  /** Work that is cheaper than a step counts as a fraction of one, written as a shift: `length >> 5`. */
  spend(steps: number): void {
    this.steps += steps;
    if (this.steps > CUE_LIMITS.steps) {
      throw limitError(`takes more than ${CUE_LIMITS.steps} steps`, originOf(this.lastPosition));
    }
  }

  /** Call it before building a string of this length. */
  spendOnText(length: number): void {
    checkTextLength(length);
    this.spend(length >> 8);
  }

  /** Every function that may recurse without end calls this first, and `leave` last. */
  enter(at?: Position): void {
    if (at) this.lastPosition = at;
    this.spend(1);
    if (++this.depth > CUE_LIMITS.depth) {
      throw limitError(`recurses more than ${CUE_LIMITS.depth} deep`, originOf(this.lastPosition));
    }
  }

  leave(): void {
    this.depth--;
  }

  /**
   * An exception leaves values half computed, so every later read throws the same exception instead of returning
   * them.
   */
  guard<T>(read: () => T): T {
    if (this.failure) throw this.failure;
    try {
      return read();
    } catch (error) {
      // The depth limit fits a fresh stack, but the caller may have used much of it.
      const isOverflow = error instanceof RangeError && error.message.includes('call stack');
      this.failure = isOverflow ? limitError('recurses too deep', originOf(this.lastPosition)) : error;
      throw this.failure;
    }
  }
}
