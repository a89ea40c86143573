import { collectProblems, type Problem, throwIfErrors } from '../objects/errors.js';
import { objectsIn } from '../objects/manifests.js';
import type { SourcedObject } from '../objects/object.js';
import { DEFAULT_NAMESPACE } from '../objects/scope.js';
import type { YamlDocument } from '../objects/yaml/read.js';
import { type Gathered, gather } from './gather.js';
import type { OamContribution, OamDocument } from './oam.js';
import type { Project } from './project.js';
import { recognise } from './recognise.js';
import { resolveTargets } from './targets.js';
import type { Contribution, NamedApp, SourceFile, SourceOptions } from './types.js';

export interface LoadedSources {
  objects: SourcedObject[];
  /** The apps that named themselves. The project's name, if it has one, stands for them all. */
  apps: NamedApp[];
  /** Where namespaced objects that name no namespace belong. */
  namespace: string;
  /** Present when a source is an Appfile or an Application. Its objects are among `objects` too. */
  oam?: OamContribution;
  project: Project;
  warnings: Problem[];
  /** Absolute paths of the files and folders whose change would change the result. */
  inputs: string[];
}

/** Turns any mix of sources into one list of objects. Throws the problems of all of them at once. */
export async function loadSources(given: SourceOptions): Promise<LoadedSources> {
  return renderSources(await findSources(given));
}

/** Sources that have been read, but not yet rendered or run. */
interface FoundSources extends Gathered {
  project: Project;
  /** With the project's settings applied. */
  options: SourceOptions;
}

export async function findSources(given: SourceOptions): Promise<FoundSources> {
  const { project, targets, projectFiles } = await resolveTargets(given);
  const options: SourceOptions = {
    ...given,
    namespace: given.namespace ?? project.namespace,
    definitions: [...project.definitions, ...(given.definitions ?? [])],
  };
  const gathered = await gather(targets, options);
  return { ...gathered, inputs: [...projectFiles, ...gathered.inputs], project, options };
}

export async function renderSources({ project, options, ...gathered }: FoundSources): Promise<LoadedSources> {
  const { contributions, oam } = await render(gathered, options);
  const apps = contributions.flatMap((part) => part.apps ?? []);
  const appNamespace = apps.length === 1 ? apps[0]?.namespace : undefined;
  return {
    objects: contributions.flatMap((part) => part.objects),
    apps,
    namespace: options.namespace ?? appNamespace ?? options.fallbackNamespace ?? DEFAULT_NAMESPACE,
    oam,
    project,
    warnings: [gathered, ...contributions].flatMap((part) => part.warnings ?? []),
    inputs: [gathered, ...contributions].flatMap((part) => part.inputs ?? []),
  };
}

/** Each renderer is imported only when a source needs it. */
async function render(
  gathered: Gathered,
  options: SourceOptions,
): Promise<{ contributions: Contribution[]; oam?: OamContribution }> {
  const { manifests, devfiles, oamDocuments } = sortByKind(gathered.files);
  const problems: Problem[] = [];
  const contributions: Contribution[] = [];
  async function add<T extends Contribution>(work: () => Promise<T>): Promise<T | undefined> {
    const contribution = await collectProblems(problems, work);
    if (contribution) contributions.push(contribution);
    return contribution;
  }

  await add(async () => ({ objects: objectsIn(manifests) }));
  for (const entry of gathered.constructApps) {
    await add(async () => (await import('./constructs.js')).loadConstructApp(entry, options));
  }
  for (const file of devfiles) {
    await add(async () => (await import('./devfile.js')).loadDevfile(file, options));
  }
  let oam: OamContribution | undefined;
  if (oamDocuments.length > 0)
    oam = await add(async () => (await import('./oam.js')).loadOam(oamDocuments, options));
  throwIfErrors(problems);
  return { contributions, oam };
}

function sortByKind(files: readonly SourceFile[]): {
  manifests: YamlDocument[];
  devfiles: Set<SourceFile>;
  oamDocuments: OamDocument[];
} {
  const all = files.flatMap((file) => {
    return file.documents.map((document) => ({ file, document, kind: recognise(document.value, file.name) }));
  });
  // Definitions with no app beside them are plain objects, on their way into a cluster.
  const hasOamApp = all.some(({ kind }) => kind === 'appfile' || kind === 'application');
  const devfiles = new Set(all.filter(({ kind }) => kind === 'devfile').map(({ file }) => file));
  const manifests: YamlDocument[] = [];
  const oamDocuments: OamDocument[] = [];
  for (const { file, document, kind } of all) {
    if (devfiles.has(file)) continue;
    const isOam = kind === 'appfile' || kind === 'application' || (kind === 'oam-support' && hasOamApp);
    if (isOam) oamDocuments.push({ file, document, kind });
    else manifests.push(document);
  }
  return { manifests, devfiles, oamDocuments };
}
