import { hasReason } from '../../cluster/errors.js';
import type { Lease } from '../ledger/lease.js';
import type { Ledger } from '../ledger/ledger.js';

/** Does the work, and saves the ledger however it ends. */
export async function savingLedger(ledger: Ledger, lease: Lease, work: () => Promise<void>): Promise<void> {
  async function save(): Promise<void> {
    await lease.confirm();
    await ledger.save();
  }
  try {
    await work();
  } catch (error) {
    // What was saved before the writes already lists every object, so the first error is the one to tell.
    if (!hasReason(error, 'Unreachable')) await save().catch(() => {});
    throw error;
  }
  await save();
}
