import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { UserError } from '../../objects/errors.js';
import { isFolder } from '../../objects/folders.js';
import { originOf, type SourcedObject } from '../../objects/object.js';
import type { FieldPath, Origin } from '../../objects/origin.js';
import { ancestors, entryAt, isInside, readWithin, repositoryRoot } from '../paths.js';
import { fetchRepository, isFetched } from '../tools/fetch.js';
import { findProgram, run } from '../tools/programs.js';
import type { RenderContext } from '../types.js';
import { NotAvailable } from '../unseen.js';
import type { Scope } from './types.js';

/** A path in a Git repository, as a Flux or Argo CD object gives it. */
export interface GitPath {
  url?: string;
  ref?: string;
  path: string;
  /** It is the repository that Flux was bootstrapped from, which is this one whatever its URL. */
  isBootstrap?: boolean;
  /** It is an OCI artifact or a bucket, which may have been made from any folder of this repository. */
  isArtifact?: boolean;
}

/** A folder, and the top of the repository that holds it. */
export interface Checkout {
  root: string;
  folder: string;
}

const MAIN_LINE = /^(refs\/heads\/)?(|HEAD|main|master)$/;

const remotesByProject = new WeakMap<object, Map<string, Promise<string[]>>>();

/** The top of a repository. The user's own is read from the work tree, whatever branch is named, since that is what is judged. */
export async function rootOf(target: GitPath, source: SourcedObject, { context }: Scope): Promise<string> {
  return (await ownRoot(target, source, context)) ?? fetchedRoot(target, context);
}

/** `field` is where `source` names the path. */
export async function checkOut(
  target: GitPath,
  source: SourcedObject,
  field: FieldPath,
  scope: Scope,
): Promise<Checkout> {
  const root = await rootOf(target, source, scope);
  const folder = resolve(join(root, target.path));
  const isOwn = !isFetched(root);
  if (isOwn && isInside(root, folder)) scope.leadsTo(folder);
  if (existsSync(folder) && isInside(realpathSync(root), realpathSync(folder))) return { root, folder };
  throw new UserError(
    `The path ${target.path} does not exist in ${isOwn ? 'this repository' : 'its repository'}.`,
    {
      code: 'gitops/missing-path',
      at: originOf(source, field),
      next: 'Correct the path, which starts at the top of the repository.',
    },
  );
}

function fetchedRoot({ url, ref }: GitPath, { offline }: RenderContext): Promise<string> {
  if (url !== undefined && !url.startsWith('oci://')) return fetchRepository(url, ref || undefined, offline);
  throw new NotAvailable('Its source is no Git repository that these files define.', {
    code: 'gitops/no-source',
  });
}

async function ownRoot(
  target: GitPath,
  source: SourcedObject,
  context: RenderContext,
): Promise<string | undefined> {
  const { cwd, project } = context;
  const file = resolve(cwd, source.origin.file ?? '');
  const top = repositoryRoot(file) ?? (context.remotes && cwd);
  if (target.isArtifact) return artifactRoot(target, file, top ?? cwd);
  const remotes = (await remotesOf(top, context)).map(normalised);
  const url = target.url === undefined ? undefined : normalised(target.url);

  // Without Git to say where the top is, or for an example inside a larger repository, it is a folder that was given.
  const given = project.sources.flatMap((entry) => (typeof entry === 'string' ? resolve(cwd, entry) : []));
  const roots = [...(top ? [top] : []), ...given, cwd].filter(
    (folder) => isFolder(folder) && isInside(folder, file),
  );
  const withPath = roots.find((root) => existsSync(join(root, target.path)));
  if (target.isBootstrap) return withPath ?? top;
  // Another branch of the same repository may well have folders that this one lacks.
  if (url !== undefined && remotes.includes(url))
    return withPath ?? (MAIN_LINE.test(target.ref ?? '') ? top : undefined);

  // A fork or mirror has another URL, so the path has to show that this repository is meant.
  const isNamesake =
    remotes.length === 0 || remotes.some((remote) => basename(remote) === basename(url ?? ''));
  const isTelling = withPath !== undefined && resolve(join(withPath, target.path)) !== withPath;
  return url !== undefined && isNamesake && isTelling ? withPath : undefined;
}

/** The outermost folder above the object's file that has the path. Every folder has the path `./`, so that tells nothing. */
function artifactRoot({ path, isBootstrap }: GitPath, file: string, top: string): string | undefined {
  if (!isBootstrap && resolve(join(top, path)) === top) return undefined;
  return [...ancestors(dirname(file))].findLast(
    (folder) => isInside(top, folder) && existsSync(join(folder, path)),
  );
}

async function remotesOf(top: string | undefined, context: RenderContext): Promise<readonly string[]> {
  if (context.remotes || top === undefined) return context.remotes ?? [];
  const { project } = context;
  const known = remotesByProject.get(project) ?? new Map<string, Promise<string[]>>();
  const remotes = known.get(top) ?? readRemotes(top);
  remotesByProject.set(project, known.set(top, remotes));
  return remotes;
}

async function readRemotes(top: string): Promise<string[]> {
  const git = findProgram('git');
  if (!git) return [];
  const { stdout } = await run(git, ['-C', top, 'config', '--get-regexp', '^remote\\..*\\.url$']);
  return stdout.split('\n').flatMap((line) => line.split(' ')[1] ?? []);
}

/** `host/owner/name`, which is the same for the HTTPS and SSH forms. */
function normalised(url: string): string {
  return url
    .toLowerCase()
    .replace(/^(\w+:\/\/)?([^/@]*@)?/, '')
    .replace(/:(\d+\/)?/, '/')
    .replace(/(\.git)?\/*$/, '');
}

/** The absolute path of a file that an object names, which must lie in the repository. A leading `/` is its top. */
export function fileIn(
  { root, folder }: Checkout,
  name: string,
  { at, isOptional }: { at: Origin; isOptional: boolean },
  { context }: Scope,
): string[] {
  const path = join(name.startsWith('/') ? root : folder, name);
  if (isOptional && !existsSync(path)) return [];
  readWithin(root, entryAt(path, context.cwd), at);
  return [path];
}
