import { listAt, valueAt } from '../../objects/data.js';
import { matchesLabels, readSelector } from '../labels.js';
import { matchesPattern } from '../patterns.js';
import type { GraphNode } from '../types.js';
import { ANY_KIND, type GraphLookup, type Selection } from './types.js';

/* The parts of a match that Gatekeeper and Kyverno have in common. */

export function textsAt(root: unknown, field: string): string[] {
  return listAt(root, [field]).filter((item) => typeof item === 'string');
}

/** An empty list of patterns sets no condition. */
export function allows(patterns: readonly string[], text: string): boolean {
  return patterns.length === 0 || patterns.some((pattern) => matchesPattern(pattern, text));
}

export function namespaceOf(node: GraphNode): string {
  return node.kind === 'Namespace' ? node.name : node.namespace;
}

export function labelsAllow(filter: unknown, field: string, node: GraphNode, graph: GraphLookup): boolean {
  if (!matchesLabels(readSelector(valueAt(filter, [field])), node.object.metadata.labels ?? {})) return false;
  const namespaces = readSelector(valueAt(filter, ['namespaceSelector']));
  return namespaceOf(node) === '' || matchesLabels(namespaces, graph.namespaceLabels(node));
}

/** One selection per kind that a policy names, so that only objects of those kinds are tried. */
export function perKind(kinds: readonly string[], selection: Omit<Selection, 'kind'>): Selection[] {
  const isOpen = kinds.length === 0 || kinds.some((kind) => kind.includes('*'));
  return (isOpen ? [ANY_KIND] : [...new Set(kinds)]).map((kind) => ({ ...selection, kind }));
}
