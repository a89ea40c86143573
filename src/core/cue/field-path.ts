import type { FieldPath } from '../objects/origin.js';

const INDEX = /\[(\d+)\]/.source;
const QUOTED = /"((?:[^"\\]|\\["\\])*)"/.source;
const PLAIN = /([^."[\]]+)/.source;
const STEP = new RegExp(`${INDEX}|\\[${QUOTED}\\]|(?:^|\\.)(?:${QUOTED}|${PLAIN})`, 'gy');

/** Reads `a.b[0]["c.d"]`, where a name may also be quoted as in `a."c.d"`. Undefined for any other text. */
export function parseFieldPath(text: string): FieldPath | undefined {
  const steps = [...text.matchAll(STEP)];
  if (text === '' || steps.map(([written]) => written).join('') !== text) return undefined;
  return steps.map(([, index, bracketed, quoted = bracketed, plain]) => {
    return plain ?? quoted?.replace(/\\(.)/g, '$1') ?? Number(index);
  });
}
