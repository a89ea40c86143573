import { basename, dirname, sep } from 'node:path';
import { groupBy } from '../../objects/collections.js';
import { UserError } from '../../objects/errors.js';
import type { SourcedObject } from '../../objects/object.js';
import type { Found } from '../find.js';
import { manifests } from '../kinds/manifests.js';
import { findKustomization } from '../kustomize/references.js';
import { ancestors, commonFolder, isInside } from '../paths.js';
import { renderSources } from '../render-sources.js';
import type { RenderContext, Root, Source } from '../types.js';
import { BOOTSTRAP_NAME } from './flux/sources.js';
import { type Followed, follow } from './follow.js';

/** Sources with Flux or Argo CD objects, and what following those has shown. */
interface Probe extends Root {
  followed: Followed;
  /** Whether a file or folder is one that they lead to, or lies in one. */
  covers(path: string): boolean;
  /** The deepest folder that holds all that its Flux Kustomizations lead to. */
  appsFolder?: string;
}

export interface GitOpsRoots {
  /** What was found, without the Flux clusters and all that Flux or Argo CD would render. */
  rest: Found;
  clusters: Root[];
  /** The objects that each remaining source leads to. */
  leadsTo: Map<Source, readonly SourcedObject[]>;
}

/** Follows the objects of some sources, only to learn where they lead. Faults are left to the real render. */
export async function probe(sources: readonly Source[], context: RenderContext): Promise<Followed> {
  const inspecting = { ...context, purpose: 'inspect', target: undefined, findRandomFields: false } as const;
  try {
    return await follow((await renderSources(sources, inspecting)).objects, inspecting, { isProbe: true });
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { objects: [], folders: [], destinations: [] };
  }
}

/**
 * Takes what Flux or Argo CD would render out of a scan, since it is judged as a part of whatever leads
 * to it. Paths may be patched or generated, so only a render can tell. `leading` have such objects.
 */
export async function findGitOpsRoots(
  found: Found,
  leading: readonly Source[],
  context: RenderContext,
): Promise<GitOpsRoots> {
  const scanned = found.target.path ?? '';
  const all = await probeInOrder(found, leading, context);
  const probes = all.filter((each) => !isSwitchedOff(each, all, scanned));
  const owners = new Map(probes.flatMap((each) => each.sources.map((source) => [source, each])));
  const isFree = (source: Source): boolean =>
    owners.has(source) ||
    !probes.some((each) => each.covers(source.path ?? '') || isAmongApps(source.path ?? '', each, scanned));
  const isUsed = usedBy(probes);

  const taken = new Set<Source>();
  const clusters: Root[] = [];
  for (const each of probes.filter(isFluxCluster).sort((a, b) => depthOf(a) - depthOf(b))) {
    if (each.sources.every((source) => taken.has(source))) continue;
    const cluster = fluxCluster(each, found, isFree);
    for (const source of cluster.sources) taken.add(source);
    clusters.push(cluster);
  }

  const remains = (source: Source): boolean => isFree(source) && !taken.has(source);
  const unused = [...found.roots, ...found.loose].filter((source) => !isFree(source) && !taken.has(source));
  const passedOver = [
    ...found.passedOver,
    ...unused.map(({ name, path = '' }) => ({ name, path, reason: 'unused' }) as const),
  ];
  return {
    rest: {
      ...found,
      roots: found.roots.filter(remains),
      loose: found.loose.filter(remains),
      passedOver: passedOver.filter(({ path }) => !isUsed(path)),
    },
    clusters,
    leadsTo: new Map(Array.from(owners, ([source, { followed }]) => [source, followed.objects])),
  };
}

