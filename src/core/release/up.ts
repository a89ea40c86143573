import type { Ledger } from '../ledger/ledger.js';
import type { Session } from '../ledger/session.js';
import { KeelsonError, type Problem, WorkError } from '../objects/errors.js';
import { isMetadataPath } from '../objects/field-path.js';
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

const ADVICE_AFTER_ROLLBACK = new Map([
  ['up/unhealthy', 'Fix it and run `keelson up` again.'],
  ['up/timeout', 'Fix it and run `keelson up` again, or allow a longer --timeout.'],
]);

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
  return action === 'replace' || fields.some(({ path }) => !isMetadataPath(path));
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
  return new ReleaseError(withoutRollbackAdvice(failure), 'rolled-back');
}

/** A wait that fails suggests `keelson rollback`, which has been done by now. */
function withoutRollbackAdvice(failure: KeelsonError): KeelsonError {
  const adviceFor = ({ code, next }: Pick<Problem, 'code' | 'next'>): string | undefined =>
    ADVICE_AFTER_ROLLBACK.get(code) ?? next;
  const problems = failure.problems.map((problem) => ({ ...problem, next: adviceFor(problem) }));
  const { message, code, at } = failure;
  return new WorkError(message, { code, at, next: adviceFor(failure), problems, cause: failure });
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
