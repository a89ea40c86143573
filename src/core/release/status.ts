import { HealthReader } from '../apply/wait/health-reader.js';
import type { HealthReport } from '../health/report.js';
import type { App } from '../ledger/app.js';
import type { Entry, Revision } from '../ledger/format.js';
import { Lease } from '../ledger/lease.js';
import { Ledger } from '../ledger/ledger.js';
import type { Session } from '../ledger/session.js';
import { groupBy } from '../objects/collections.js';
import { concurrently } from '../objects/concurrency.js';
import { KeelsonError } from '../objects/errors.js';
import { type Placed, placed } from '../plan/summary.js';

export interface RevisionSummary
  extends Pick<Revision, 'status' | 'time' | 'objects' | 'note' | 'message' | 'commit' | 'images'> {
  revision: number;
  /** Whether `rollback` can go back to it. */
  restorable: boolean;
}

export interface ObjectStatus extends Placed, HealthReport {
  /** No longer in the sources, but not deleted. It does not count towards the app's health. */
  retired?: boolean;
}

export interface AppStatus {
  app: App;
  latest?: RevisionSummary;
  healthy: boolean;
  objects: ObjectStatus[];
}

export async function history(session: Session): Promise<{ app: App; revisions: RevisionSummary[] }> {
  return { app: session.app, revisions: await revisionsOf(await Ledger.openExisting(session), session) };
}

export async function status(session: Session): Promise<AppStatus> {
  const ledger = await Ledger.openExisting(session);
  // A hook has done its work, and may have been deleted since.
  const entries = [...ledger.entries.values()].filter(({ hook }) => !hook);
  const byCluster = groupBy(entries, ({ address }) => address.cluster);
  const statuses = await concurrently(byCluster.values(), (some) => statusOf(some, ledger, session));
  const objects = statuses.flat();
  const latest = (await revisionsOf(ledger, session)).at(-1);
  const allHealthy = objects.every(({ state, retired }) => retired || state === 'healthy');
  const isShipped = latest?.status === 'succeeded' || latest?.status === 'applied';
  return { app: session.app, latest, healthy: allHealthy && isShipped, objects };
}

/** A cluster that is out of reach must not hide how the others are. */
async function statusOf(
  entries: readonly Entry[],
  ledger: Ledger,
  session: Session,
): Promise<ObjectStatus[]> {
  try {
    const results = await new HealthReader(session.clusters, ledger.checks).read(entries);
    return results.map(({ subject, report }) => {
      return { ...report, ...placed(subject.address), retired: subject.retired };
    });
  } catch (error) {
    if (!(error instanceof KeelsonError)) throw error;
    const { message } = error;
    return entries.map(({ address, retired }) => ({
      ...placed(address),
      state: 'unknown',
      message,
      retired,
    }));
  }
}

/** A killed run could not say that it had stopped, but its lease has run out. */
async function revisionsOf(ledger: Ledger, session: Session): Promise<RevisionSummary[]> {
  const wasKilled = ledger.latest?.status === 'running' && !(await Lease.seemsHeld(session));
  return ledger.revisions.map(
    ({ number, status, time, objects, note, message, commit, images, snapshot }) => ({
      revision: number,
      status: status === 'running' && wasKilled ? 'interrupted' : status,
      time,
      objects,
      note,
      message,
      commit,
      images,
      restorable: snapshot !== undefined,
    }),
  );
}
