import type { Revision } from '../ledger/format.js';
import { failIfErrors, KeelsonError, messageOf } from '../objects/errors.js';
import type { PlanOptions, ReleasePlan } from '../plan/plan.js';
import type { Release, Run, Suspended } from '../plan/release.js';
import type { Plan } from '../plan/types.js';
import { Batches } from './batches.js';
import { savingLedger, type WriteContext } from './context.js';
import { Shipped } from './shipped.js';
import { awaitHealth } from './wait/wait.js';

/** Enough of an error for `history` to show. */
const NOTE_LENGTH = 300;

/** Carries out a confirmed plan as one revision: apply, wait, and only then prune. */
export async function executeRevision(
  release: Release,
  plan: ReleasePlan,
  context: WriteContext,
  options: PlanOptions & { resume?: boolean },
): Promise<{ revision: Revision; done: Plan }> {
  const { ledger } = plan;
  const { session, wait, timeoutMs } = context;
  const suspension = options.resume ? ledger.suspension : undefined;
  const shipped = suspension
    ? await Shipped.from(await ledger.readSnapshot(suspension.shipped), session)
    : new Shipped();
  const batches = new Batches(context, plan, options, shipped);
  const note = release.restores && `rolled back to revision ${release.restores.number}`;
  if (!release.restores) ledger.revisionsKept = release.revisionsKept;
  const revision = ledger.beginRevision(plan.digest, plan.operations.length, note);
  ledger.suspension = undefined;
  const run: Run = {
    session,
    revision: revision.number,
    isRepeat: revision.snapshot !== undefined,
    resumedState: suspension?.state,
    wait,
    timeoutMs,
    apply: (objects, checks) => batches.apply(objects, checks),
    awaitHealth: (resources, limitMs = timeoutMs) => awaitHealth(session, resources, shipped.checks, limitMs),
  };

  async function ship(): Promise<Suspended | undefined> {
    if (release.script) return release.script.run(run);
    await batches.applyOperations(plan.operations, release.checks);
    if (wait) await run.awaitHealth(plan.operations.map(({ desired }) => desired));
    return undefined;
  }

  async function fail(error: unknown): Promise<never> {
    const isInterrupted = session.signal.aborted;
    revision.status = isInterrupted ? 'interrupted' : 'failed';
    if (isInterrupted) throw error;
    revision.note = messageOf(error).split('\n')[0]?.slice(0, NOTE_LENGTH);
    if (release.script?.pruneOnFailure && error instanceof KeelsonError) {
      await batches.pruneAfterFailure().catch((pruneError: unknown) => {
        if (!(pruneError instanceof KeelsonError)) throw pruneError;
        failIfErrors([...error.problems, ...pruneError.problems]);
      });
    }
    throw error;
  }

  await savingLedger(ledger, context.lease, async () => {
    const suspended = await ship().catch(fail);
    const { snapshot } = shipped;
    const blob = await ledger.writeSnapshot(snapshot);
    if (suspended) {
      revision.status = 'suspended';
      revision.note = suspended.reason.slice(0, NOTE_LENGTH);
      ledger.suspension = { state: suspended.state, shipped: blob };
      return;
    }
    revision.status = 'succeeded';
    revision.snapshot = blob;
    revision.objects = snapshot.waves.flat().length;
    await batches.prune();
  });
  return { revision, done: batches.done };
}
