import { dirname, resolve } from 'node:path';
import { OamApp } from '../../oam/app.js';
import { readAppfile } from '../../oam/application/appfile.js';
import { checkApplication } from '../../oam/application/check.js';
import { configsLeftBehind } from '../../oam/application/local-config.js';
import { readApplication } from '../../oam/application/read.js';
import { beyondV1alpha2 } from '../../oam/application/v1alpha2.js';
import { Catalog } from '../../oam/definitions/catalog.js';
import type { DefinitionEntry } from '../../oam/definitions/definition.js';
import { readDefinitionFiles } from '../../oam/definitions/files.js';
import { entriesOfObjects } from '../../oam/definitions/object.js';
import { toConfiguration } from '../../oam/render/configuration.js';
import { uniqueBy } from '../../objects/collections.js';
import { append, stringAt } from '../../objects/data.js';
import { collectProblems, type Problem, throwIfErrors } from '../../objects/errors.js';
import { objectsIn } from '../../objects/manifests.js';
import type { KubeObject, SourcedObject } from '../../objects/object.js';
import { DEFAULT_NAMESPACE } from '../../objects/scope.js';
import type { Unseen } from '../../objects/unseen.js';
import type { YamlDocument } from '../../objects/yaml/read.js';
import { ANY_CLUSTERS, readClusters } from '../../workflow/clusters.js';
import { compileWorkflow, type Workflow } from '../../workflow/compile.js';
import { keyOfResource, objectsOfResources } from '../../workflow/expected.js';
import { merge } from '../merge.js';
import type { RenderContext, Rendered, Source, SourceOptions } from '../types.js';
import { installedDefinitions, versionOf } from './installed.js';
import { loadComponents, loadObjects } from './load.js';
import { Loader } from './loader.js';

export interface OamDocument {
  file: Source;
  document: YamlDocument;
  kind: 'appfile' | 'application' | 'oam-support';
}

export async function renderOam(
  documents: readonly OamDocument[],
  options: RenderContext,
): Promise<Rendered> {
  const { cwd, definitions = [], target } = options;
  const problems: Problem[] = [];
  const companions = documents.filter(({ kind }) => kind === 'oam-support').map(({ document }) => document);
  const definitionFiles = await readDefinitionFiles(definitions, cwd, problems);
  const companionObjects = objectsIn(companions);
  const ownDefinitions = [...definitionFiles, ...entriesOfObjects(companionObjects, 'user')];
  throwIfErrors(problems);

  const catalogs = new Map<string, Catalog>();
  const apps: Rendered[] = [];
  for (const source of documents.filter(({ kind }) => kind !== 'oam-support')) {
    await collectProblems(problems, async () => {
      const namespace = namespaceOf(source, options);
      const installed = async (): Promise<DefinitionEntry[]> =>
        target ? installedDefinitions(target, namespace, problems) : [];
      const catalog = catalogs.get(namespace) ?? new Catalog([...(await installed()), ...ownDefinitions]);
      catalogs.set(namespace, catalog);
      const app = await readApp(source, catalog, { ...options, companions }, problems);
      const notLoaded = options.stage === 'application' ? [] : await loadComponents(app, options, problems);
      const rendered: Rendered = options.stage
        ? { objects: objectsAtStage(app, source, options, problems) }
        : await renderNative(app, options, problems);
      apps.push({
        ...rendered,
        unseen: uniqueBy([...notLoaded, ...(rendered.unseen ?? [])], ({ at }) => at.component ?? at),
        oamApps: [app],
        builds: [...app.builds],
        apps: [{ name: app.application.name, namespace: app.application.namespace }],
      });
    });
  }
  throwIfErrors(problems);
  // Whoever renders the Application later needs what came with it.
  const handedOn = options.stage === 'application' ? companionObjects : [];
  const inputs = definitions.map((path) => resolve(cwd, path));
  return merge([{ objects: handedOn, warnings: problems, inputs }, ...apps]);
}

