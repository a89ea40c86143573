import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { messageOf, systemCodeOf, UserError } from '../../objects/errors.js';

/** A git hook sets these for its own repository, and they would mislead git in a submodule. */
const REPOSITORY_VARIABLES = { GIT_DIR: undefined, GIT_WORK_TREE: undefined, GIT_INDEX_FILE: undefined };

/** Runs git in a folder and returns what it prints, without the last line break. */
export async function git(
  cwd: string,
  args: readonly string[],
  env: NodeJS.ProcessEnv = {},
): Promise<string> {
  try {
    const { stdout } = await promisify(execFile)('git', args, {
      cwd,
      env: { ...process.env, ...REPOSITORY_VARIABLES, ...env },
      maxBuffer: Number.POSITIVE_INFINITY,
    });
    return stdout.replace(/\n$/, '');
  } catch (cause) {
    if (systemCodeOf(cause) !== 'ENOENT') throw new GitFailure(cause);
    throw new UserError('Comparing with a ref needs git, which is not on the PATH.', {
      code: 'review/no-git',
      next: 'Install it, as with `apt-get install git`, or give --base the folder of another checkout.',
      cause,
    });
  }
}

/** As `git`, for a question that git answers with "no" by failing. */
export async function askGit(cwd: string, args: readonly string[]): Promise<string | undefined> {
  return git(cwd, args).catch((error: unknown) => {
    if (error instanceof GitFailure) return undefined;
    throw error;
  });
}

export class GitFailure extends UserError {
  constructor(cause: unknown) {
    const said = cause instanceof Error && 'stderr' in cause ? String(cause.stderr).trim() : '';
    super(`git failed: ${said || messageOf(cause)}`, { code: 'review/git', cause });
  }
}