/** Those that are likely to lead to the others go first, so that the others need no probe. */
async function probeInOrder(
  found: Found,
  leading: readonly Source[],
  context: RenderContext,
): Promise<Probe[]> {
  const files = groupBy(
    found.loose.filter((source) => leading.includes(source)),
    ({ path = '' }) => dirname(path),
  );
  const inFiles = Array.from(files, ([folder, sources]): Root => ({ folder, sources }));
  const inFolders = found.roots
    .filter((source) => leading.includes(source))
    .map((source): Root => ({ folder: source.path ?? '', sources: [source] }));
  const rank = (root: Root): number =>
    basename(root.folder) === BOOTSTRAP_NAME ? -1 : depthOf(root) + (inFiles.includes(root) ? 0 : 100);
  const beside = groupBy(
    found.loose.filter(({ kind }) => kind === manifests),
    ({ path = '' }) => dirname(path),
  );

  let probes: Probe[] = [];
  const without = (root: Root, others: readonly Probe[]): Source[] =>
    root.sources.filter(({ path = '' }) => !others.some((other) => other.covers(path)));
  for (const root of [...inFiles, ...inFolders].sort((a, b) => rank(a) - rank(b))) {
    const sources = without(root, probes);
    if (sources.length === 0) continue;
    // The files beside an object may hold its source or its variables.
    const followed = await probe([...new Set([...sources, ...(beside.get(root.folder) ?? [])])], context);
    const added: Probe = {
      ...root,
      sources,
      followed,
      covers: coverageOf(followed, found.target.path ?? ''),
    };
    if (isFluxCluster(added)) added.appsFolder = commonFolder(followed.folders.map(({ folder }) => folder));
    probes = probes
      .map((each) => ({ ...each, sources: without(each, [added]) }))
      .filter((each) => each.sources.length > 0);
    probes.push(added);
  }
  return probes;
}

/** A path such as `./` leads to the whole scanned folder, and then covers only what was really read. */
function coverageOf({ inputs, folders }: Followed, scanned: string): (path: string) => boolean {
  const read = new Set(inputs);
  const entered = new Set(folders.map(({ folder }) => folder).filter((folder) => !isInside(folder, scanned)));
  return (path) => read.has(path) || [...ancestors(path)].some((folder) => entered.has(folder));
}

/** Whether a path lies in the tree in which a Flux cluster keeps its apps. There, what Flux does not reach is not deployed. */
function isAmongApps(path: string, { appsFolder }: Probe, scanned: string): boolean {
  return appsFolder !== undefined && !isInside(appsFolder, scanned) && isInside(appsFolder, path);
}

/** An app that a cluster no longer lists still has its Kustomization, which leads nowhere but into the app's own folder. */
function isSwitchedOff(app: Probe, all: readonly Probe[], scanned: string): boolean {
  const staysWithin = app.followed.folders.every(
    ({ folder }) => folder !== app.folder && isInside(app.folder, folder),
  );
  return staysWithin && all.some((other) => other !== app && isAmongApps(app.folder, other, scanned));
}

function usedBy(probes: readonly Probe[]): (path: string) => boolean {
  const used = new Set(
    probes.flatMap(({ followed }) => [
      ...(followed.inputs ?? []),
      ...followed.folders.map(({ folder }) => folder),
    ]),
  );
  return (path) => used.has(path);
}

function isFluxCluster({ followed }: Probe): boolean {
  return followed.folders.some(({ by }) => by.object.kind === 'Kustomization');
}

/** A cluster is the folder that its bootstrap Kustomization leads back to, or else the folder of its Kustomizations. */
function fluxCluster(each: Probe, found: Found, isFree: (source: Source) => boolean): Root {
  const around = each.followed.folders
    .map(({ folder }) => folder)
    .filter((folder) => isInside(folder, each.folder));
  const scanned = found.target.path ?? '';
  const folder =
    around.find((candidate) => isInside(scanned, candidate) && !findKustomization(candidate)) ?? each.folder;
  const read = new Set(each.followed.inputs);
  const belongs = (source: Source): boolean => {
    const { path = '' } = source;
    if (!isInside(folder, path)) return false;
    if (around.includes(folder)) return read.has(path);
    return isFree(source) && (source.text !== undefined || basename(path) === BOOTSTRAP_NAME);
  };
  return {
    folder,
    sources: [...new Set([...each.sources, ...[...found.loose, ...found.roots].filter(belongs)])],
    kind: 'flux',
  };
}

function depthOf({ folder }: Root): number {
  return folder.split(sep).length;
}
