import type { SourcedObject } from '../objects/object.js';
import { definedKind, Scopes } from '../objects/scope.js';
import { stronglyConnected } from './analyses/strongly-connected.js';
import { isHost, isNamed } from './facts/types.js';
import { kindKey } from './ids.js';
import { Graph, type GraphOptions } from './store/graph.js';
import type { GraphNode } from './types.js';

/** An object, or a group that objects wait for together. */
type Vertex = SourcedObject | readonly SourcedObject[];

interface Dependencies {
  /** Namespaces, CRDs, and what the author asked for. */
  readonly hard: readonly Vertex[];
  /** The targets of its references. Kubernetes would wait for these anyway, so they are ignored within a cycle. */
  readonly soft: readonly Vertex[];
}

/**
 * The objects in waves, each to be applied after all earlier ones. Within a wave they keep their order.
 * Selectors and host names set no order, and webhooks come last, so that they cannot block their own backends.
 */
export function applyOrder<T extends SourcedObject>(
  objects: readonly T[],
  options: GraphOptions = {},
): T[][] {
  const scopes = options.scopes ?? new Scopes(objects.map(({ object }) => object));
  const graph = new Graph({ ...options, scopes });
  for (const sourced of objects) graph.upsert(sourced);
  const dependencies = dependenciesOf(objects, graph);
  const levels = levelsOf(dependencies);
  const dependedOn = new Set([...dependencies.values()].flatMap(({ hard, soft }) => [...hard, ...soft]));
  const waves: T[][] = [];
  const last: T[] = [];
  for (const sourced of objects) {
    const level = levels.get(sourced) ?? 0;
    waves[level] ??= [];
    const isLast =
      graph.table.rulesFor(graph.addressOf(sourced.object)).applyLast && !dependedOn.has(sourced);
    (isLast ? last : waves[level]).push(sourced);
  }
  return [...waves, last].filter((wave) => wave !== undefined && wave.length > 0);
}

function dependenciesOf(objects: readonly SourcedObject[], graph: Graph): Map<Vertex, Dependencies> {
  const sources = new Map(objects.map((sourced) => [graph.nodeOf(sourced.object), sourced]));
  const crds = objects.filter(({ object }) => object.kind === 'CustomResourceDefinition');
  const definitions = new Map(crds.map((crd) => [kindKey(definedKind(crd.object)), crd]));
  // A caller may hold copies of the objects that `after` names, so members are found by address.
  const sourcesOf = (nodes: readonly (GraphNode | undefined)[]): SourcedObject[] => {
    return nodes.flatMap((node) => (node && sources.get(node)) ?? []);
  };

  const dependencies = new Map<Vertex, Dependencies>();
  for (const sourced of objects) {
    const address = graph.addressOf(sourced.object);
    const { after = [] } = sourced;
    const namespace = graph.index.find({
      group: '',
      kind: 'Namespace',
      namespace: '',
      name: address.namespace,
    });
    const definition = definitions.get(kindKey(address));
    const hard = [...sourcesOf([namespace]), ...(definition ? [definition] : []), ...after];
    dependencies.set(sourced, { hard, soft: sourcesOf(prerequisitesOf(graph, graph.index.find(address))) });
    for (const group of after.filter((each) => !dependencies.has(each))) {
      dependencies.set(group, { hard: sourcesOf(group.map(({ object }) => graph.nodeOf(object))), soft: [] });
    }
  }
  return dependencies;
}

/** The objects that a node names, and those that create what it names. */
function prerequisitesOf({ index }: Graph, node: GraphNode | undefined): (GraphNode | undefined)[] {
  const references = (node?.facts.references ?? []).filter(isNamed).filter((reference) => !isHost(reference));
  return references.flatMap(({ target }) => {
    return [target, ...index.creationsOf(target).map(({ referrer }) => referrer)].map((each) =>
      index.find(each),
    );
  });
}

/** Each vertex's wave: one after the last that it depends on. Soft dependencies within a cycle are dropped. */
function levelsOf(dependencies: ReadonlyMap<Vertex, Dependencies>): Map<Vertex, number> {
  const hard = (vertex: Vertex): readonly Vertex[] => dependencies.get(vertex)?.hard ?? [];
  const soft = (vertex: Vertex): readonly Vertex[] => dependencies.get(vertex)?.soft ?? [];
  const cycles = stronglyConnected(dependencies.keys(), (vertex) => [...hard(vertex), ...soft(vertex)]);
  const cycleOf = new Map(cycles.flatMap((members) => members.map((member) => [member, members])));
  const kept = (vertex: Vertex): Vertex[] => {
    return [...hard(vertex), ...soft(vertex).filter((other) => cycleOf.get(other) !== cycleOf.get(vertex))];
  };

  const levels = new Map<Vertex, number>();
  for (const members of stronglyConnected(dependencies.keys(), kept)) {
    const earlier = members.flatMap(kept).map((other) => levels.get(other) ?? -1);
    const highest = earlier.reduce((most, level) => Math.max(most, level), -1);
    // A group is not applied itself, so it takes no wave.
    for (const member of members) levels.set(member, Array.isArray(member) ? highest : highest + 1);
  }
  return levels;
}
