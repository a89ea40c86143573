import { parseExternal } from '../graph/address.js';
import { Graph } from '../graph/store/graph.js';
import { layOver } from '../graph/store/overlay.js';
import type { ReferenceTable } from '../graph/table/table.js';
import type { Address, GraphNode } from '../graph/types.js';
import { type Problem, UserError } from '../objects/errors.js';
import type { SourcedObject } from '../objects/object.js';
import { Scopes } from '../objects/scope.js';
import type { PackEdges } from '../packs/pack-edges.js';
import { addPackEdges, loadRules } from '../packs/rules.js';
import type { Pack, Trust } from '../packs/types.js';
import { type LoadedSources, loadSources } from '../sources/load.js';
import type { SourceOptions } from '../sources/types.js';
import { connectAll, type LiveOptions, type OpenCluster, readClusters } from './clusters.js';

export interface OpenOptions {
  sources: SourceOptions;
  /** Rules files, folders of them, and Rego packs. */
  rules?: readonly string[];
  trust?: Trust;
  /** Objects that something else creates, as users type them. */
  external?: readonly string[];
  /** Read clusters too, and lay the sources over each. */
  live?: LiveOptions;
}

/** All that comes from the user's files. */
export interface Inputs {
  /** Absent when only a cluster is looked at. */
  sources?: LoadedSources;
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

const NO_OBJECTS: Problem = {
  severity: 'warning',
  code: 'graph/empty',
  message: 'The sources hold no object.',
  next: 'If another program feeds them in, check that it succeeded.',
};

/** Loads sources, rules and clusters into one graph. */
export async function openGraph(options: OpenOptions): Promise<OpenGraph> {
  const readers = options.live ? await connectAll(options.live) : [];
  const inputs = await loadInputs(options, readers[0]?.namespace);
  const clusters = await readClusters(readers, namespacesToRead(options, inputs), options.live);
  const graph = buildGraph(inputs, clusters);
  const packEdges = await addPackEdges(graph, inputs.packs);
  const parts = [inputs.sources, ...inputs.packs, packEdges, ...clusters.map(({ live }) => live)];
  const warnings = parts.flatMap((part) => part?.warnings ?? []);
  if (inputs.sources?.objects.length === 0) warnings.push(NO_OBJECTS);
  return { graph, inputs, clusters, packEdges, warnings };
}

export async function loadInputs(
  options: OpenOptions,
  fallbackNamespace?: string,
  earlier?: Inputs,
): Promise<Inputs> {
  const { cwd } = options.sources;
  const sources = await loadSources({ fallbackNamespace, ...options.sources }).catch((error: unknown) => {
    if (options.live && error instanceof UserError && error.code === 'source/none') return undefined;
    throw error;
  });
  const rules = [...(sources?.project.rules ?? []), ...(options.rules ?? [])];
  const { table, packs, paths } = await loadRules(rules, {
    cwd,
    trust: options.trust,
    loaded: earlier?.packs,
  });
  const external = parseExternal([...(sources?.project.external ?? []), ...(options.external ?? [])], table);
  return { sources, table, packs, external, paths: [...(sources?.inputs ?? []), ...paths] };
}

/** The objects of the clusters, with those of the sources laid over each. */
export function buildGraph({ sources, table, external }: Inputs, clusters: readonly OpenCluster[]): Graph {
  const objects = sources?.objects ?? [];
  const scopes = new Scopes(objects.map(({ object }) => object));
  for (const { live } of clusters) live.snapshot.discovery.scopes(scopes);
  const graph = new Graph({ table, scopes, external, namespace: sources?.namespace });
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
