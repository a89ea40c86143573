import { relative, resolve } from 'node:path';
import { uniqueBy } from '../objects/collections.js';
import { collectProblems, type Problem, throwIfErrors, UserError } from '../objects/errors.js';
import { NO_PROJECT } from '../project/file.js';
import { resolveProject, unknownEnvironment } from '../project/resolve.js';
import type { Project } from '../project/types.js';
import { type Found, findSources } from './find.js';
import { followedType } from './gitops/recognise.js';
import { constructs } from './kinds/constructs.js';
import { helm } from './kinds/helm.js';
import { manifests } from './kinds/manifests.js';
import { passedOverWarnings } from './passed-over.js';
import { leadingFurther, rootsOf } from './roots.js';
import type { Environment, RenderContext, Root, Source, SourceOptions } from './types.js';

/**
 * The environments of the sources, or the one that `options` names. Give `project` if it is resolved
 * already.
 */
export async function findEnvironments(options: SourceOptions, project?: Project): Promise<Environment[]> {
  if (options.constructFiles?.command !== undefined) return [commandEnvironment(options)];
  const resolved = project ?? (await resolveProject(options));
  const projects = resolved.environments.length > 0 ? resolved.environments : [resolved];
  const environments: Environment[] = [];
  const warnings: Problem[] = [];
  for (const each of projects) {
    const context = contextOf(each, options);
    const problems: Problem[] = [];
    const found = await collectProblems(problems, () => environmentsOf(context, warnings));
    if (projects.length === 1) throwIfErrors(problems);
    // A declared environment that cannot be read fails when it is rendered, so that it hides no other.
    const unreadable = { kind: manifests, name: '', documents: [], problems };
    environments.push(
      ...(found ?? [environmentOf('', { folder: options.cwd, sources: [unreadable] }, context)]),
    );
  }

  const chosen = choose(environments, options);
  refuseUnusedValues(chosen, options);
  const distinct = uniqueBy(warnings, ({ message }) => message);
  return chosen.map((environment, index) => ({
    ...environment,
    // An overlay that is still empty is no fault in a repository that has others.
    context: chosen.length > 1 ? { ...environment.context, allowEmpty: true } : environment.context,
    warnings: index === 0 ? distinct : [],
  }));
}

function contextOf(project: Project, options: SourceOptions): RenderContext {
  const { namespace, definitions, cluster } = project;
  return { ...options, project, namespace, definitions, cluster };
}

/** `synth --app COMMAND` runs in the working folder, in place of any source. */
function commandEnvironment(options: SourceOptions): Environment {
  const project = { ...NO_PROJECT, namespace: options.namespace };
  const sources = [{ kind: constructs, name: '.', path: options.cwd, documents: [] }];
  return environmentOf('.', { folder: options.cwd, sources }, contextOf(project, options));
}

async function environmentsOf(context: RenderContext, warnings: Problem[]): Promise<Environment[]> {
  const { project, cwd } = context;
  const found = await findAll(context);
  const targets = await Promise.all(
    found.map(async (each) => ({ path: each.target.path, ...(await rootsOf(each, context)) })),
  );
  const named = new Set(targets.map(({ path }) => path));
  const passedOver = targets.flatMap((target) => target.passedOver).filter(({ path }) => !named.has(path));
  warnings.push(...passedOverWarnings(passedOver));
  const ignored = passedOver.filter(({ reason }) => reason === 'ignored');

  // Arguments with one root each go together, and into every root of an argument that has several.
  const divided = project.environment ? [] : targets.filter(({ roots }) => roots.length > 1);
  const shared = targets.filter((target) => !divided.includes(target)).flatMap(({ roots }) => roots);
  const [only, second] = divided.length > 0 ? divided : targets;
  const base = second ? cwd : (only?.path ?? cwd);
  const whole: Root = { folder: base, ...(shared.length === 1 && shared[0]), sources: [] };
  const roots = divided.length > 0 ? divided.flatMap((target) => target.roots) : [whole];

  const environments = await Promise.all(
    roots.map(async (root) => {
      const sources = withoutRepeats([root, ...shared].flatMap((each) => each.sources));
      const environment = environmentOf(
        relative(base, root.folder) || '.',
        { ...root, sources, isAddOn: root.isAddOn && divided.length > 0 },
        context,
      );
      const leading = await leadingFurther(sources, context);
      if (leading.length > 0) return withDestinations(environment);
      return [{ ...environment, inputs: await knownInputs(sources, context) }];
    }),
  );
  return environments.flat().map((environment) => ({ ...environment, ignored }));
}

/** Each other cluster that Argo CD or Flux would apply objects to is an environment too. */
async function withDestinations(environment: Environment): Promise<Environment[]> {
  const { name, sources, context } = environment;
  const { probe } = await import('./gitops/roots.js');
  const { objects, destinations } = await probe(
    sources.filter(({ kind }) => !kind.runsCode),
    context,
  );
  const isArgo = objects.some(({ object }) => followedType(object)?.startsWith('argoproj.io'));
  const kind = isArgo && !context.project.environment ? 'argo-cd' : environment.kind;
  const others = destinations.map((destination) => ({
    name: name === '.' ? destination : `${name}@${destination}`,
    destination,
  }));
  return [{}, ...others].map((fields) => ({ ...environment, kind, ...fields }));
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

/** A file may be both named and found in a named folder. One chart may be released twice, though. */
function withoutRepeats(sources: readonly Source[]): Source[] {
  return uniqueBy(sources, (source) => (source.chart ? source : `${source.kind.name} ${source.path}`));
}

function environmentOf(name: string, root: Root, context: RenderContext): Environment {
  const { sources, folder } = root;
  const { project, cwd } = context;
  const kinds = [...new Set(sources.map(({ kind }) => kind.name))].join(', ');
  return {
    name: project.environment?.name ?? name,
    kind: project.environment ? 'declared' : (root.kind ?? kinds),
    at: project.environment?.at ?? { file: relative(cwd, folder) || '.' },
    sources,
    context,
    isAddOn: root.isAddOn,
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

function refuseUnusedValues(
  environments: readonly Environment[],
  { values = [], set = [] }: SourceOptions,
): void {
  const hasChart = environments.some(({ sources }) => sources.some(({ kind }) => kind === helm));
  if (hasChart || values.length + set.length === 0) return;
  throw new UserError('--values and --set are for charts, and none of these sources is a chart.', {
    code: 'helm/no-chart',
    next: 'Leave them out. A HelmRelease, an Application or a kustomization holds its own values.',
  });
}
