import { originOf, type SourcedObject } from '../../objects/object.js';
import type { GraphNode } from '../types.js';
import type { Graph } from './graph.js';

/** Adds the user's objects to a graph, in place of any that have the same ids. */
export function layOver(graph: Graph, objects: readonly SourcedObject[], cluster?: string): GraphNode[] {
  const prefixUses = new Map<string, number>();
  return objects.map((sourced) => graph.upsert(withName(sourced, prefixUses), { cluster }));
}

/** The API server names each object that has `generateName`, so two with one prefix are two objects. */
function withName(sourced: SourcedObject, prefixUses: Map<string, number>): SourcedObject {
  const { object, locate } = sourced;
  const { name, generateName: prefix } = object.metadata;
  if (name !== undefined || prefix === undefined) return sourced;
  const use = (prefixUses.get(prefix) ?? 0) + 1;
  prefixUses.set(prefix, use);
  const metadata = { ...object.metadata, name: use === 1 ? prefix : `${prefix}(${use})` };
  return { object: { ...object, metadata }, origin: originOf(sourced, []), locate };
}
