import { readCheckSettings } from '../checks/settings.js';
import type { CheckSettings } from '../checks/types.js';
import type { ClusterReader } from '../cluster/types.js';
import { parseExternal } from '../graph/address.js';
import { Graph } from '../graph/store/graph.js';
import { layOver } from '../graph/store/overlay.js';
import type { ReferenceTable } from '../graph/table/table.js';
import type { Address, GraphNode } from '../graph/types.js';
import { groupBy } from '../objects/collections.js';
import { type Problem, UserError } from '../objects/errors.js';
import type { SourcedObject } from '../objects/object.js';
import { Scopes } from '../objects/scope.js';
import type { PackEdges } from '../packs/pack-edges.js';
import { addPackEdges, loadRules } from '../packs/rules.js';
import type { Pack, Trust } from '../packs/types.js';
import { findEnvironments } from '../sources/environments.js';
import { onlyEnvironment, render, renderEnvironment } from '../sources/render.js';
import type { Bundle, Environment, SourceOptions } from '../sources/types.js';
import { connectAll, type LiveOptions, type OpenCluster, readClusters } from './clusters.js';

export interface OpenOptions {
  sources: SourceOptions;
  /** Rules files, folders of them, and Rego packs. */
  rules?: readonly string[];
  trust?: Trust;
  /** Objects that something else creates, as users type them. */
  external?: readonly string[];
  /** Sources whose objects satisfy references, but are not checked. */
  contextOnly?: readonly string[];
  /** Read clusters too, and lay the sources over each. */
  live?: LiveOptions;
}

/** All that comes from the user's files. */
export interface Inputs {
  /** Absent when only a cluster is looked at. */
  sources?: Bundle;
  /** The objects of the sources that are context only. */
  context: SourcedObject[];
  settings: CheckSettings;
  table: ReferenceTable;
  packs: Pack[];
  external: Address[];
  /** Absolute paths of the files and folders whose change would change the graph. */
  paths: string[];
}

export interface OpenGraph {
  graph: Graph;
  inputs: Inputs;
  clusters: OpenCluster[];
  /** Absent unless a pack is used. */
  packEdges?: PackEdges;
  warnings: Problem[];
}

/** An environment whose graph has not been built yet. */
export interface UnopenedEnvironment {
  /** Absent when only a cluster is looked at. */
  name?: string;
  open(): Promise<OpenGraph>;
}

/** Loads the sources of one environment, the rules and the clusters into one graph. */
export async function openGraph(options: OpenOptions): Promise<OpenGraph> {
  return openEnvironment(await findOne(options), options);
}

/** For commands that take every environment. One that fails to open does not stand in the way of the others. */
export async function openEnvironments(options: OpenOptions): Promise<UnopenedEnvironment[]> {
  const environments = await findAll(options);
  // A cluster holds one environment, so laying each of them over it would report nonsense.
  const hasOwnCluster = ({ context }: Environment): boolean =>
    context.project.environment !== undefined &&
    context.cluster?.context !== options.sources.cluster?.context;
  if (options.live && environments.length > 1 && !environments.every(hasOwnCluster))
    onlyEnvironment(environments);
  if (environments.length === 0) return [{ open: () => openEnvironment(undefined, options) }];
  return environments.map((each) => ({ name: each.name, open: () => openEnvironment(each, options) }));
}

/** Reads the user's files again. */
export async function loadInputs(
  options: OpenOptions,
  cluster: ClusterReader | undefined,
  earlier: Inputs,
): Promise<Inputs> {
  const earlierSources = groupBy(earlier.sources?.environment.sources ?? [], ({ name }) => name);
  const environment = await findOne({ ...options, sources: { ...options.sources, earlierSources } });
  return inputsOf(environment, options, cluster, earlier);
}

async function findOne(options: OpenOptions): Promise<Environment | undefined> {
  const environments = await findAll(options);
  return environments.length === 0 ? undefined : onlyEnvironment(environments);
}

/** Gives none when only a cluster is looked at. */
async function findAll({ sources, live }: OpenOptions): Promise<Environment[]> {
  try {
    return await findEnvironments({ ...sources, isSourceOptional: live !== undefined });
  } catch (error) {
    if (live && error instanceof UserError && error.code === 'source/none') return [];
    throw error;
  }
}

