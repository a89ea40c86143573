import { readCheckSettings } from '../../core/checks/settings.js';
import { parseExternal } from '../../core/graph/address.js';
import { type App, resolveApp } from '../../core/ledger/app.js';
import { Clusters, type Session } from '../../core/ledger/session.js';
import { type Problem, UserError } from '../../core/objects/errors.js';
import { loadRules } from '../../core/packs/rules.js';
import { checkNamespaceFlag } from '../../core/plan/namespace-flag.js';
import type { PlanOptions } from '../../core/plan/plan.js';
import { findProjectFile } from '../../core/project/conventions.js';
import { NO_PROJECT } from '../../core/project/file.js';
import { requireOneEnvironment, resolveProject } from '../../core/project/resolve.js';
import type { Project } from '../../core/project/types.js';
import { oamOptionsOf } from '../../core/release/installed.js';
import { render } from '../../core/sources/render.js';
import type { Bundle, SourceOptions } from '../../core/sources/types.js';
import { printProblems } from '../../ui/problems.js';
import { sourceOptions } from '../flags.js';
import { trustOf } from '../rules-flags.js';
import type { AppFlags, PlanFlags } from './flags.js';

export interface OpenedApp {
  app: App;
  clusters: Clusters;
  project: Project;
  /** A rule pack that cannot be loaded gives a warning in the plan, and does not stop the command. */
  optionalPacks?: boolean;
}

/** For commands that ship the sources. */
export async function openSources(
  flags: AppFlags,
  stage: Pick<SourceOptions, 'stage' | 'oamVersion' | 'purpose'> = {},
): Promise<OpenedApp & { sources: Bundle }> {
  const resolved = await resolveProject(sourceOptions(flags));
  requireOneEnvironment(resolved);
  const clusters = await Clusters.open(resolved.cluster);
  const warnings: Problem[] = [];
  const sources = await render(
    {
      ...oamOptionsOf(clusters.home, warnings),
      ...sourceOptions(flags),
      purpose: 'apply',
      // The plan decides on that, since it knows what would be pruned.
      allowEmpty: true,
      target: clusters.home,
      ...stage,
      fallbackNamespace: clusters.home.namespace,
      // Also when loading fails: a type may be unknown because its definition could not be read.
    },
    resolved,
  ).finally(() => printProblems(warnings));
  printProblems(sources.warnings);
  const { project, apps, namespace } = sources;
  const app = resolveApp({ name: flags.name, projectName: project.name, apps, namespace });
  if (flags.namespace && stage.purpose !== 'inspect')
    await checkNamespaceFlag(sources, flags.namespace, clusters.home);
  return { app, clusters, project, sources };
}

/** For commands that work from the ledger. Broken sources must not stand in the way of a rollback. */
export async function openApp(flags: AppFlags): Promise<OpenedApp> {
  const isNamedOnly = flags.name !== undefined && !flags.file;
  const hasProject = !isNamedOnly || flags.env !== undefined || findProjectFile('.', process.cwd());
  const project = hasProject ? await projectOf(flags) : NO_PROJECT;
  if (!isNamedOnly) requireOneEnvironment(project);
  const name = flags.name ?? project.name;
  const namespace = flags.namespace ?? project.namespace;
  if (!isNamedOnly && !(name && namespace))
    return openSources(flags, { stage: 'application', purpose: 'inspect' });
  const clusters = await Clusters.open({ ...flags, ...project.cluster });
  const app = resolveApp({ name, apps: [], namespace: namespace ?? clusters.home.namespace });
  return { app, clusters, project };
}

async function projectOf(flags: AppFlags): Promise<Project> {
  try {
    return await resolveProject(sourceOptions(flags));
  } catch (error) {
    if (!(error instanceof UserError && error.code === 'source/none')) throw error;
    throw new UserError('No app was named, and this folder has no source that names one.', {
      code: 'app/unnamed',
      next: 'Add --name NAME and -n NAMESPACE, or name its source with -f.',
    });
  }
}

/** A session that only reads, and so has no progress to tell and nothing to put in order when it is stopped. */
export function readingSession({ app, clusters }: OpenedApp): Session {
  return { app, clusters, signal: new AbortController().signal, report: () => {} };
}

export async function planOptions(
  flags: PlanFlags,
  { project, optionalPacks }: OpenedApp,
): Promise<PlanOptions> {
  const { force, adopt, replace } = flags;
  const rules = [...project.rules, ...(flags.rules ?? [])];
  const { table, packs, skippedPacks } = await loadRules(rules, {
    cwd: process.cwd(),
    trust: trustOf(flags),
    optionalPacks,
  });
  printProblems(packs.flatMap(({ warnings }) => warnings));
  const external = parseExternal([...project.external, ...(flags.external ?? [])], table);
  return {
    references: { table, external, packs, skippedPacks, settings: readCheckSettings(project.checks) },
    consent: {
      force,
      adopt,
      replace,
      deleteData: flags['delete-data'],
      allowEmpty: flags['allow-empty'],
      createNamespace: flags['create-namespace'],
    },
  };
}
