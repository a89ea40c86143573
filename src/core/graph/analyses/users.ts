import type { FieldPath } from '../../objects/origin.js';
import type { NamedReference } from '../facts/types.js';
import { byId } from '../ids.js';
import { isActive, OWNS } from '../owners.js';
import type { Graph } from '../store/graph.js';
import type { Address, GraphNode } from '../types.js';

export interface Usage {
  referrer: GraphNode;
  type: string;
  field: FieldPath;
  /** `env` and `subPath` are read once, when a container starts; a `mount` follows changes. */
  use?: NamedReference['use'];
  /** The keys that are read. None means all of them. */
  keys: string[];
  optional: boolean;
}

/** The referrers that name an object, or read one of `keys` from it. A workload stands for its ReplicaSets and Pods. */
export function usersOf(graph: Graph, target: Address, keys?: readonly string[]): Usage[] {
  const usages = graph.index.referencesTo(target).flatMap((reference): Usage[] => {
    const { rule, field, use, optional } = reference;
    const referrer = graph.index.find(reference.referrer);
    if (!referrer || rule.type === OWNS || !isActive(graph, referrer)) return [];
    const read = reference.keys.map(({ value }) => value);
    if (keys && read.length > 0 && !read.some((key) => keys.includes(key))) return [];
    return [{ referrer, type: rule.type, field, use, keys: read, optional }];
  });
  return usages.sort((a, b) => byId(a.referrer, b.referrer));
}
