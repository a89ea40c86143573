import { hasReason } from '../cluster/errors.js';
import { type Address, describeAddress } from '../ledger/address.js';
import { KeelsonError, type Problem } from '../objects/errors.js';
import type { Origin } from '../objects/origin.js';

/** Whether the next request would fail as this one did, whatever its object. */
export function endsTheRun(error: unknown): boolean {
  return (
    hasReason(error, 'Unreachable', 'Unauthorized') ||
    (error instanceof KeelsonError && error.code === 'lease/lost')
  );
}

/** The failure of one object's request, as a problem that names the object. A bug is rethrown. */
export function problemWith(address: Address, verb: string, error: unknown, at?: Origin): Problem {
  if (!(error instanceof KeelsonError)) throw error;
  const message = `Cannot ${verb} ${describeAddress(address)}: ${error.message}`;
  return { severity: 'error', code: error.code, message, at, next: error.next };
}
