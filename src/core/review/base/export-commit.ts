import { existsSync } from 'node:fs';
import { mkdir, rm } from 'node:fs/promises';
import { join, relative, resolve } from 'node:path';
import { UserError } from '../../objects/errors.js';
import { askGit, git } from './git.js';

const SUBMODULE_ENTRY = /^160000 commit (\w+)\t(.+)$/s;

/**
 * Writes the files of a commit, and of its submodules, into `target`. Git works on an index of our own, so
 * the repository stays as it is, while line endings, filters and a sparse checkout apply as in the working tree.
 */
export async function exportCommit(root: string, commit: string, target: string): Promise<void> {
  await mkdir(target, { recursive: true });
  const env = { GIT_INDEX_FILE: `${target}.keelson-index`, GIT_LFS_SKIP_SMUDGE: '1' };
  const settings = ['-c', 'core.splitIndex=false', '-c', 'core.fsmonitor=', `--work-tree=${target}`];
  await git(root, [...settings, 'read-tree', '--reset', '-u', '--no-recurse-submodules', commit], env);
  // Sources find the root of a repository by looking for this folder.
  await mkdir(join(target, '.git'));
  await rm(env.GIT_INDEX_FILE);
  if (!existsSync(join(target, '.gitmodules'))) return;

  const entries = await git(root, ['ls-tree', '-r', '-z', commit]);
  for (const entry of entries.split('\0')) {
    const [, pinned, path] = SUBMODULE_ENTRY.exec(entry) ?? [];
    if (pinned && path) await exportSubmodule(root, path, pinned, join(target, path));
  }
}

async function exportSubmodule(root: string, path: string, commit: string, target: string): Promise<void> {
  const repository = await submoduleRepository(root, path);
  // One that was never initialised is empty in the working tree too.
  if (!repository) return;
  if ((await askGit(repository, ['cat-file', '-e', commit])) === undefined) {
    throw new UserError(`The submodule ${path} lacks the commit ${commit}, which the base uses.`, {
      code: 'review/submodule-commit',
      next: `Run \`git -C ${relative(root, repository)} fetch origin ${commit}\` in ${root}.`,
    });
  }
  await exportCommit(repository, commit, target);
}

async function submoduleRepository(root: string, path: string): Promise<string | undefined> {
  const checkout = join(root, path);
  if (existsSync(checkout)) return existsSync(join(checkout, '.git')) ? checkout : undefined;
  // Git keeps the repository of a submodule that the change removes.
  const kept = resolve(root, await git(root, ['rev-parse', '--git-path', `modules/${path}`]));
  return existsSync(kept) ? kept : undefined;
}