export async function openEnvironment(
  environment: Environment | undefined,
  options: OpenOptions,
): Promise<OpenGraph> {
  const context = environment?.context.cluster?.context;
  const contexts =
    options.live?.contexts?.length || context === undefined ? options.live?.contexts : [context];
  const readers = options.live ? await connectAll({ ...options.live, contexts }) : [];
  const inputs = await inputsOf(environment, options, readers[0]);
  const clusters = await readClusters(readers, namespacesToRead(options, inputs), options.live);
  const graph = buildGraph(inputs, clusters);
  const packEdges = await addPackEdges(graph, inputs.packs);
  const parts = [inputs.sources, ...inputs.packs, packEdges, ...clusters.map(({ live }) => live)];
  const warnings = parts.flatMap((part) => part?.warnings ?? []);
  return { graph, inputs, clusters, packEdges, warnings };
}

async function inputsOf(
  environment: Environment | undefined,
  options: OpenOptions,
  cluster?: ClusterReader,
  earlier?: Inputs,
): Promise<Inputs> {
  const { cwd } = options.sources;
  const onCluster = cluster && { target: cluster, fallbackNamespace: cluster.namespace };
  const sources =
    environment &&
    (await renderEnvironment({ ...environment, context: { ...environment.context, ...onCluster } }));
  const rules = [...(sources?.project.rules ?? []), ...(options.rules ?? [])];
  const { table, packs, paths } = await loadRules(rules, {
    cwd,
    trust: options.trust,
    loaded: earlier?.packs,
  });
  const external = parseExternal([...(sources?.project.external ?? []), ...(options.external ?? [])], table);
  const settings = readCheckSettings(sources?.project.checks);
  const contextPaths = [...(settings.context ?? []), ...(options.contextOnly ?? [])];
  const { offline, kubernetesVersion } = options.sources;
  const context = await Promise.all(
    contextPaths.map((path) =>
      render({ files: [path], cwd, offline, kubernetesVersion, fallbackNamespace: sources?.namespace }),
    ),
  );
  return {
    sources,
    context: context.flatMap(({ objects }) => objects),
    settings,
    table,
    packs,
    external,
    paths: [...[sources, ...context].flatMap((bundle) => bundle?.inputs ?? []), ...paths],
  };
}

/** The sources come last, so that they replace an object of the context that has the same id. */
export function objectsOf({ context, sources }: Inputs): SourcedObject[] {
  return [...context, ...(sources?.objects ?? [])];
}

/** The objects of the clusters, with those of the sources laid over each. */
export function buildGraph(inputs: Inputs, clusters: readonly OpenCluster[]): Graph {
  const { sources, table, external } = inputs;
  const objects = objectsOf(inputs);
  const scopes = new Scopes(objects.map(({ object }) => object));
  for (const { live } of clusters) live.snapshot.discovery.scopes(scopes);
  const graph = new Graph({ table, scopes, external, namespace: sources?.namespace });
  graph.unseen = sources?.unseen ?? [];
  for (const { name, live } of clusters) {
    graph.setCoverage(live.coverage, name);
    for (const sourced of live.objects) graph.upsert(sourced, { cluster: name, live: true });
  }
  layOverEach(graph, objects, clusters);
  return graph;
}

/** Adds the objects once for each cluster, or once if there is none, and returns their nodes. */
export function layOverEach(
  graph: Graph,
  objects: readonly SourcedObject[],
  clusters: readonly OpenCluster[],
): GraphNode[] {
  if (clusters.length === 0) return layOver(graph, objects);
  return clusters.flatMap(({ name }) => layOver(graph, objects, name));
}

/** With a namespace asked for: that one, and any other that the sources put objects in. */
function namespacesToRead(
  { sources: { namespace } }: OpenOptions,
  { sources }: Inputs,
): string[] | undefined {
  if (namespace === undefined) return undefined;
  const written = sources?.objects.map(({ object }) => object.metadata.namespace || namespace) ?? [];
  return [...new Set([namespace, ...written])];
}
