import { byId, compareText } from '../ids.js';
import type { GraphNode } from '../types.js';

const texts = new WeakMap<GraphNode, string>();

function searchableText(node: GraphNode): string {
  let text = texts.get(node);
  if (text === undefined) {
    const labels = Object.entries(node.object.metadata.labels ?? {}).map(([key, value]) => `${key}=${value}`);
    text = [node.id, ...labels].join('\n').toLowerCase();
    texts.set(node, text);
  }
  return text;
}

/**
 * The nodes that have every word of the query in their id or labels, whatever the case. `kind:` and
 * `ns:` (or `namespace:`) give the start of that part. Those whose names fit best come first.
 */
export function searchNodes(nodes: readonly GraphNode[], query: string): GraphNode[] {
  const words: string[] = [];
  const starts: [part: 'kind' | 'namespace', start: string][] = [];
  for (const word of query.toLowerCase().split(/\s+/).filter(Boolean)) {
    const [, filter, start = ''] = /^(kind|ns|namespace):(.*)$/.exec(word) ?? [];
    if (filter === undefined) words.push(word);
    else starts.push([filter === 'kind' ? 'kind' : 'namespace', start]);
  }
  // `kind:service` means Service alone, although ServiceAccount starts the same.
  const tests = starts.map(([part, start]) => {
    const isWhole = nodes.some((node) => node[part].toLowerCase() === start);
    return (node: GraphNode) =>
      isWhole ? node[part].toLowerCase() === start : node[part].toLowerCase().startsWith(start);
  });
  return nodes
    .filter(
      (node) =>
        tests.every((test) => test(node)) && words.every((word) => searchableText(node).includes(word)),
    )
    .map((node) => ({ node, rank: rankOf(node.name.toLowerCase(), words[0] ?? '') }))
    .sort((a, b) => a.rank - b.rank || byId(a.node, b.node))
    .map(({ node }) => node);
}

function rankOf(name: string, word: string): number {
  return [name === word, name.startsWith(word), name.includes(word), true].indexOf(true);
}

export interface LabelCounts {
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