/** The objects of the components, and the workflow that applies them. */
async function renderNative(
  app: OamApp,
  { target, project, purpose = 'inspect' }: RenderContext,
  problems: Problem[],
): Promise<Rendered> {
  const { components, objects, warnings } = app.render();
  append(problems, warnings);
  const home = target && { kubeconfig: project.cluster.kubeconfig, context: target.context };
  const workflow = compileWorkflow(app, home ? await readClusters(home) : ANY_CLUSTERS, problems);
  const keyOf = (source: SourcedObject): string => keyOfResource({ source });
  // What a step makes or changes itself is the last form of that object.
  const ofComponents = new Set<SourcedObject>(components.flatMap((component) => component.objects));
  const ofSteps = objectsOfResources(workflow.resources.filter(({ source }) => !ofComponents.has(source)));
  const replaced = new Set(ofSteps.map(keyOf));
  return {
    objects: [...objects.filter((source) => !replaced.has(keyOf(source))), ...ofSteps],
    resources: [...workflow.resources, ...workflow.policyResources],
    workflows: [workflow],
    // `up` applies these itself, so only a check has to know that it did not see them.
    unseen: purpose === 'inspect' ? lateParts(workflow) : [],
  };
}

/** What the workflow will apply, but cannot be rendered before its run. */
function lateParts({ steps, context }: Workflow): Unseen[] {
  const { components } = context.oamApp.application;
  return [...steps.values()].flatMap(({ written, action: { lateResources = [] } }) =>
    lateResources.map(({ component, names }) => {
      const owner = components.find(({ name }) => name === component);
      const what = owner ? `component "${owner.name}"` : `step "${written.name}"`;
      return {
        message: `Some objects of ${what} are known only during \`up\`.`,
        at: (owner ?? written).locate(),
        names: names?.map((kindAndName) => kindAndName.slice(kindAndName.indexOf('/') + 1)),
      };
    }),
  );
}

function namespaceOf({ document, kind }: OamDocument, options: SourceOptions): string {
  const written = kind === 'application' ? stringAt(document.value, ['metadata', 'namespace']) : undefined;
  return written || (options.namespace ?? options.fallbackNamespace ?? DEFAULT_NAMESPACE);
}

async function readApp(
  source: OamDocument,
  catalog: Catalog,
  options: RenderContext & { companions: YamlDocument[] },
  warnings: Problem[],
): Promise<OamApp> {
  const { file, document, kind } = source;
  const namespace = namespaceOf(source, options);
  const folder = file.path ? dirname(file.path) : options.cwd;
  const isTrait = (name: string): boolean => catalog.find('trait', name) !== undefined;
  const problems: Problem[] = [];
  const { application, builds } =
    kind === 'appfile'
      ? readAppfile(document, { namespace, folder, isTrait }, problems)
      : { application: readApplication(document, options, problems), builds: [] };
  append(problems, checkApplication(application));
  const loader = new Loader(() => app, folder, options);
  const app: OamApp = new OamApp(application, builds, {
    definitions: catalog,
    loadObjects: (request) => loadObjects(request, loader),
    clusterVersion: options.target && (await versionOf(options.target)),
  });
  if (problems.some(({ severity }) => severity === 'error')) {
    // The application stage is for a controller, which may know types that are unknown here.
    const isRendered = options.stage !== 'application';
    const further = isRendered ? app.furtherProblems(problems) : [];
    throwIfErrors([...problems, ...further]);
  }
  append(warnings, problems);
  return app;
}

function objectsAtStage(
  app: OamApp,
  { document, kind }: OamDocument,
  { stage, oamVersion }: SourceOptions,
  warnings: Problem[],
): SourcedObject[] {
  const { application } = app;
  if (stage === 'configuration' || (stage === 'application' && oamVersion === 'v1alpha2')) {
    const lost = beyondV1alpha2(application);
    throwIfErrors(lost);
    append(warnings, lost);
  }
  if (stage === 'application') {
    append(warnings, configsLeftBehind(application));
    // An Application stays as its author wrote it, unless another version is asked for.
    const written = document.value as KubeObject;
    const isUnchanged = kind === 'application' && (!oamVersion || written.apiVersion.endsWith(oamVersion));
    const metadata = { ...written.metadata, namespace: application.namespace };
    const manifests = isUnchanged ? [{ ...written, metadata }] : app.manifests(oamVersion);
    return manifests.map((object) => ({ object, origin: document.origin }));
  }
  const rendered = app.render();
  append(warnings, rendered.warnings);
  return toConfiguration(application, rendered.components);
}
