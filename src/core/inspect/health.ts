import { type Health, healthOf } from '../cluster/health/index.js';
import type { GraphNode } from '../graph/types.js';
import { valueAt } from '../objects/data.js';

/** Nothing for a kind such as ConfigMap, whose being healthy would say only that it exists. */
export function reportedHealth({ live, object, facts }: GraphNode): Health | undefined {
  if (!live) return undefined;
  const health = healthOf(object);
  const hasLife =
    facts.pods || valueAt(object, ['status', 'conditions']) || valueAt(object, ['status', 'phase']);
  return hasLife || health.state !== 'healthy' || health.message !== '' ? health : undefined;
}
