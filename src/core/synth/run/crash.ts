import { relative } from 'node:path';
import { inspect } from 'node:util';
import { type Problem, systemCodeOf } from '../../objects/errors.js';
import type { Origin } from '../../objects/origin.js';
import { USE_STAGING_FOLDER, userFile } from './channel.js';

const CALLERS_SHOWN = 5;
/** `path:line:column` in a stack frame, or at the start of a line as in a syntax error. */
const POSITION =
  /^(?:\s+at (?:async )?(?:[^(\n]* \()?)?((?:file:|\/|[A-Z]:\\).*?):(\d+)(?::(\d+))?(?:\)?$|: )/gm;
const COMPILER_MESSAGE = /^Transform failed with .*\n.*?:\d+:\d+: ERROR: (.*)/;
const INSTALL_PACKAGES = "Check the import, or install the app's packages with `npm install`.";
const MAKE_ES_MODULE = 'Name the file .mts, or set "type": "module" in package.json.';

type Explanation = Pick<Problem, 'message' | 'at' | 'next'>;

/** An app's uncaught error as a problem that shows only the app's own lines. */
export function describeCrash(thrown: unknown): Problem {
  const explanation =
    thrown instanceof Error
      ? (asCompilerError(thrown) ?? asLibraryError(thrown) ?? asAppError(thrown))
      : { message: `The app threw ${inspect(thrown)}.` };
  return { severity: 'error', code: 'synth/app-failed', ...explanation };
}

function asCompilerError(error: Error): Explanation | undefined {
  const message = COMPILER_MESSAGE.exec(error.message)?.[1];
  if (!message) return undefined;
  const [position] = userFrames(error);
  // The compiler counts columns from 0.
  const at = position && { ...position, column: (position.column ?? 0) + 1 };
  return { message, at, next: message.includes('"cjs" output format') ? MAKE_ES_MODULE : undefined };
}

/** An error from the library carries a more useful place than its stack, such as the line that made a construct. */
function asLibraryError({ message, at, next }: Explanation): Explanation | undefined {
  return at?.line ? { message, at, next } : undefined;
}

function asAppError(error: Error & Explanation): Explanation {
  const [at, ...callers] = userFrames(error);
  const message = error.message.replace(/\nRequire stack:.*/s, '').trimEnd();
  const headline = error.name === 'Error' ? message : `${error.name}: ${message}`;
  const trail = callers
    .slice(0, CALLERS_SHOWN)
    .map(({ file = '', line }) => `called from ${relative('.', file)}:${line}`);
  return { message: [headline, ...new Set(trail)].join('\n'), at, next: error.next ?? adviceFor(error) };
}

function adviceFor(error: Error): string | undefined {
  const code = systemCodeOf(error);
  if (code?.endsWith('MODULE_NOT_FOUND')) return INSTALL_PACKAGES;
  return code === 'ENOENT' && error.message.includes('.k8s.yaml') ? USE_STAGING_FOLDER : undefined;
}

function userFrames(error: Error): Origin[] {
  return Array.from((error.stack ?? '').matchAll(POSITION)).flatMap(([, location = '', line, column]) => {
    const file = userFile(location);
    return file ? [{ file, line: Number(line), column: column ? Number(column) : undefined }] : [];
  });
}
