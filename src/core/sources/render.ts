import { resolve } from 'node:path';
import { type Problem, throwIfErrors, UserError } from '../objects/errors.js';
import { originOf } from '../objects/object.js';
import { DEFAULT_NAMESPACE } from '../objects/scope.js';
import type { Unseen } from '../objects/unseen.js';
import { STDIN } from '../project/conventions.js';
import { severalEnvironments } from '../project/resolve.js';
import type { Project } from '../project/types.js';
import { findEnvironments } from './environments.js';
import { followedType } from './gitops/recognise.js';
import { kustomize } from './kinds/kustomize.js';
import { requireValidYaml } from './kustomize/references.js';
import { type Merged, merge } from './merge.js';
import { renderSources } from './render-sources.js';
import type { Bundle, Environment, RenderContext, SourceFault, SourceOptions } from './types.js';
import { unseenProblem } from './unseen.js';

/** Renders the one environment that `options` stands for. Give `project` if it is resolved already. */
export async function render(options: SourceOptions, project?: Project): Promise<Bundle> {
  return renderEnvironment(onlyEnvironment(await findEnvironments(options, project)));
}

/** Throws with their names if there are several. Argo CD's other destinations count only when they are asked for. */
export function onlyEnvironment(environments: readonly Environment[]): Environment {
  const own = environments.length > 1 ? environments.filter(({ destination }) => !destination) : environments;
  const [only, second] = own;
  if (only && !second) return only;
  // A kustomization that does not parse claims no base, so each of its bases looks like an environment.
  for (const { sources, context } of own) {
    for (const { kind, path } of sources) {
      if (kind === kustomize && path) requireValidYaml(path, context.cwd);
    }
  }
  throw severalEnvironments(environments.map(({ name }) => name));
}

/** Throws the problems of all its sources at once. Any number of environments may be rendered at a time. */
export async function renderEnvironment(environment: Environment): Promise<Bundle> {
  const { sources, context } = environment;
  const { project } = context;
  if (environment.destination !== undefined && context.purpose === 'apply')
    throw appliedByController(environment);
  const rendered = await withFollowed(await renderSources(sources, context), environment);
  if (!context.allowEmpty && isEmpty(rendered, context)) {
    throwIfErrors(rendered.unseen.map((each) => unseenProblem(each, 'error')));
    throw noObjects(environment.warnings);
  }
  const appNamespace = rendered.apps.length === 1 ? rendered.apps[0]?.namespace : rendered.namespace;
  const named = project.sources.flatMap((entry) =>
    typeof entry === 'string' && entry !== STDIN ? resolve(context.cwd, entry) : [],
  );
  const read = sources.flatMap(({ path, text }) => (path && text !== undefined ? [path] : []));
  // The checks report faults as findings. They lie in what is only followed, so they stop nothing else.
  const isChecked = (context.purpose ?? 'inspect') === 'inspect';
  return {
    ...rendered,
    project,
    environment,
    namespace: project.namespace ?? appNamespace ?? context.fallbackNamespace ?? DEFAULT_NAMESPACE,
    unseen: [...rendered.unseen, ...(environment.isAddOn ? [addOnTargets(environment)] : [])],
    warnings: [
      ...environment.warnings,
      ...rendered.warnings,
      ...(isChecked ? [] : rendered.faults.map(asWarning)),
    ],
    inputs: [...new Set([...project.files, ...named, ...read, ...rendered.inputs])],
  };
}

/** `up` applies a Flux or Argo CD object itself, so what it leads to is among the objects and not the resources. */
async function withFollowed(own: Merged, { context, destination }: Environment): Promise<Merged> {
  if (context.stage || !own.objects.some(({ object }) => followedType(object))) return own;
  const { follow } = await import('./gitops/follow.js');
  const followed = await follow(own.objects, context, { destination });
  const kept = destination === undefined ? { ...own, objects: [] } : { objects: [], inputs: own.inputs };
  return merge([
    kept,
    {
      ...followed,
      resources: [],
      inputs: [...(followed.inputs ?? []), ...followed.folders.map(({ folder }) => folder)],
    },
  ]);
}

function asWarning({ source, field, code, message, at, next }: SourceFault): Problem {
  return { severity: 'warning', code, message, at: at ?? originOf(source, field), next };
}

function addOnTargets({ at }: Environment): Unseen {
  return {
    message:
      'These manifests run no workload, so what they refer to is taken to come from another environment.',
    at,
    next: 'To check them together, list both under one environment in keelson.yaml.',
  };
}

/** An Application may make its objects only while its workflow runs. */
function isEmpty({ objects, oamApps, constructRuns }: Merged, { constructFiles }: RenderContext): boolean {
  return objects.length === 0 && oamApps.length === 0 && !(constructFiles && constructRuns.length > 0);
}

/** `warnings` say what a scan passed over. */
export function noObjects(warnings: readonly Problem[] = []): UserError {
  const problem = {
    severity: 'error',
    code: 'source/empty',
    message: 'The sources hold no Kubernetes object.',
    next: 'Check the path. If another program feeds them in, check that it succeeded.',
  } as const;
  return new UserError(problem.message, { ...problem, problems: [problem, ...warnings] });
}

function appliedByController({ name, destination }: Environment): UserError {
  return new UserError(
    `The environment "${name}" is what Flux or Argo CD applies to the cluster ${destination}.`,
    {
      code: 'environment/followed',
      next: 'Choose the environment that holds the Flux or Argo CD objects themselves.',
    },
  );
}
