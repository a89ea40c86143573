import { byId, compareText } from '../ids.js';
import type { GraphNode } from '../types.js';

export type Named = Pick<GraphNode, 'id' | 'name' | 'kind' | 'namespace'>;

/** A node with the lower-case text that a search reads. */
export interface Searchable<Node = GraphNode> {
  readonly node: Node;
  readonly text: string;
  readonly name: string;
  readonly kind: string;
  readonly namespace: string;
}

const searchables = new WeakMap<GraphNode, Searchable>();

export function searchableOf(node: GraphNode): Searchable {
  let searchable = searchables.get(node);
  if (searchable === undefined) {
    searchable = toSearchable(node, node.object.metadata.labels);
    searchables.set(node, searchable);
  }
  return searchable;
}

export function toSearchable<Node extends Named>(
  node: Node,
  labels?: Record<string, string> | null,
): Searchable<Node> {
  const pairs = Object.entries(labels ?? {}).map(([key, value]) => `${key}=${value}`);
  return {
    node,
    text: [node.id, ...pairs].join('\n').toLowerCase(),
    name: node.name.toLowerCase(),
    kind: node.kind.toLowerCase(),
    namespace: node.namespace.toLowerCase(),
  };
}

/**
 * The nodes that have every word of the query in their id or labels, whatever the case. `kind:` and
 * `ns:` (or `namespace:`) give the start of that part. Those whose names fit best come first.
 */
export function searchNodes(nodes: readonly GraphNode[], query: string): GraphNode[] {
  return matchesByRank(nodes.map(searchableOf), query).flatMap((matches) => matches.sort(byId));
}

/** The same search for one who types: nothing is prepared or sorted, and each rank keeps the given order. */
export function matchesByRank<Node>(all: readonly Searchable<Node>[], query: string): Node[][] {
  const words: string[] = [];
  let matches = all;
  for (const word of query.toLowerCase().split(/\s+/).filter(Boolean)) {
    const [, filter, start = ''] = /^(kind|ns|namespace):(.*)$/.exec(word) ?? [];
    if (filter === undefined) {
      words.push(word);
      continue;
    }
    const part = filter === 'kind' ? 'kind' : 'namespace';
    // `kind:service` means Service alone, although ServiceAccount starts the same.
    const isWhole = all.some((each) => each[part] === start);
    matches = matches.filter((each) => (isWhole ? each[part] === start : each[part].startsWith(start)));
  }
  const ranks: Node[][] = [[], [], [], []];
  for (const { node, name, text } of matches) {
    if (words.every((word) => text.includes(word))) ranks[rankOf(name, words[0] ?? '')]?.push(node);
  }
  return ranks;
}

function rankOf(name: string, word: string): number {
  const position = name.indexOf(word);
  if (position === 0) return name.length === word.length ? 0 : 1;
  return position > 0 ? 2 : 3;
}

interface LabelCounts {
  key: string;
  resourceCount: number;
  /** Most used first. */
  values: { value: string; count: number }[];
}

/** Every label in use, most used first. */
export function countLabels(nodes: readonly GraphNode[]): LabelCounts[] {
  const counts = new Map<string, Map<string, number>>();
  for (const { object } of nodes) {
    for (const [key, value] of Object.entries(object.metadata.labels ?? {})) {
      const values = counts.get(key) ?? new Map<string, number>();
      counts.set(key, values.set(value, (values.get(value) ?? 0) + 1));
    }
  }
  const labels = Array.from(counts, ([key, byValue]) => {
    const values = Array.from(byValue, ([value, count]) => ({ value, count }));
    values.sort((a, b) => b.count - a.count || compareText(a.value, b.value));
    return { key, resourceCount: values.reduce((sum, { count }) => sum + count, 0), values };
  });
  return labels.sort((a, b) => b.resourceCount - a.resourceCount || compareText(a.key, b.key));
}
