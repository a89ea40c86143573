import { type Creation, isHost, isNamed, type Reference } from '../facts/types.js';
import { compareText, plainId } from '../ids.js';
import type { Address, Edge, GraphNode } from '../types.js';
import type { GraphIndex } from './graph-index.js';

/** The one type of edge whose target depends on its referrer, rather than the reverse. */
export const CREATES = 'CREATES';

export function edgesFrom(index: GraphIndex, node: GraphNode): Edge[] {
  const references = node.facts.references.flatMap((reference) => {
    if (!isEdge(index, reference)) return [];
    const targets = isNamed(reference)
      ? [reference.target]
      : [...index.matches(reference.selection, node.cluster)];
    return targets.map((target) => referenceEdge(index, reference, target));
  });
  const creations = node.facts.creations.flatMap((creation) => {
    return index.createdBy(creation).map((target) => creationEdge(index, creation, target));
  });
  return [...references, ...creations];
}

export function edgesInto(index: GraphIndex, address: Address): Edge[] {
  const node = index.find(address);
  const references = [...index.referencesTo(address), ...(node ? index.selectorsOf(node) : [])];
  // A creation with many possible targets leads only to those that exist.
  const creations = index
    .creationsOf(address)
    .filter(({ target }) => node || plainId(target) === plainId(address));
  return [
    ...references
      .filter((reference) => isEdge(index, reference))
      .map((reference) => referenceEdge(index, reference, node ?? address)),
    ...creations.map((creation) => creationEdge(index, creation, address)),
  ];
}

/** A host name that may mean something else is an edge only if there is such a Service. */
export function isEdge(index: Pick<GraphIndex, 'find' | 'creationsOf'>, reference: Reference): boolean {
  if (!isHost(reference) || reference.host.confidence === 'certain') return true;
  return index.find(reference.target) !== undefined || index.creationsOf(reference.target).length > 0;
}

function referenceEdge(index: GraphIndex, reference: Reference, target: Address): Edge {
  const { referrer, rule, field } = reference;
  const edge = { from: index.idOf(referrer), to: index.idOf(target), type: rule.type, field };
  if (isNamed(reference) || !reference.selection.attributes) return edge;
  const node = index.find(target);
  const attributes = node && reference.selection.attributes(node, index);
  return attributes ? { ...edge, attributes } : edge;
}

function creationEdge(index: GraphIndex, { referrer, field }: Creation, target: Address): Edge {
  return { from: index.idOf(referrer), to: index.idOf(target), type: CREATES, field };
}

type Ends = Pick<Edge, 'from' | 'to'> & { readonly type?: string };

export function compareEdges(a: Ends, b: Ends): number {
  return compareText(a.from, b.from) || compareText(a.to, b.to) || compareText(a.type ?? '', b.type ?? '');
}

/** Sorted, each once, and without those from an object to itself. */
export function distinct(edges: readonly Edge[]): Edge[] {
  const sorted = edges
    .filter(({ from, to }) => from !== to)
    .sort((a, b) => compareEdges(a, b) || compareText(a.field.join(), b.field.join()));
  return sorted.filter((edge, position) => {
    const previous = sorted[position - 1];
    return !previous || compareEdges(previous, edge) !== 0;
  });
}
