import { describeApp } from '../ledger/app.js';
import type { Revision } from '../ledger/format.js';
import { Ledger, lastGoodAmong } from '../ledger/ledger.js';
import type { Session } from '../ledger/session.js';
import { resourcesOf } from '../ledger/snapshot.js';
import { UserError } from '../objects/errors.js';
import { type PlanOptions, planRelease } from '../plan/plan.js';
import type { Release } from '../plan/release.js';
import { type PlanSummary, summarise } from '../plan/summary.js';
import { inServedVersions } from './served-versions.js';
import { type ShipOptions, type ShipResult, ship } from './ship.js';

/** Ships an earlier revision again, as a new one. */
export async function rollback(
  session: Session,
  number: number | undefined,
  options: ShipOptions,
): Promise<ShipResult> {
  return ship(session, await releaseOfRevision(session, number), withEmptyAllowed(options));
}

/** Says what `rollback` would do, and writes nothing. */
export async function planRollback(
  session: Session,
  number: number | undefined,
  options: PlanOptions,
): Promise<PlanSummary> {
  return summarise(
    await planRelease(session, await releaseOfRevision(session, number), withEmptyAllowed(options)),
  );
}

/** The last good revision before the latest. */
export function lastGoodRevision({ revisions }: Ledger): Revision | undefined {
  return lastGoodAmong(revisions.slice(0, -1));
}

/** The target of a rollback that was stopped. The last good revision would now be the one that it was leaving. */
function unfinishedRollback({ latest }: Ledger): number | undefined {
  return latest?.status === 'running' || latest?.status === 'interrupted' ? latest.restores : undefined;
}

async function releaseOfRevision(session: Session, number: number | undefined): Promise<Release> {
  const ledger = await Ledger.openExisting(session);
  const usable = ledger.revisions.filter(({ snapshot }) => snapshot);
  const chosen = usable.find((each) => each.number === (number ?? unfinishedRollback(ledger)));
  const revision = number === undefined ? (chosen ?? lastGoodRevision(ledger)) : chosen;
  if (!revision?.snapshot) throw noSuchRevision(session, number, usable);
  const stored = await ledger.readSnapshot(revision.snapshot);
  const { snapshot, findings } = await inServedVersions(stored, session.clusters);
  return {
    resources: resourcesOf(snapshot),
    healthChecks: snapshot.checks,
    commit: revision.commit,
    restores: { ...revision, digest: await ledger.unsealedDigest(revision) },
    findings,
  };
}

/** A revision that had no objects can be restored like any other. */
function withEmptyAllowed<T extends PlanOptions>(options: T): T {
  return { ...options, consent: { ...options.consent, allowEmpty: true } };
}

function noSuchRevision(
  { app }: Session,
  number: number | undefined,
  usable: readonly Revision[],
): UserError {
  const which = number === undefined ? 'no earlier revision' : `no revision ${number}`;
  const choices = usable.map((revision) => revision.number).join(', ');
  return new UserError(`${describeApp(app)} has ${which} that succeeded.`, {
    code: 'rollback/no-revision',
    next: choices
      ? `The revisions that can be restored: ${choices}.`
      : 'Fix the sources and run `keelson up`.',
  });
}
