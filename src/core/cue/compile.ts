import { UserError } from '../objects/errors.js';
import type { CompileOptions, CueProgram } from './types.js';

/** Parses a CUE file. Throws a `UserError` for a syntax error. */
export function compileCue(_text: string, options: CompileOptions = {}): CueProgram {
  throw new UserError('CUE cannot be evaluated yet.', {
    code: 'cue/unsupported',
    at: { file: options.file },
  });
}

/** Parses one expression. Its value is that of the expression, with the inputs in scope. */
export function compileCueExpression(text: string, options: CompileOptions = {}): CueProgram {
  return compileCue(text, options);
}
