import { UserError } from '../../objects/errors.js';
import { askGit, GitFailure, git } from './git.js';

export interface Repository {
  root: string;
  /** The working folder within the repository: empty, or with a final slash. */
  prefix: string;
  isShallow: boolean;
}

export async function findRepository(cwd: string): Promise<Repository> {
  try {
    const answers = await git(cwd, [
      'rev-parse',
      '--is-shallow-repository',
      '--show-toplevel',
      '--show-prefix',
    ]);
    const [shallow, root = cwd, prefix = ''] = answers.split('\n');
    return { root, prefix, isShallow: shallow === 'true' };
  } catch (cause) {
    if (!(cause instanceof GitFailure)) throw cause;
    throw new UserError(`No git repository can be read here. ${cause.message}`, {
      code: 'review/no-repository',
      next: 'Run this in a clone, or give --base the folder of another checkout.',
      cause,
    });
  }
}

export function commitOf({ root }: Repository, ref: string): Promise<string | undefined> {
  return askGit(root, ['rev-parse', '--verify', '--quiet', '--end-of-options', `${ref}^{commit}`]);
}

/** The commit at which the working tree's branch left `ref`. What `ref` gained since then is not under review. */
export async function mergeBase(repository: Repository, ref: string): Promise<string> {
  const commit = await commitOf(repository, ref);
  if (!commit) throw await unknownRef(repository, ref);
  const base = await askGit(repository.root, ['merge-base', commit, 'HEAD']);
  if (base) return base;
  if (repository.isShallow) throw shallowClone(`reach the commit where this branch left "${ref}"`);
  throw new UserError(`"${ref}" and HEAD have no commit in common.`, {
    code: 'review/no-merge-base',
    next: `Compare with a checkout of it: run \`git worktree add ../base ${ref}\`, and use --base ../base.`,
  });
}

async function unknownRef(repository: Repository, ref: string): Promise<UserError> {
  const unknown = (next: string): UserError =>
    new UserError(`"${ref}" is neither a ref of this repository nor a folder.`, {
      code: 'review/unknown-ref',
      next,
    });
  if (await commitOf(repository, `origin/${ref}`)) return unknown(`Use --base origin/${ref}.`);
  const isRevision = /[~^]|^[0-9a-f]{7,}$/.test(ref);
  if (isRevision && repository.isShallow) return shallowClone(`hold "${ref}"`);
  if (isRevision) return unknown('Run `git fetch`, or see the commits with `git log --oneline`.');
  const branch = ref.replace(/^origin\//, '');
  const fetch = `git fetch ${repository.isShallow ? '--unshallow ' : ''}origin ${branch}:refs/remotes/origin/${branch}`;
  return unknown(
    `Check its spelling with \`git branch --all\`, or run \`${fetch}\` and use --base origin/${branch}.`,
  );
}

function shallowClone(lack: string): UserError {
  return new UserError(`This clone is shallow, and does not ${lack}.`, {
    code: 'review/shallow-clone',
    next: 'Run `git fetch --unshallow`. In GitHub Actions set `fetch-depth: 0`, and in GitLab `GIT_DEPTH: 0`.',
  });
}
