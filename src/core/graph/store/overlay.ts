import { originOf, type SourcedObject } from '../../objects/object.js';
import type { Graph } from './graph.js';

/** Adds the user's objects to a graph, in place of any that have the same ids. */
export function layOver(graph: Graph, objects: readonly SourcedObject[], cluster?: string): void {
  const uses = new Map<string, number>();
  for (const sourced of objects) {
    const { name, generateName } = sourced.object.metadata;
    if (name !== undefined || generateName === undefined) {
      graph.upsert(sourced, { cluster });
      continue;
    }
    // The API server gives each a name of its own, so two with one prefix are two objects.
    const use = (uses.get(generateName) ?? 0) + 1;
    uses.set(generateName, use);
    const metadata = {
      ...sourced.object.metadata,
      name: use === 1 ? generateName : `${generateName}(${use})`,
    };
    const origin = originOf(sourced, []);
    graph.upsert({ object: { ...sourced.object, metadata }, origin, locate: sourced.locate }, { cluster });
  }
}
