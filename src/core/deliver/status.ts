import type { App } from './app.js';
import { type HealthReport, judge } from './health/judge.js';
import { Lease } from './lease.js';
import type { Revision } from './ledger/format.js';
import { Ledger } from './ledger/ledger.js';
import { type Placed, placed } from './plan/summary.js';
import type { Session } from './session.js';

export interface RevisionSummary extends Pick<Revision, 'status' | 'time' | 'objects' | 'note'> {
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
  const entries = [...ledger.entries.values()];
  const verdicts = await judge(
    session.clusters,
    entries.map(({ address }) => address),
    ledger.checks,
  );
  const objects = verdicts.map(({ address, report }, index) => {
    return { ...report, ...placed(address), retired: entries[index]?.retired };
  });
  const latest = (await revisionsOf(ledger, session)).at(-1);
  const isWell = objects.every(({ state, retired }) => retired || state === 'healthy');
  return { app: session.app, latest, healthy: isWell && latest?.status === 'succeeded', objects };
}

/** A killed run could not say that it had stopped, but its lease has run out. */
async function revisionsOf(ledger: Ledger, session: Session): Promise<RevisionSummary[]> {
  const wasKilled = ledger.latest?.status === 'running' && !(await Lease.seemsHeld(session));
  return ledger.revisions.map(({ number, status, time, objects, note, snapshot }) => ({
    revision: number,
    status: status === 'running' && wasKilled ? 'interrupted' : status,
    time,
    objects,
    note,
    restorable: snapshot !== undefined,
  }));
}
