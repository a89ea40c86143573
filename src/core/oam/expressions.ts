import { compileCueExpression, inputPathsOf } from '../cue/compile.js';
import type { CueInputs } from '../cue/types.js';
import { describeType } from '../objects/data.js';
import { type Problem, UserError } from '../objects/errors.js';
import type { Origin } from '../objects/origin.js';
import { maskManifestText } from '../objects/secrets.js';

const CODE = 'oam/expression';

/** Says what is wrong with reading a path such as `['status', 'build']`, if that is known before the run. */
export type PathCheck = (path: readonly string[]) => { reason: string; next: string } | undefined;

/** The faults of an expression that can be found without evaluating it. */
export function checkExpression(text: string, locate: () => Origin, checkPath?: PathCheck): Problem[] {
  function problem(reason: string, next: string | undefined): Problem {
    const message = `Cannot read ${quoted(text)}: ${reason}`;
    return { severity: 'error', code: CODE, message, at: locate(), next };
  }
  try {
    const faults = inputPathsOf(text).flatMap((path) => checkPath?.(path) ?? []);
    return faults.map(({ reason, next }) => problem(reason, next));
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return [problem(error.message, error.next)];
  }
}

/** The value of a `valueFrom`. The keys of `scope` are the names that it may use. */
export function evaluateExpression(text: string, scope: CueInputs, at?: Origin): unknown {
  function failure(reason: string | undefined, cause?: unknown): UserError {
    const next = `It can read ${Object.keys(scope).join(', ')}.`;
    return new UserError(`Cannot evaluate ${quoted(text)}: ${reason}`, { code: CODE, at, next, cause });
  }
  let reason: string | undefined;
  try {
    const result = compileCueExpression(text).evaluate(scope).export();
    if (result.ok) return result.data;
    reason = result.faults[0]?.message;
  } catch (error) {
    throw error instanceof UserError ? failure(error.message, error) : error;
  }
  throw failure(reason);
}

/** The value of a step's `if`, other than `always`. */
export function evaluateCondition(text: string, scope: CueInputs, at?: Origin): boolean {
  const value = evaluateExpression(text, scope, at);
  if (typeof value === 'boolean') return value;
  const message = `The condition ${quoted(text)} must be true or false, but is ${describeType(value)}.`;
  throw new UserError(message, { code: CODE, at, next: 'Compare it with a value, using ==.' });
}

function quoted(expression: string): string {
  return `\`${maskManifestText(expression.trim())}\``;
}
