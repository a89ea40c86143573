import { messageOf, UserError } from '../../objects/errors.js';
import type { Revision } from '../ledger/format.js';
import type { PlanOptions, ReleasePlan } from '../plan/plan.js';
import type { Plan } from '../plan/types.js';
import type { Release, Run, Suspended } from '../release.js';
import { Batches } from './batches.js';
import { savingLedger } from './saving.js';
import type { Mandate } from './write.js';

/** Enough of an error for `history` to show. */
const NOTE_LENGTH = 300;

/** Carries out a confirmed plan as one revision: apply, wait, and only then prune. */
export async function executeRevision(
  release: Release,
  plan: ReleasePlan,
  mandate: Mandate,
  options: PlanOptions & { resume?: boolean },
): Promise<{ revision: Revision; done: Omit<Plan, 'findings'> }> {
  const { ledger } = plan;
  const batches = new Batches(mandate, plan, options, release.script?.unforeseen);
  const suspension = options.resume ? ledger.suspension : undefined;
  if (suspension) await batches.resume(await ledger.readSnapshot(suspension.shipped));
  const restoring = release.restores && `rolled back to revision ${release.restores.number}`;
  if (!release.restores) ledger.revisionsKept = release.revisionsKept;
  const revision = ledger.beginRevision(plan.digest, plan.steps.length, restoring);
  ledger.suspension = undefined;
  const run: Run = {
    session: mandate.session,
    revision: revision.number,
    isRepeat: revision.snapshot !== undefined,
    resumedState: suspension?.state,
    wait: mandate.wait,
    timeoutMs: mandate.timeoutMs,
    apply: (objects, checks) => batches.apply(objects, checks),
    awaitHealth: (targets, timeoutMs) => batches.awaitHealth(targets, timeoutMs),
  };

  async function ship(): Promise<Suspended | undefined> {
    if (release.script) return release.script.run(run);
    await batches.applySteps(plan.steps, release.checks);
    if (mandate.wait) await batches.awaitHealth(plan.steps.map(({ target }) => target));
    return undefined;
  }

  async function fail(error: unknown): Promise<never> {
    const isInterrupted = mandate.session.signal.aborted;
    revision.status = isInterrupted ? 'interrupted' : 'failed';
    if (isInterrupted) throw error;
    revision.note = messageOf(error).split('\n')[0]?.slice(0, NOTE_LENGTH);
    if (release.script?.pruneOnFailure && error instanceof UserError) await batches.pruneAfterFailure();
    throw error;
  }

  await savingLedger(ledger, mandate.lease, async () => {
    const suspended = await ship().catch(fail);
    const { snapshot } = batches;
    const shipped = await ledger.writeSnapshot(snapshot);
    if (suspended) {
      Object.assign(revision, { status: 'suspended', note: suspended.reason.slice(0, NOTE_LENGTH) });
      ledger.suspension = { state: suspended.state, shipped };
      return;
    }
    Object.assign(revision, {
      status: 'succeeded',
      snapshot: shipped,
      objects: snapshot.waves.flat().length,
    });
    await batches.prune();
  });
  return { revision, done: batches.done };
}
