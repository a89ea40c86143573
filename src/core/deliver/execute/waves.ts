import { applyOrder } from '../../graph/order.js';
import { groupBy } from '../../objects/collections.js';
import { type References, scopesOf, sourcedAs } from '../impact/references.js';
import type { Step } from '../plan/types.js';

/** Steps in waves. No reference crosses clusters, so each cluster's first wave goes with the others' first. */
export function orderInWaves(steps: readonly Step[], { table }: References, namespace: string): Step[][] {
  const waves: Step[][] = [];
  for (const inCluster of groupBy(steps, ({ target }) => target.address.cluster).values()) {
    const objects = inCluster.map((step) => Object.assign(sourcedAs(step.target), { step }));
    const scopes = scopesOf(inCluster.map(({ target }) => target.address));
    for (const [index, wave] of applyOrder(objects, { table, scopes, namespace }).entries()) {
      waves[index] = [...(waves[index] ?? []), ...wave.map(({ step }) => step)];
    }
  }
  return waves;
}
