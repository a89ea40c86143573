import { type App, resolveApp } from '../ledger/app.js';
import { Ledger } from '../ledger/ledger.js';
import { Clusters, type Session } from '../ledger/session.js';
import { UserError } from '../objects/errors.js';
import { HOME_CLUSTER } from '../objects/resource.js';
import { readRecords } from '../plan/helm-releases.js';
import { checkNamespaceFlag } from '../plan/namespace-flag.js';
import { findProjectFile } from '../project/conventions.js';
import { NO_PROJECT } from '../project/file.js';
import { requireOneEnvironment, resolveProject } from '../project/resolve.js';
import type { Project } from '../project/types.js';
import type { Bundle, SourceOptions } from '../sources/types.js';

/** The app that the user means, and the cluster that it is in. */
export interface OpenedApp {
  app: App;
  clusters: Clusters;
  project: Project;
  environment?: Session['environment'];
}

/** Connects to the environment's cluster, and renders the sources for it. Without `fallbackName`, they must have a name. */
export async function openSources(
  options: SourceOptions,
  fallbackName?: string,
): Promise<OpenedApp & { bundle: Bundle }> {
  const resolved = await resolveProject(options);
  requireOneEnvironment(resolved);
  const clusters = await Clusters.open(resolved.cluster);
  const { home } = clusters;
  const { render } = await import('../sources/render.js');
  // The plan decides whether empty sources are acceptable, since it knows what would be pruned.
  const forCluster = {
    purpose: 'apply',
    allowEmpty: true,
    target: home,
    fallbackNamespace: home.namespace,
    isInstalled: (release: App) => isInstalled(release, resolved, clusters),
  } as const;
  const bundle = await render({ ...forCluster, ...options }, resolved);
  const { project, apps, namespace } = bundle;
  const projectName = project.name ?? (apps.length === 0 ? fallbackName : undefined);
  const app = resolveApp({ name: options.name, projectName, apps, namespace });
  if (options.namespace && options.purpose !== 'inspect')
    await checkNamespaceFlag(bundle, options.namespace, home);
  return { app, clusters, project, bundle, environment: environmentOf(project, options) };
}

/**
 * Opens an app for the commands that work from the ledger. It renders the sources only if the name or namespace is
 * not given.
 */
export async function openApp(options: SourceOptions): Promise<OpenedApp> {
  const isNamedOnly = options.name !== undefined && !options.files;
  const hasProject = !isNamedOnly || options.environment !== undefined || findProjectFile('.', options.cwd);
  const project = hasProject ? await projectOf(options) : NO_PROJECT;
  if (!isNamedOnly) requireOneEnvironment(project);
  const name = options.name ?? project.name;
  const namespace = options.namespace ?? project.namespace;
  if (!isNamedOnly && !(name && namespace))
    return openSources({ ...options, stage: 'application', purpose: 'inspect' });
  const clusters = await Clusters.open({ ...options.cluster, ...project.cluster });
  const app = resolveApp({ name, apps: [], namespace: namespace ?? clusters.home.namespace });
  return { app, clusters, project, environment: environmentOf(project, options) };
}

function environmentOf(project: Project, options: SourceOptions): string | undefined {
  return project.environment?.name ?? options.environment;
}

/** Whether Keelson has shipped the app that a chart belongs to, or Helm has installed the chart's release. */
async function isInstalled({ name, namespace }: App, project: Project, clusters: Clusters): Promise<boolean> {
  const app = { name: project.name ?? name, namespace: project.namespace ?? namespace };
  const { revisions } = await Ledger.open(readingSession({ app, clusters, project }));
  if (revisions.some(({ snapshot }) => snapshot)) return true;
  return (await readRecords(clusters.home, { cluster: HOME_CLUSTER, name, namespace })).length > 0;
}

async function projectOf(options: SourceOptions): Promise<Project> {
  try {
    return await resolveProject(options);
  } catch (error) {
    if (!(error instanceof UserError && error.code === 'source/none')) throw error;
    throw new UserError('No app was named, and this folder has no source that names one.', {
      code: 'app/unnamed',
      next: 'Add --name NAME and -n NAMESPACE, or name its source with -f.',
    });
  }
}

/** A session that only reads has no progress to report, and nothing to put in order when it is stopped. */
export function readingSession({ app, clusters, environment }: OpenedApp): Session {
  return { app, clusters, environment, signal: new AbortController().signal, report: () => {} };
}
