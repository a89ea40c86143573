import { relative } from 'node:path';
import { inspect } from 'node:util';
import { type Problem, systemCodeOf } from '../../objects/errors.js';
import type { Origin } from '../../objects/origin.js';
import { userFile } from './channel.js';

const CALLERS_SHOWN = 5;
/** `path:line:column` in a stack frame, or at the start of a line as in a syntax error. */
const POSITION =
  /^(?:\s+at (?:async )?(?:[^(\n]* \()?)?((?:file:|\/|[A-Z]:\\).*?):(\d+)(?::(\d+))?(?:\)?$|: )/gm;
const COMPILER_MESSAGE = /^Transform failed with .*\n.*?:\d+:\d+: ERROR: (.*)/;
const MAKE_ES_MODULE = 'Name the file .mts, or set "type": "module" in package.json.';

/** An app's uncaught error as a problem that shows only the app's own lines. */
export function describeCrash(thrown: unknown): Problem {
  const problem = { severity: 'error', code: 'synth/app-failed' } as const;
  if (!(thrown instanceof Error)) return { ...problem, message: `The app threw ${inspect(thrown)}.` };
  const known: { at?: Origin; next?: string } = thrown as object;
  const compilerMessage = COMPILER_MESSAGE.exec(thrown.message)?.[1];
  const [innermost, ...callers] = userFrames(thrown);
  if (compilerMessage) {
    const next = compilerMessage.startsWith('Top-level await') ? MAKE_ES_MODULE : undefined;
    // The compiler counts columns from 0.
    const at = innermost && { ...innermost, column: (innermost.column ?? 0) + 1 };
    return { ...problem, message: compilerMessage, at, next };
  }
  if (known.at?.line) return { ...problem, message: thrown.message, at: known.at, next: known.next };

  const isMissingModule = systemCodeOf(thrown)?.endsWith('MODULE_NOT_FOUND');
  const message = thrown.message.replace(/\nRequire stack:.*/s, '');
  const headline = thrown.name === 'Error' ? message : `${thrown.name}: ${message}`;
  const trail = callers
    .slice(0, CALLERS_SHOWN)
    .map(({ file = '', line }) => `called from ${relative('.', file)}:${line}`);
  return {
    ...problem,
    message: [headline, ...new Set(trail)].join('\n'),
    at: innermost,
    next: isMissingModule
      ? "Check the import, or install the app's packages with `npm install`."
      : known.next,
  };
}

function userFrames(error: Error): Origin[] {
  return Array.from((error.stack ?? '').matchAll(POSITION)).flatMap(([, location = '', line, column]) => {
    const file = userFile(location);
    return file ? [{ file, line: Number(line), column: column ? Number(column) : undefined }] : [];
  });
}
