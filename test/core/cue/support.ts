import { spawnSync } from 'node:child_process';
import { compileCue } from '../../../src/core/cue/compile.js';
import { UserError } from '../../../src/core/objects/errors.js';
import { parseJson } from '../../../src/core/objects/json.js';
import { program } from '../../support/programs.js';

export const FAILS = 'fails';
/** The `cue` program sees a cycle that is not there in `(#A & {}).a != _|_`, when `a` has a default. */
export const NO_VERDICT = 'no verdict';

export function evaluate(text: string, inputs?: Record<string, unknown>) {
  return compileCue(text, { file: 'test.cue' }).evaluate(inputs);
}

/** The exported data, or `FAILS`. Any exception but a `UserError` is a bug, and is let through. */
export function ours(text: string): unknown {
  try {
    const result = evaluate(text).export();
    return result.ok ? result.data : FAILS;
  } catch (error) {
    if (error instanceof UserError) return FAILS;
    throw error;
  }
}

/** The same from the `cue` program. */
export function theirs(text: string): unknown {
  const result = spawnSync(program('cue'), ['export', '--out', 'json', '-'], {
    input: text,
    encoding: 'utf8',
  });
  if (result.stderr.includes('changed after evaluation')) return NO_VERDICT;
  // CUE's decimals have a negative zero, which ours lack.
  return result.status === 0 ? parseJson(result.stdout.replace(/-(0(?:\.0+)?)(?![\d.])/g, '$1')) : FAILS;
}

/** A small seeded generator (Park and Miller's), so that a failure can be repeated from its seed. */
export class Random {
  private state: number;

  constructor(seed: number) {
    this.state = ((seed * 2654435761) % 2147483646) + 1;
  }

  below(limit: number) {
    this.state = (this.state * 48271) % 2147483647;
    return Math.floor((this.state / 2147483647) * limit);
  }

  pick<T>(choices: readonly T[]): T {
    return choices[this.below(choices.length)];
  }

  /** Runs one of the makers. */
  one<T>(...makers: (() => T)[]): T {
    return this.pick(makers)();
  }

  several<T>(least: number, most: number, make: (index: number) => T): T[] {
    return Array.from({ length: least + this.below(most - least + 1) }, (_, index) => make(index));
  }

  shuffled<T>(items: readonly T[]): T[] {
    const rest = [...items];
    return items.map(() => rest.splice(this.below(rest.length), 1)[0]);
  }
}
