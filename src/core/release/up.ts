import type { Ledger } from '../ledger/ledger.js';
import type { Session } from '../ledger/session.js';
import { KeelsonError, type Problem, WorkError } from '../objects/errors.js';
import type { ReleasePlan } from '../plan/plan.js';
import type { Release } from '../plan/release.js';
import { down } from './down.js';
import { ReleaseError } from './outcome.js';
import { lastGoodRevision, rollback } from './rollback.js';
import { type ShipOptions, type ShipResult, ship } from './ship.js';

export interface UpOptions extends Omit<ShipOptions, 'onStart'> {
  rollbackOnFailure?: boolean;
}

/** Ships a release. With `rollbackOnFailure`, a run that fails is undone, and still throws. */
export async function up(session: Session, release: Release, options: UpOptions): Promise<ShipResult> {
  let started: { plan: ReleasePlan; existing: Set<string> } | undefined;
  const onStart = (plan: ReleasePlan): void => {
    const adopted = plan.operations.filter(({ live }) => live).map(({ desired }) => desired.key);
    started = { plan, existing: new Set([...plan.ledger.entries.keys(), ...adopted]) };
  };
  try {
    return await ship(session, release, { ...options, onStart });
  } catch (error) {
    if (!options.rollbackOnFailure || !started || !(error instanceof ReleaseError)) throw error;
    const { ledger } = started.plan;
    // A revision that has been healthy is the good one itself. It failed at a prune, or at a repair of drift.
    const hasBeenHealthy = ledger.latest?.snapshot && !ledger.latest.unverified;
    if (session.signal.aborted || hasBeenHealthy) throw error;
    throw await undo(error, session, ledger, started.existing, options);
  }
}

/** Returns to the last good revision. A first install has none, so what it created is removed instead. */
async function undo(
  failure: ReleaseError,
  session: Session,
  ledger: Ledger,
  existing: ReadonlySet<string>,
  { consent, references, timeoutMs }: UpOptions,
): Promise<ReleaseError> {
  const good = lastGoodRevision(ledger);
  const action = good
    ? `Rolling back to revision ${good.number}`
    : 'Removing what it created, except for data';
  session.report({ type: 'note', message: `The run has failed. ${action}.` });
  // The user has not seen this plan, so it deletes no data.
  const options = {
    consent: { ...consent, deleteData: false },
    references,
    timeoutMs,
    wait: true,
    show: () => {},
  };
  const check = (current: Ledger): void => checkStillLatest(current, ledger);
  try {
    if (good) await rollback(session, good.number, { ...options, check: (plan) => check(plan.ledger) });
    else await down(session, { ...options, check, spared: existing });
  } catch (error) {
    if (!(error instanceof KeelsonError)) throw error;
    return new ReleaseError(failure, 'failed', error.problems.map(duringRollback));
  }
  const result = good ? `Revision ${good.number} is back, and healthy.` : 'What the run created is removed.';
  session.report({ type: 'note', message: result });
  return new ReleaseError(failure, 'rolled-back');
}

function checkStillLatest(current: Ledger, failed: Ledger): void {
  if (current.latest?.number === failed.latest?.number) return;
  throw new WorkError('Another run has shipped the app since, so its revision was left as it is.', {
    code: 'rollback/overtaken',
    next: 'See `keelson history`.',
  });
}

function duringRollback(problem: Problem): Problem {
  return { ...problem, message: `The rollback failed too. ${problem.message}` };
}
