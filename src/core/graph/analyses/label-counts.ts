import { compareText } from '../ids.js';
import type { GraphNode } from '../types.js';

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
