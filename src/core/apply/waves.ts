import { applyOrder } from '../graph/order.js';
import { describeAddress, isCrd } from '../ledger/address.js';
import type { Entry } from '../ledger/format.js';
import { groupBy } from '../objects/collections.js';
import { concurrently } from '../objects/concurrency.js';
import { failIfErrors, type Problem } from '../objects/errors.js';
import { type References, scopesOf, sourcedAs } from '../plan/impact/references.js';
import { endsTheRun, problemWith } from '../plan/request-errors.js';
import type { Operation } from '../plan/types.js';
import type { WriteContext } from './context.js';
import { recordResult } from './record.js';
import { awaitHealth } from './wait/wait.js';
import { write } from './write.js';

const OUTCOMES = { create: 'created', update: 'updated', replace: 'replaced' } as const;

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

/**
 * Writes one wave's objects, several at a time. A refused object does not stop the others in its wave, so
 * that all refusals are reported together.
 */
export async function applyWave(
  operations: readonly Operation[],
  entries: Map<string, Entry>,
  context: WriteContext,
): Promise<void> {
  const { session, timeoutMs } = context;
  const failures = await concurrently(operations, async (operation): Promise<Problem[]> => {
    const { desired, action } = operation;
    if (action === 'unchanged') return [];
    session.signal.throwIfAborted();
    try {
      recordResult(entries, operation, await write(operation, context));
    } catch (error) {
      session.signal.throwIfAborted();
      if (endsTheRun(error)) throw error;
      return [problemWith(desired.address, action, error, desired.source.origin)];
    }
    session.report({ type: 'done', id: describeAddress(desired.address), outcome: OUTCOMES[action] });
    return [];
  });
  failIfErrors(failures.flat());

  // The server does not serve a new kind until its definition is established.
  const crds = operations
    .filter(({ desired, action }) => action !== 'unchanged' && isCrd(desired.address))
    .map(({ desired }) => desired);
  if (crds.length > 0) await awaitHealth({ ...session, report: () => {} }, crds, [], timeoutMs);
}
