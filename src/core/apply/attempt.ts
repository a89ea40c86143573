import type { Revision } from '../ledger/format.js';
import type { Ledger } from '../ledger/ledger.js';
import { KeelsonError, messageOf } from '../objects/errors.js';
import type { WriteContext } from './context.js';

/** Enough of an error for `history` to show. */
export const NOTE_LENGTH = 300;

/** Does the work of a revision, records a failure in it, and saves the ledger however the work ends. */
export async function attemptRevision(
  ledger: Ledger,
  revision: Revision,
  context: WriteContext,
  work: () => Promise<void>,
): Promise<void> {
  try {
    await work();
  } catch (error) {
    const { aborted } = context.session.signal;
    revision.status = aborted ? 'interrupted' : 'failed';
    if (!aborted) revision.note = messageOf(error).split('\n')[0]?.slice(0, NOTE_LENGTH);
    // What was saved before the writes already lists every object, so the first error is the one to report.
    const isUnreachable = error instanceof KeelsonError && error.code === 'cluster/unreachable';
    if (!isUnreachable) await saveLedger(ledger, context).catch(() => {});
    throw error;
  }
  await saveLedger(ledger, context);
}

/** Like any other write, this is made only while the lease is held. */
export async function saveLedger(ledger: Ledger, { lease }: WriteContext): Promise<void> {
  await lease.confirm();
  await ledger.save();
}
