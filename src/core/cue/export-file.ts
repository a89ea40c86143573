import { type Problem, throwIfErrors, UserError } from '../objects/errors.js';
import { describePath, type FieldPath } from '../objects/origin.js';
import { didYouMean } from '../objects/suggest.js';
import { compileCue } from './compile.js';
import type { CompileOptions, CueFault, CueValue } from './types.js';

/** The data of a CUE file, or of one field in it. Throws everything that prevents it. */
export function exportFile(text: string, path: FieldPath, options: CompileOptions): unknown {
  const { file } = options;
  const root = compileCue(text, options).evaluate();
  const result = path.reduce<CueValue>((value, step) => stepInto(value, step, file), root).export();
  if (result.ok) return result.data;
  throwIfErrors(result.faults.map((fault) => problemOf(fault, file)));
  return undefined;
}

function stepInto(value: CueValue, step: string | number, file?: string): CueValue {
  const child = value.get(step);
  if (child) return child;
  if (value.kind === 'conflict') throwIfErrors(value.conflicts().map((fault) => problemOf(fault, file)));
  const names = value.fields().map(({ name }) => name);
  throw new UserError(`There is no field ${describePath([...value.path, step])}.`, {
    code: 'cue/no-such-field',
    at: { file },
    next:
      didYouMean(String(step), names) ??
      (names.length > 0 ? `Choose one of: ${names.join(', ')}.` : undefined),
  });
}

function problemOf({ kind, path, cause, message, at }: CueFault, file?: string): Problem {
  const subject = describePath(path) || 'The file';
  const source = cause ? ` (from ${describePath(cause)})` : '';
  return {
    severity: 'error',
    code: `cue/${kind}`,
    message: `${subject}${source}: ${message}.`,
    at: at ?? { file },
  };
}
