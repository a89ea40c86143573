import type { IConstruct } from 'constructs';
import { memoised } from '../../../objects/collections.js';
import type { ApiObject } from '../api-object.js';
import { postOrder } from './topology.js';
import { chartOf, inWalkOrder, isChart, objectsUnder } from './tree.js';

/** A list of objects is a vertex of its own, which saves one edge for each pair of dependent and dependency. */
type Vertex = IConstruct | ApiObject[];

/** What each construct depends on, in the order that decides the output. */
type Edges<Target> = Map<IConstruct, Set<Target>>;

export interface Order {
  constructs: IConstruct[];
  /** Whether any chart depends on another, which makes the charts' files numbered. */
  linksCharts: boolean;
}

/** The constructs of a scope in cdk8s's order, with the dependencies that charts and groups imply. */
export function dependencyOrder(scope: IConstruct): Order {
  const constructs = scope.node.findAll();
  const edges = statedEdges(constructs);
  const linksCharts = linkCharts(constructs, edges);
  return { constructs: sort(constructs, withObjectEdges(constructs, edges)), linksCharts };
}

/** The constructs of a scope, ordered by stated dependencies alone. */
export function statedOrder(scope: IConstruct): IConstruct[] {
  const constructs = scope.node.findAll();
  return sort(constructs, statedEdges(constructs));
}

function statedEdges(constructs: readonly IConstruct[]): Edges<IConstruct> {
  const edges: Edges<IConstruct> = new Map();
  for (const source of constructs) {
    for (const target of source.node.dependencies) {
      if (target !== source) link(edges, source, target);
    }
  }
  return edges;
}

function link<Target>(edges: Edges<Target>, source: IConstruct, target: Target): void {
  edges.set(source, (edges.get(source) ?? new Set<Target>()).add(target));
}

/** A chart depends on the charts that are its children, then on those that its contents depend on. */
function linkCharts(constructs: readonly IConstruct[], edges: Edges<IConstruct>): boolean {
  const nesting = constructs.filter(isChart).flatMap((parent) => {
    return parent.node.children.filter(isChart).map((child) => [parent, child] as const);
  });
  const crossing = [...edges].flatMap(([source, targets]) => {
    return Array.from(targets, (target) => [chartOf(source), chartOf(target)] as const);
  });
  const links = [...nesting, ...crossing].filter(([source, target]) => source !== target);
  for (const [source, target] of links) link(edges, source, target);
  return links.length > 0;
}

/** Each object at or under an edge's source depends on every other object at or under its target. */
function withObjectEdges(constructs: readonly IConstruct[], edges: Edges<IConstruct>): Edges<Vertex> {
  if (edges.size === 0) return new Map();
  const all: Edges<Vertex> = new Map(Array.from(edges, ([source, targets]) => [source, new Set(targets)]));
  const inScope = new Set(constructs);
  const awaitedUnder = memoised(objectsUnder);
  for (const source of constructs.filter((construct) => edges.has(construct))) {
    const targets = [...(edges.get(source) ?? [])].filter((target) => inScope.has(target));
    const waiting = objectsUnder(source);
    for (const target of targets) {
      for (const object of waiting) link(all, object, othersIn(awaitedUnder(target), target, object));
    }
  }
  return all;
}

/** The objects of `ancestor`, without `object` if it is one of them. */
export function othersIn(objects: ApiObject[], ancestor: IConstruct, object: ApiObject): ApiObject[] {
  const isInside = object.node.scopes.includes(ancestor) && chartOf(ancestor) === object.chart;
  return isInside ? objects.filter((other) => other !== object) : objects;
}

function sort(constructs: IConstruct[], edges: ReadonlyMap<IConstruct, ReadonlySet<Vertex>>): IConstruct[] {
  if (edges.size === 0) return inWalkOrder(constructs);
  const inScope = new Set<Vertex>(constructs);
  const targets = new Set([...edges.values()].flatMap((vertices) => [...vertices]));
  const awaited = new Set([...targets].flat());
  const roots = inWalkOrder(constructs).filter((construct) => !awaited.has(construct));
  // No root leads to a cycle that stands alone, so the rest are walked too.
  const sorted = postOrder<Vertex>([...roots, ...constructs], {
    targetsOf(vertex) {
      if (Array.isArray(vertex)) return vertex;
      return [...(edges.get(vertex) ?? [])].filter((target) => Array.isArray(target) || inScope.has(target));
    },
    nameOf: (vertex) => (Array.isArray(vertex) ? undefined : vertex.node.path),
  });
  return sorted.filter((vertex): vertex is IConstruct => !Array.isArray(vertex));
}
