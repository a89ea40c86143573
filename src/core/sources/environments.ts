import { relative, resolve } from 'node:path';
import { uniqueBy } from '../objects/collections.js';
import { collectProblems, type Problem, throwIfErrors } from '../objects/errors.js';
import { NO_PROJECT } from '../project/file.js';
import { resolveProject, unknownEnvironment } from '../project/resolve.js';
import type { Project } from '../project/types.js';
import { type Found, findSources } from './find.js';
import { constructs } from './kinds/constructs.js';
import { passedOverWarnings } from './passed-over.js';
import type { Environment, RenderContext, Source, SourceOptions } from './types.js';

/** Sources that belong together, and the folder that gives them their name. */
export interface Root {
  folder: string;
  sources: Source[];
}

/** The environments of the sources, or the one that `options` names. Give `project` if it is resolved already. */
export async function findEnvironments(options: SourceOptions, project?: Project): Promise<Environment[]> {
  if (options.constructFiles?.command !== undefined) return [await commandEnvironment(options)];
  const resolved = project ?? (await resolveProject(options));
  const projects = resolved.environments.length > 0 ? resolved.environments : [resolved];
  const environments: Environment[] = [];
  const warnings: Problem[] = [];
  for (const each of projects)
    environments.push(...(await environmentsOf(contextOf(each, options), warnings)));

  const chosen = resolved.environment ? environments : choose(environments, options);
  const distinct = uniqueBy(warnings, ({ message }) => message);
  return chosen.map((environment, index) =>
    index === 0 ? { ...environment, warnings: distinct } : environment,
  );
}

function contextOf(project: Project, options: SourceOptions): RenderContext {
  const { namespace, definitions, cluster } = project;
  return { ...options, project, namespace, definitions, cluster };
}

/** `synth --app COMMAND` runs in the working folder, in place of any source. */
async function commandEnvironment(options: SourceOptions): Promise<Environment> {
  const project = { ...NO_PROJECT, namespace: options.namespace };
  const sources = [{ kind: constructs, name: '.', path: options.cwd, documents: [] }];
  return environmentOf('.', { folder: options.cwd, sources }, contextOf(project, options));
}

async function environmentsOf(context: RenderContext, warnings: Problem[]): Promise<Environment[]> {
  const { project, cwd } = context;
  const found = await findAll(context);
  const named = new Set(found.map(({ target }) => target.path));
  const passedOver = found.flatMap((each) => each.passedOver);
  warnings.push(...passedOverWarnings(passedOver.filter(({ path }) => !named.has(path))));

  const rootsByTarget = found.map((each) => ({ ...each, roots: rootsOf(each, cwd) }));
  const divided = project.environment ? [] : rootsByTarget.filter(({ roots }) => roots.length > 1);
  const shared = rootsByTarget.filter((each) => !divided.includes(each)).flatMap(({ roots }) => roots);
  const withShared = (root: Root): Root => {
    const sources = [root, ...shared].flatMap((each) => each.sources);
    return { ...root, sources: withoutRepeats(sources) };
  };
  const [only, second] = divided.length > 0 ? divided : rootsByTarget;
  const base = second ? cwd : (only?.target.path ?? cwd);
  const whole = { folder: (second ? undefined : shared[0]?.folder) ?? base, sources: [] };
  const roots = divided.length > 0 ? divided.flatMap((each) => each.roots) : [whole];
  return Promise.all(
    roots.map((root) => environmentOf(relative(base, root.folder) || '.', withShared(root), context)),
  );
}

/** Throws if a named source cannot be read, together with the faults of the files that scans found. */
async function findAll(context: RenderContext): Promise<Found[]> {
  const found: Found[] = [];
  const problems: Problem[] = [];
  for (const entry of context.project.sources) {
    const result = await collectProblems(problems, () => findSources(entry, context));
    if (result) found.push(result);
  }
  if (problems.length === 0) return found;
  const ofScans = found.flatMap(({ loose }) => loose.flatMap((source) => source.problems ?? []));
  throwIfErrors([...ofScans, ...problems]);
  return found;
}

function rootsOf({ target, roots, loose }: Found, cwd: string): Root[] {
  const ofFolders = roots.map((source) => ({ folder: source.path ?? cwd, sources: [source] }));
  return loose.length > 0 ? [{ folder: target.path ?? cwd, sources: loose }, ...ofFolders] : ofFolders;
}

/** A file may be both named and found in a named folder. One chart may be released twice, though. */
function withoutRepeats(sources: readonly Source[]): Source[] {
  return uniqueBy(sources, (source) => (source.chart ? source : `${source.kind.name} ${source.path}`));
}

async function environmentOf(name: string, root: Root, context: RenderContext): Promise<Environment> {
  const { sources, folder } = root;
  const { project, cwd } = context;
  const kinds = [...new Set(sources.map(({ kind }) => kind.name))].join(', ');
  return {
    name: project.environment?.name ?? name,
    kind: project.environment ? 'declared' : kinds,
    at: project.environment?.at ?? { file: relative(cwd, folder) || '.' },
    sources,
    context,
    inputs: await knownInputs(sources, context),
    warnings: [],
  };
}

async function knownInputs(
  sources: readonly Source[],
  context: RenderContext,
): Promise<string[] | undefined> {
  const claims = await Promise.all(sources.map((source) => source.kind.claims?.(source, context)));
  if (!claims.every((each) => each?.isComplete) || sources.some(({ path }) => !path)) return undefined;
  const files = sources.flatMap(({ path, text }) => (path && text !== undefined ? [path] : []));
  return [...context.project.files, ...files, ...claims.flatMap((each) => each?.paths ?? [])];
}

/** A found environment also answers to the path of its folder, which is what a shell completes. */
function choose(environments: Environment[], { environment: name, cwd }: SourceOptions): Environment[] {
  if (name === undefined) return environments;
  const isAt = ({ at, destination }: Environment): boolean =>
    destination === undefined && resolve(cwd, at.file ?? '') === resolve(cwd, name);
  const chosen = environments.find((each) => each.name === name) ?? environments.find(isAt);
  if (chosen) return [chosen];
  const names = environments.map((each) => each.name);
  throw unknownEnvironment(name, names);
}
