import { type Problem, throwIfErrors, UserError } from '../objects/errors.js';
import { describePath } from '../objects/origin.js';
import { didYouMean } from '../objects/suggest.js';
import { readTextFile } from '../objects/text.js';
import { compileCue } from './compile.js';
import type { CueFault, CueValue } from './types.js';

/** One step of `a.b[0]["c.d"]`, where a name may also be quoted as in `a."c.d"`. */
const STEP = /\[(\d+)\]|\[("(?:[^"\\]|\\["\\])*")\]|(?:^|\.)(?:("(?:[^"\\]|\\["\\])*")|([^."[\]]+))/gy;

export function parseFieldPath(text: string): (string | number)[] {
  const steps = [...text.matchAll(STEP)];
  if (text === '' || steps.map(([written]) => written).join('') !== text) {
    throw new UserError(`"${text}" is not the path of a field.`, {
      code: 'usage',
      next: 'Write it like output.spec.containers[0] or labels["app.kubernetes.io/name"].',
    });
  }
  return steps.map(([, index, bracketed, quoted = bracketed, name = '']) => {
    if (index) return Number(index);
    return quoted ? quoted.slice(1, -1).replace(/\\(.)/g, '$1') : name;
  });
}

/** The data of a CUE file, or of one field in it. Throws everything that prevents it. */
export async function exportFile(file: string, path: readonly (string | number)[] = []): Promise<unknown> {
  const root = compileCue(await readTextFile(file), { file }).evaluate();
  const result = path.reduce((value, step) => stepInto(value, step, file), root).export();
  if (result.ok) return result.data;
  throwIfErrors(result.faults.map((fault) => problemOf(fault, file)));
  return undefined;
}

function stepInto(value: CueValue, step: string | number, file: string): CueValue {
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

function problemOf({ kind, path, cause, message, at }: CueFault, file: string): Problem {
  const subject = describePath(path) || 'The file';
  const source = cause ? ` (from ${describePath(cause)})` : '';
  return {
    severity: 'error',
    code: `cue/${kind}`,
    message: `${subject}${source}: ${message}.`,
    at: at ?? { file },
  };
}
