import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { KeelsonError, type Problem, UserError } from '../objects/errors.js';
import { LIMITS } from '../objects/limits.js';
import { packagePath } from '../objects/package.js';
import { decodeText, unreadable } from '../objects/text.js';
import { isHttp } from '../objects/url.js';
import { recordInput } from './run/channel.js';

/** The text of an HTTP(S) URL, or of a file relative to `folder`. */
export function readLocation(location: string, folder = '.'): string {
  if (isHttp(location)) return downloadSync(location);
  const path = resolve(folder, location);
  recordInput(path);
  try {
    return decodeText(readFileSync(path), location);
  } catch (error) {
    throw error instanceof KeelsonError ? error : unreadable(location, error);
  }
}

/** A constructor such as that of `Include` cannot await, so another process downloads while this one waits. */
function downloadSync(url: string): string {
  const script = packagePath('lib', 'library', 'download.cjs');
  const { stdout, stderr, error, status } = spawnSync(process.execPath, ['--no-warnings', script, url], {
    encoding: 'utf8',
    maxBuffer: LIMITS.fileBytes,
    env: { ...process.env, NODE_OPTIONS: undefined },
  });
  if (status !== 0) throw unreadable(url, error ?? stderr.trim());
  // Node may print lines of its own first, such as a warning about a certificate file.
  const report = stderr.split('\n').at(-1);
  if (!report) return stdout;
  const problem: Problem = JSON.parse(report);
  throw new UserError(problem.message, problem);
}
