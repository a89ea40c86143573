import type { GraphNode } from '../graph/types.js';
import { type Health, healthOf } from '../health/index.js';
import { valueAt } from '../objects/data.js';

/** Undefined for a kind such as ConfigMap, which has no health beyond existing. */
export function reportedHealth({ live, object, facts }: GraphNode): Health | undefined {
  if (!live) return undefined;
  const health = healthOf(object);
  const hasStatus =
    facts.pods || valueAt(object, ['status', 'conditions']) || valueAt(object, ['status', 'phase']);
  return hasStatus || health.state !== 'healthy' || health.message !== '' ? health : undefined;
}
