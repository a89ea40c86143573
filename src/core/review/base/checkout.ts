import { existsSync, mkdtempSync, realpathSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { isAbsolute, join, relative, resolve, sep } from 'node:path';
import { onExit } from 'signal-exit';
import { UserError } from '../../objects/errors.js';
import type { BaseName } from '../types.js';
import { exportCommit } from './export-commit.js';
import { askGit } from './git.js';
import { commitOf, findRepository, mergeBase, type Repository } from './merge-base.js';

/** The files that the working tree is compared with. */
export interface Checkout {
  readonly base: BaseName;
  /** The folder that stands for `workingRoot`. */
  readonly root: string;
  readonly workingRoot: string;
  /** The working folder within its repository, if it has one. */
  readonly prefix: string;
  /** The repository's own URLs, by which Flux and Argo CD name it. */
  readonly remotes?: readonly string[];
  /** Removes the files, if they are a temporary copy. */
  dispose(): void;
}

/** Of a ref and a folder with one name, this takes the ref. `./NAME` is always the folder. */
export async function checkOutBase(name: string, cwd: string): Promise<Checkout> {
  const folder = resolve(cwd, name);
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
    return checkOutRef(name, await findRepository(cwd));
  }
  const repository = await findRepository(cwd).catch((error: unknown) => {
    if (error instanceof UserError) return undefined;
    throw error;
  });
  if (repository && (await commitOf(repository, name))) return checkOutRef(name, repository);
  // The folder may be a whole checkout, or only its counterpart of the working folder.
  const prefix = repository?.prefix ?? '';
  const workingRoot = repository && existsSync(join(folder, prefix)) ? repository.root : cwd;
  const remotes = repository && (await remotesOf(repository));
  return { base: { name }, root: folder, workingRoot, prefix, remotes, dispose() {} };
}

async function checkOutRef(name: string, repository: Repository): Promise<Checkout> {
  const [commit, remotes] = await Promise.all([mergeBase(repository, name), remotesOf(repository)]);
  // Only the user can read this folder, which matters if the repository holds Secrets.
  const temporary = realpathSync(mkdtempSync(join(tmpdir(), 'keelson-base-')));
  const remove = (): void => rmSync(temporary, { recursive: true, force: true });
  const forget = onExit(remove);
  const dispose = (): void => {
    forget();
    remove();
  };
  const root = join(temporary, 'base');
  await exportCommit(repository.root, commit, root).catch((error: unknown) => {
    dispose();
    throw error;
  });
  return {
    base: { name, commit },
    root,
    workingRoot: repository.root,
    prefix: repository.prefix,
    remotes,
    dispose,
  };
}

async function remotesOf({ root }: Repository): Promise<string[]> {
  const settings = (await askGit(root, ['config', '--get-regexp', '^remote\\..*\\.url$'])) ?? '';
  return settings.split('\n').flatMap((line) => line.split(' ')[1] ?? []);
}

/** The base's counterpart of an absolute path. One outside the working tree serves both sides. */
export function pathAtBase({ root, workingRoot }: Checkout, path: string): string {
  const inside = relative(workingRoot, path);
  const isOutside = inside.split(sep)[0] === '..' || isAbsolute(inside);
  return isOutside ? path : join(root, inside);
}
