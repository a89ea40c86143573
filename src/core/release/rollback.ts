import type { RunOptions } from '../apply/approval.js';
import { describeApp } from '../ledger/app.js';
import type { Revision, Snapshot } from '../ledger/format.js';
import { Ledger } from '../ledger/ledger.js';
import type { Session } from '../ledger/session.js';
import { append } from '../objects/data.js';
import { UserError } from '../objects/errors.js';
import type { SourcedObject } from '../objects/object.js';
import type { Resource } from '../objects/resource.js';
import { type UpResult, up } from './up.js';

/** Ships an earlier revision again, as a new one. By default, the last one that worked before the latest. */
export async function rollback(
  session: Session,
  number: number | undefined,
  options: RunOptions,
): Promise<UpResult> {
  const ledger = await Ledger.openExisting(session);
  const usable = ledger.revisions.filter(({ snapshot }) => snapshot);
  const revision = usable.findLast((candidate) =>
    number === undefined ? candidate !== ledger.latest : candidate.number === number,
  );
  if (!revision?.snapshot) throw noSuchRevision(session, number, usable);
  const snapshot = await ledger.readSnapshot(revision.snapshot);
  const release = { objects: objectsOf(snapshot), checks: snapshot.checks, restores: revision };
  return up(session, release, { ...options, consent: { ...options.consent, allowEmpty: true } });
}

/** Each wave waits for the one before, which keeps the order that the sources had asked for. */
function objectsOf({ waves }: Snapshot): Resource[] {
  const objects: Resource[] = [];
  let previous: SourcedObject[] = [];
  for (const wave of waves.filter(({ length }) => length > 0)) {
    const after = [previous];
    const wanted = wave.map(({ object, cluster, policy }) => ({
      source: { object, origin: {}, after },
      cluster,
      policy,
    }));
    append(objects, wanted);
    previous = wanted.map(({ source }) => source);
  }
  return objects;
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
