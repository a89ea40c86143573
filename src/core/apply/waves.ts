import { applyOrder } from '../graph/order.js';
import { groupBy } from '../objects/collections.js';
import { type References, scopesOf, sourcedAs } from '../plan/impact/references.js';
import type { Operation } from '../plan/types.js';

/** No reference crosses clusters, so each cluster's first wave goes with the others' first. */
export function orderInWaves(
  operations: readonly Operation[],
  { table }: References,
  namespace: string,
): Operation[][] {
  const waves: Operation[][] = [];
  for (const inCluster of groupBy(operations, ({ desired }) => desired.address.cluster).values()) {
    const objects = inCluster.map((operation) => Object.assign(sourcedAs(operation.desired), { operation }));
    const scopes = scopesOf(inCluster.map(({ desired }) => desired.address));
    for (const [index, wave] of applyOrder(objects, { table, scopes, namespace }).entries()) {
      waves[index] = [...(waves[index] ?? []), ...wave.map(({ operation }) => operation)];
    }
  }
  return waves;
}
