import { UserError } from '../../objects/errors.js';
import { definedKind } from '../../objects/scope.js';
import { didYouMean } from '../../objects/suggest.js';
import { ANY_KIND, type Selection } from '../facts/types.js';
import { byId } from '../ids.js';
import { CREATES } from '../store/edges.js';
import type { Graph } from '../store/graph.js';
import type { GraphNode } from '../types.js';

export const DEFAULT_DEPTH = 5;
export const MAX_DEPTH = 100;
export const DIRECTIONS = ['dependents', 'dependencies', 'both'] as const;

/** The step from a Namespace or CRD to the objects that would be deleted with it. The graph has no such edge. */
export const CONTAINS = 'CONTAINS';

export interface ImpactOptions {
  depth?: number;
  /** Default: `dependents`, which is what would break. */
  direction?: (typeof DIRECTIONS)[number];
  /** Follow only edges of these types. */
  edgeTypes?: readonly string[];
}

export interface Affected {
  id: string;
  depth: number;
  /** A shortest chain of ids, from the start to this object. */
  path: string[];
  /** The type of the last edge of that chain. */
  via: string;
}

interface Step {
  id: string;
  via: string;
}

/** The objects that a change to an object affects, nearest first. The object itself is left out, and need not exist. */
export function impactOf(graph: Graph, start: string, options: ImpactOptions = {}): Affected[] {
  const { direction = 'dependents' } = options;
  if (direction !== 'both') return walkFrom(graph, start, direction, options);
  // There are two walks, because one that changed direction would reach everything that merely shares a dependency.
  const dependents = walkFrom(graph, start, 'dependents', options);
  const ids = new Set(dependents.map(({ id }) => id));
  const dependencies = walkFrom(graph, start, 'dependencies', options).filter(({ id }) => !ids.has(id));
  return [...dependents, ...dependencies].sort(nearestFirst);
}

function nearestFirst(a: Affected, b: Affected): number {
  return a.depth - b.depth || byId(a, b);
}

function walkFrom(
  graph: Graph,
  start: string,
  direction: 'dependents' | 'dependencies',
  { depth: limit = DEFAULT_DEPTH, edgeTypes = [] }: ImpactOptions,
): Affected[] {
  const reached = new Map<string, Affected>([[start, { id: start, depth: 0, path: [start], via: '' }]]);
  for (const { id, depth, path } of reached.values()) {
    if (depth >= limit) break;
    const contents = depth === 0 && direction === 'dependents' ? contentsOf(graph, graph.node(id)) : [];
    for (const step of [...contents, ...stepsFrom(graph, id, direction)]) {
      if (reached.has(step.id) || (edgeTypes.length > 0 && !edgeTypes.includes(step.via))) continue;
      reached.set(step.id, { id: step.id, depth: depth + 1, path: [...path, step.id], via: step.via });
    }
  }
  return [...reached.values()].slice(1).sort(nearestFirst);
}

function stepsFrom(graph: Graph, id: string, direction: 'dependents' | 'dependencies'): Step[] {
  // A referrer depends on its target, except that what is created depends on its creator.
  const leadsToReferrer = (type: string): boolean =>
    direction === 'dependents' ? type !== CREATES : type === CREATES;
  const incoming = graph.incoming(id).filter(({ type }) => leadsToReferrer(type));
  const outgoing = graph.outgoing(id).filter(({ type }) => !leadsToReferrer(type));
  const steps = [
    ...incoming.map(({ from, type }) => ({ id: from, via: type })),
    ...outgoing.map(({ to, type }) => ({ id: to, via: type })),
  ];
  // Of two paths that are equally short, the one through a workload says more than one through its Pod.
  const isOwned = (step: Step): boolean => graph.node(step.id)?.object.metadata.ownerReferences !== undefined;
  return [...steps.filter((step) => !isOwned(step)), ...steps.filter(isOwned)];
}

function contentsOf(graph: Graph, container: GraphNode | undefined): Step[] {
  if (container?.kind !== 'Namespace' && container?.kind !== 'CustomResourceDefinition') return [];
  const selection: Selection =
    container.kind === 'Namespace'
      ? { kind: ANY_KIND, namespaces: [container.name], labels: [] }
      : { ...definedKind(container.object), labels: [] };
  // A selection of Pods also finds workloads, whatever its group.
  const contents = [...graph.index.matches(selection, container.cluster)].filter(
    ({ group }) => group === (selection.group ?? group),
  );
  return contents.map(({ id }) => ({ id, via: CONTAINS }));
}

/** Refuses an unknown edge type, since a misspelt one would make any object look safe to delete. */
export function resolveEdgeTypes(graph: Graph, typed: readonly string[]): string[] {
  if (typed.length === 0) return [];
  const known = [...graph.table.edgeTypes(), ...graph.extraEdgeTypes(), CREATES, CONTAINS].sort();
  return typed.map((text) => {
    const type = known.find((each) => each.toLowerCase() === text.toLowerCase());
    if (type !== undefined) return type;
    throw new UserError(`"${text}" is not an edge type.`, {
      code: 'graph/unknown-edge-type',
      next: didYouMean(text, known) ?? `The types are ${known.join(', ')}.`,
    });
  });
}
