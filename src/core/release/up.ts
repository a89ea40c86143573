import type { Ledger } from '../ledger/ledger.js';
import type { Session } from '../ledger/session.js';
import { KeelsonError, type Problem, WorkError } from '../objects/errors.js';
import { parseKubePath } from '../objects/field-path.js';
import type { ReleasePlan } from '../plan/plan.js';
import type { Release } from '../plan/release.js';
import type { Operation } from '../plan/types.js';
import { down } from './down.js';
import { ReleaseError } from './outcome.js';
import { lastGoodRevision, rollback } from './rollback.js';
import { type ShipOptions, type ShipResult, ship } from './ship.js';

export interface UpOptions extends Omit<ShipOptions, 'onStart'> {
  rollbackOnFailure?: boolean;
}

const NOTHING_TO_RETURN_TO: Problem = {
  severity: 'error',
  code: 'rollback/no-revision',
  message:
    'Nothing was rolled back: the app was running before this run, but has no earlier revision to return to.',
  next: 'Run `keelson up` with sources that work.',
};

/** What there was before a run wrote anything. */
interface Start {
  /** The run goes on to change it. */
  ledger: Ledger;
  /** The keys of the objects that were listed or live already. */
  existing: ReadonlySet<string>;
  /** Removing what the run has created would leave things as they were. */
  isFirstInstall: boolean;
}

/** Ships a release. With `rollbackOnFailure`, a run that fails is undone, and still throws. */
export async function up(session: Session, release: Release, options: UpOptions): Promise<ShipResult> {
  let start: Start | undefined;
  const onStart = (plan: ReleasePlan): void => {
    start = startOf(plan);
  };
  try {
    return await ship(session, release, { ...options, onStart });
  } catch (error) {
    if (!options.rollbackOnFailure || !start || !(error instanceof ReleaseError)) throw error;
    const { latest } = start.ledger;
    // A revision that has been healthy is the good one itself. It failed at a prune, or at a repair of drift.
    const hasBeenHealthy = latest?.snapshot && !latest.unverified;
    if (session.signal.aborted || hasBeenHealthy) throw error;
    throw await undo(error, session, start, options);
  }
}

function startOf({ ledger, operations }: ReleasePlan): Start {
  const ofLive = operations.filter(({ live }) => live);
  const isNewApp = !ledger.latest || ledger.latest.status === 'removed';
  return {
    ledger,
    existing: new Set([...ledger.entries.keys(), ...ofLive.map(({ desired }) => desired.key)]),
    isFirstInstall: isNewApp && !ofLive.some(changesContent),
  };
}

/** An adoption always changes an object's labels, which leaves nothing to undo. */
function changesContent({ action, fields }: Operation): boolean {
  return action === 'replace' || fields.some(({ path }) => parseKubePath(path)[0] !== 'metadata');
}

/** Returns to the last good revision. A first install has none, so what it created is removed instead. */
async function undo(
  failure: ReleaseError,
  session: Session,
  { ledger, existing, isFirstInstall }: Start,
  { consent, references, timeoutMs }: UpOptions,
): Promise<ReleaseError> {
  const good = lastGoodRevision(ledger);
  if (!good && !isFirstInstall) return new ReleaseError(failure, 'failed', [NOTHING_TO_RETURN_TO]);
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
  // The time tells attempts apart, since another run may have tried the same revision again.
  if (current.latest?.time === failed.latest?.time) return;
  throw new WorkError('Another run has shipped the app since, so its revision was left as it is.', {
    code: 'rollback/overtaken',
    next: 'See `keelson history`.',
  });
}

function duringRollback(problem: Problem): Problem {
  return { ...problem, message: `The rollback failed too. ${problem.message}` };
}
