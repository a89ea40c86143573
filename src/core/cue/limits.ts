import { UserError } from '../objects/errors.js';
import type { Origin } from '../objects/origin.js';

/** CUE past these is refused. docs/cue.md states them; keep the two in step. */
export const CUE_LIMITS = {
  sourceLength: 16_000_000,
  /** Brackets and operators inside one another in the text. */
  nesting: 500,
  /** Values and expressions that wait for one another. Set to stay well within Node's stack. */
  depth: 1000,
  /** Expressions such as `(f & {n: 1}).out` whose values lie inside one another. */
  expressionDepth: 200,
  steps: 3_000_000,
  textLength: 16_000_000,
  digits: 10_000,
} as const;

export function limitError(what: string, at?: Origin): UserError {
  return new UserError(`The CUE ${what}.`, {
    code: 'cue/limit',
    at,
    next: 'Look for endless recursion or a loop that multiplies values, or split the work up.',
  });
}

export function unsupportedError(what: string, at?: Origin, next?: string): UserError {
  return new UserError(`Keelson's CUE does not support ${what}.`, {
    code: 'cue/unsupported',
    at,
    next: next ?? 'docs/cue.md lists what is supported.',
  });
}
