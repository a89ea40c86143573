import type { Problem } from '../../objects/errors.js';
import { awaitHealth } from '../health/wait.js';
import type { Entry } from '../ledger/format.js';
import { describeAddress, isCrd } from '../model/address.js';
import type { Operation } from '../plan/types.js';
import { concurrently } from '../util/concurrency.js';
import { endsTheRun, failIfErrors, problemWith } from '../util/errors.js';
import type { WriteContext } from './context.js';
import { recordResult } from './record.js';
import { write } from './write.js';

const OUTCOMES = { create: 'created', update: 'updated', replace: 'replaced' } as const;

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
    const { target, action } = operation;
    if (action === 'unchanged') return [];
    session.signal.throwIfAborted();
    try {
      recordResult(entries, operation, await write(operation, context));
    } catch (error) {
      session.signal.throwIfAborted();
      if (endsTheRun(error)) throw error;
      return [problemWith(target.address, action, error, target.source.origin)];
    }
    session.report({ type: 'done', id: describeAddress(target.address), outcome: OUTCOMES[action] });
    return [];
  });
  failIfErrors(failures.flat());

  // The server does not serve a new kind until its definition is established.
  const crds = operations
    .filter(({ target, action }) => action !== 'unchanged' && isCrd(target.address))
    .map(({ target }) => target);
  if (crds.length > 0) await awaitHealth({ ...session, report: () => {} }, crds, [], timeoutMs);
}
