import { originOf, type SourcedObject } from '../../objects/object.js';
import { OWNS } from '../owners.js';
import type { Address, GraphNode } from '../types.js';
import type { Graph } from './graph.js';

/** Adds the user's objects to a graph, in place of any that have the same ids. */
export function layOver(graph: Graph, objects: readonly SourcedObject[], cluster?: string): GraphNode[] {
  return withNames(objects).map((sourced) => graph.upsert(sourced, { cluster }));
}

/** The API server names each object that has `generateName`, so two with one prefix are two objects. */
export function withNames(objects: readonly SourcedObject[]): SourcedObject[] {
  const prefixUses = new Map<string, number>();
  return objects.map((sourced) => {
    const { object, locate } = sourced;
    const { name, generateName: prefix } = object.metadata;
    if (name !== undefined || prefix === undefined) return sourced;
    const use = (prefixUses.get(prefix) ?? 0) + 1;
    prefixUses.set(prefix, use);
    const metadata = { ...object.metadata, name: use === 1 ? prefix : `${prefix}(${use})` };
    return { object: { ...object, metadata }, origin: originOf(sourced, []), locate };
  });
}

/** Deletes objects as the garbage collector will: an object goes with its last owner. */
export function deleteWithOwned(graph: Graph, addresses: readonly Address[]): void {
  const queue = [...addresses];
  const gone = new Set<string>();
  for (const address of queue) {
    const id = graph.index.idOf(address);
    if (gone.has(id)) continue;
    gone.add(id);
    graph.delete(address);
    for (const { referrer, rule } of graph.index.referencesTo(address)) {
      if (rule.type !== OWNS) continue;
      const owners = graph.outgoing(graph.index.idOf(referrer)).filter(({ type }) => type === OWNS);
      if (owners.every(({ to }) => gone.has(to))) queue.push(referrer);
    }
  }
}
