import type { Problem } from '../../objects/errors.js';
import type { KubeObject } from '../../objects/object.js';
import { describeAddress, isDefinition } from '../address.js';
import { concurrently } from '../concurrency.js';
import { endsTheRun, failIfErrors, problemWith } from '../errors.js';
import { awaitHealth } from '../health/wait.js';
import type { Step } from '../plan/types.js';
import type { Mandate } from './mandate.js';
import { write } from './write.js';

const OUTCOMES = { create: 'created', update: 'updated', replace: 'replaced' } as const;

/**
 * Writes one wave's objects, several at a time. A refused object does not stop the others in its wave, so
 * that all refusals are reported together.
 */
export async function applyWave(
  steps: readonly Step[],
  mandate: Mandate,
  onWritten: (step: Step, object: KubeObject) => void,
): Promise<void> {
  const { session, timeoutMs } = mandate;
  const failures = await concurrently(steps, async (step): Promise<Problem[]> => {
    const { target, action } = step;
    if (action === 'unchanged') return [];
    session.signal.throwIfAborted();
    try {
      onWritten(step, await write(step, mandate));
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
  const definitions = steps.filter(
    ({ target, action }) => action !== 'unchanged' && isDefinition(target.address),
  );
  if (definitions.length > 0) {
    await awaitHealth(
      { ...session, report: () => {} },
      definitions.map(({ target }) => target),
      [],
      timeoutMs,
    );
  }
}
