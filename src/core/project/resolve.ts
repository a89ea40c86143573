import { dirname } from 'node:path';
import { UserError } from '../objects/errors.js';
import { didYouMean } from '../objects/suggest.js';
import { findConventionalSource, findProjectFile, isSourceFolder, PROJECT_FILE } from './conventions.js';
import { NO_PROJECT, readProject } from './file.js';
import type { Project, ProjectOptions } from './types.js';

/**
 * Lays the flags over each `keelson.yaml` that is named, or over this folder's when no source is. It reads
 * no source, so it also serves commands that must work while the sources are broken.
 */
export async function resolveProject(options: ProjectOptions): Promise<Project> {
  const parts = await readParts(options);
  const project = combine(parts, options);
  const declared = [...new Set(parts.flatMap(({ environments }) => environments.map(nameOf)))];
  const inEnvironment = (name: string): Project =>
    combine(
      parts.map((part) => part.environments.find((each) => nameOf(each) === name) ?? part),
      options,
    );
  if (declared.length === 0) return project;

  // What follows an `@` is a destination of the environment, which only a render can find.
  const asked = declared.find((name) => options.environment?.startsWith(`${name}@`)) ?? options.environment;
  const chosen = asked ?? (declared.length === 1 ? declared[0] : undefined);
  if (chosen === undefined) return { ...project, environments: declared.map(inEnvironment) };
  if (!declared.includes(chosen)) throw unknownEnvironment(chosen, declared);
  const resolved = inEnvironment(chosen);
  refuseOtherContext(resolved, options.cluster?.context);
  return resolved;
}

/** For commands that work on one app in one cluster. */
export function requireOneEnvironment({ environments }: Project): void {
  if (environments.length > 0) throw severalEnvironments(environments.map(nameOf));
}

export function unknownEnvironment(name: string, names: readonly string[]): UserError {
  return new UserError(`There is no environment "${name}". The environments are: ${names.join(', ')}.`, {
    code: 'environment/unknown',
    next: didYouMean(name, names) ?? 'Give one of these names to --env.',
  });
}

export function severalEnvironments(names: readonly string[]): UserError {
  return new UserError(`This command needs one environment, and there are several: ${names.join(', ')}.`, {
    code: 'environment/several',
    next: `Choose one, as in --env ${names[0]}.`,
  });
}

function nameOf({ environment }: Project): string {
  return environment?.name ?? '';
}

/** One project for each `-f` argument. */
async function readParts(options: ProjectOptions): Promise<Project[]> {
  const { files = [], cwd } = options;
  const parts: Project[] = [];
  for (const name of files.length > 0 ? new Set(files) : ['.']) {
    const file = findProjectFile(name, cwd);
    if (file) parts.push(withDefaultSource(await readProject(file, cwd), dirname(file), options));
    else parts.push({ ...NO_PROJECT, sources: [files.length > 0 ? name : defaultSource(name, options)] });
  }
  return parts;
}

function withDefaultSource(project: Project, folder: string, options: ProjectOptions): Project {
  const environments = project.environments.map((each) => withDefaultSource(each, folder, options));
  const needsSource = project.sources.length === 0 && environments.length === 0;
  return {
    ...project,
    environments,
    sources: needsSource ? [defaultSource(folder, options)] : project.sources,
  };
}

function defaultSource(folder: string, { cwd, files = [], isSourceOptional }: ProjectOptions): string {
  const source = findConventionalSource(folder, cwd);
  if (source !== undefined) return source;
  if (files.length > 0 || (!isSourceOptional && isSourceFolder(folder, cwd))) return folder;
  throw new UserError('No source was given, and this folder is not the root of a project or repository.', {
    code: 'source/none',
    next: `Name a file or folder with -f, list sources in ${PROJECT_FILE}, or start with \`keelson init\`.`,
  });
}

function combine(parts: readonly Project[], options: ProjectOptions): Project {
  const configured = parts.filter(({ files }) => files.length > 0);
  const [first = NO_PROJECT] = configured;
  const all = <T>(field: (part: Project) => readonly T[]): T[] => [...new Set(parts.flatMap(field))];
  const declared = parts.filter(({ environment }) => environment);
  if (options.namespace === undefined) refuseDifferent('namespace', configured, (part) => part.namespace);
  refuseDifferent('context', declared, (part) => part.cluster.context);
  // A name belongs to one project's objects, so several projects with different names have no common name.
  const name = configured.every((part) => part.name === first.name) ? first.name : undefined;
  return {
    name: options.name ?? name,
    namespace: options.namespace ?? first.namespace,
    sources: all((part) => part.sources),
    definitions: [...all((part) => part.definitions), ...(options.definitions ?? [])],
    rules: all((part) => part.rules),
    external: all((part) => part.external),
    values: [...all((part) => part.values), ...(options.values ?? [])],
    fold: all((part) => part.fold),
    exclude: all((part) => part.exclude),
    checks: configured.find(({ checks }) => checks)?.checks,
    cluster: { ...options.cluster, context: declared[0]?.cluster.context ?? options.cluster?.context },
    environment: declared[0]?.environment,
    environments: [],
    files: all((part) => part.files),
  };
}

function refuseDifferent(
  setting: 'namespace' | 'context',
  parts: readonly Project[],
  read: (part: Project) => string | undefined,
): void {
  if (new Set(parts.map(read)).size < 2) return;
  const each = parts.map((part) => `${part.files[0]} (${read(part) ?? 'none'})`);
  const choice = setting === 'namespace' ? 'Choose one namespace with -n, or run' : 'Run';
  throw new UserError(`These projects differ in their ${setting}: ${each.join(', ')}.`, {
    code: 'project/several',
    next: `${choice} the command for each project.`,
  });
}

function refuseOtherContext({ cluster, environment }: Project, asked: string | undefined): void {
  if (asked === undefined || asked === cluster.context) return;
  const message = `The environment "${environment?.name}" belongs to the context "${cluster.context}", not to "${asked}".`;
  throw new UserError(message, {
    code: 'environment/other-cluster',
    at: environment?.at,
    next: 'Leave out --context, or choose the environment that belongs to that cluster.',
  });
}
