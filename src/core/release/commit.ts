import { execFile } from 'node:child_process';
import { promisify } from 'node:util';

/** The git commit that a folder is at, with `-dirty` if tracked files have changed. Undefined outside a repository. */
export async function commitOf(folder: string): Promise<string | undefined> {
  const args = ['describe', '--always', '--dirty', '--abbrev=40', '--exclude=*'];
  const result = await promisify(execFile)('git', args, { cwd: folder }).catch(() => undefined);
  return result?.stdout.trim();
}
