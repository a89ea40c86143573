import { realpathSync } from 'node:fs';
import { dirname } from 'node:path';
import { openDevfile } from '../devfile/flatten/documents.js';
import { type FlattenOptions, flatten } from '../devfile/flatten/flatten.js';
import type { Devfile } from '../devfile/model/devfile.js';
import { at } from '../devfile/places.js';
import { baseName } from '../devfile/render/names.js';
import type { PodPlan } from '../devfile/render/plan.js';
import { type RenderOptions, render } from '../devfile/render/render.js';
import { quote, Report } from '../devfile/report.js';
import { type App, resolveApp } from '../ledger/app.js';
import { isMap, listAt, stringAt, valueAt } from '../objects/data.js';
import { type Problem, throwIfErrors, UserError } from '../objects/errors.js';
import type { ImageBuild } from '../objects/image-build.js';
import type { KubeObject, SourcedObject } from '../objects/object.js';
import { imageBuildsOf } from '../sources/devfile/images.js';
import { DevCommands } from './runner/dev-commands.js';

export interface WorkspaceOptions extends FlattenOptions, Pick<RenderOptions, 'domain' | 'podSecurity'> {
  cwd: string;
  /** A devfile, or its folder. */
  file: string;
  /** The name of the app that is being developed. Default: the devfile's. */
  name?: string;
  namespace: string;
  debug?: boolean;
}

/** A devfile, made ready for development. */
export interface Workspace {
  /** The app that the loop ships. */
  app: App;
  /** The app that `up` ships from the same devfile. */
  deployedApp: App;
  /** The folder that is copied. */
  root: string;
  devfile: Devfile;
  commands: DevCommands;
  debug: boolean;
  pods: PodPlan[];
  objects: SourcedObject[];
  builds: ImageBuild[];
  warnings: Problem[];
  /** Absolute paths of the devfile and of the files that it refers to. */
  inputs: string[];
}

/** As process 1, a shell also collects the children that a stopped command leaves. */
const IDLE_COMMAND = ['sh', '-c', 'trap "exit 0" TERM; while :; do sleep 3600 & wait; done'];
/** An idle process 1 often ignores SIGTERM, and would hold up each new Pod for 30 seconds. */
const GRACE_PERIOD_SECONDS = 5;
const PROBES = ['startupProbe', 'readinessProbe', 'livenessProbe'];

export async function openWorkspace(options: WorkspaceOptions): Promise<Workspace> {
  const { cwd, namespace, debug = false } = options;
  const document = await openDevfile(options.file, { cwd });
  const { location } = document;
  if (location.kind !== 'file') {
    throw new UserError(
      'The folder of the devfile is what gets copied, so the devfile must be a local file.',
      {
        code: 'dev/no-folder',
        next: 'Save it beside your sources.',
      },
    );
  }
  const { devfile, warnings, inputs } = await flatten(document, options);
  const apps = devfile.metadata?.name ? [{ name: baseName(devfile) }] : [];
  const deployedApp = resolveApp({ name: options.name, apps, namespace });
  // No name that a source gives has a dot, so this is never the ledger of a deployed app such as "shop-dev".
  const app = resolveApp({ name: `${deployedApp.name}.dev`, apps: [], namespace });
  devfile.metadata = { ...devfile.metadata, name: app.name };

  const commands = new DevCommands(devfile, debug);
  adaptComponents(devfile, commands);
  const { domain, podSecurity } = options;
  const rendered = render(devfile, { domain, podSecurity, buildsImages: true });
  const { objects, plan } = rendered;
  const problems = checkCommands(devfile, commands, plan.pods);
  throwIfErrors(problems);
  for (const { object } of objects) {
    const isPod = object.kind === 'Deployment' && plan.pods.some(({ name }) => name === object.metadata.name);
    if (isPod) adaptPod(object, commands);
  }
  const root = realpathSync(dirname(location.path));
  return {
    app,
    deployedApp,
    root,
    devfile,
    commands,
    debug,
    pods: plan.pods,
    objects,
    builds: imageBuildsOf(plan.images, root),
    warnings: [...warnings, ...rendered.warnings, ...problems],
    inputs: [location.path, ...inputs],
  };
}

/** Keeps the working containers running, and has what the build and run commands apply shipped with them. */
function adaptComponents({ components = [] }: Devfile, commands: DevCommands): void {
  const applied = commands.appliedBy([...commands.build, ...commands.run]);
  for (const { name, container, image, kubernetes, openshift } of components) {
    const needsCommand = container && !container.command && !container.args;
    if (needsCommand && commands.workingComponents.has(name)) container.command = [...IDLE_COMMAND];
    if (!applied.has(name)) continue;
    const manifests = kubernetes ?? openshift;
    if (manifests) manifests.deployByDefault = true;
    if (image) image.autoBuild = true;
  }
}

function adaptPod(deployment: KubeObject, { workingComponents }: DevCommands): void {
  const spec = valueAt(deployment, ['spec', 'template', 'spec']);
  if (!isMap(spec)) return;
  spec.terminationGracePeriodSeconds ??= GRACE_PERIOD_SECONDS;
  for (const container of listAt(spec, ['containers']).filter(isMap)) {
    // The app starts only once the Pod is ready, and it is down during each restart.
    if (workingComponents.has(stringAt(container, ['name']) ?? ''))
      for (const probe of PROBES) delete container[probe];
  }
}

function checkCommands(devfile: Devfile, commands: DevCommands, pods: readonly PodPlan[]): Problem[] {
  const report = new Report();
  if (pods.length === 0) {
    const next = 'Add a container component.';
    report.error('not-rendered', {
      message: 'The devfile has no container to develop in.',
      at: at(devfile, 'components'),
      next,
    });
  }
  report.addAll(commands.withoutContainer(commands.inLoop, pods));
  for (const id of devfile.events?.postStop ?? []) {
    report.warn('not-rendered', {
      message: `The postStop command ${quote(id)} is not run.`,
      at: at(devfile.events ?? devfile, 'postStop'),
      next: 'Use a preStop command, which runs while the containers are still there.',
    });
  }
  return report.problems;
}
