import { execFile } from 'node:child_process';
import { statSync } from 'node:fs';
import { dirname } from 'node:path';
import { promisify } from 'node:util';
import type { Bundle } from '../sources/types.js';

/** The git commit that the sources are at, with `-dirty` if tracked files have changed. Undefined outside a repository. */
export async function commitOf({ environment: { sources, context } }: Bundle): Promise<string | undefined> {
  const path = sources[0]?.path ?? context.cwd;
  const cwd = statSync(path, { throwIfNoEntry: false })?.isDirectory() ? path : dirname(path);
  const args = ['describe', '--always', '--dirty', '--abbrev=40', '--exclude=*'];
  const result = await promisify(execFile)('git', args, { cwd }).catch(() => undefined);
  return result?.stdout.trim();
}
