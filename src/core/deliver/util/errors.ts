import { hasReason } from '../../cluster/errors.js';
import { type Problem, UserError, WorkError } from '../../objects/errors.js';
import type { Origin } from '../../objects/origin.js';
import { type Address, describeAddress } from '../model/address.js';

/** As `throwIfErrors`, for work that ran and failed. It leaves out the warnings, which have been shown. */
export function failIfErrors(problems: readonly Problem[]): void {
  const errors = problems.filter((problem) => problem.severity === 'error');
  const [first] = errors;
  if (first) throw new WorkError(first.message, { ...first, problems: errors });
}

/** Whether the next request would fail as this one did, whatever its object. */
export function endsTheRun(error: unknown): boolean {
  return (
    hasReason(error, 'Unreachable', 'Unauthorized') ||
    (error instanceof UserError && error.code === 'lease/lost')
  );
}

/** The failure of one object's request, as a problem that names the object. A bug is rethrown. */
export function problemWith(address: Address, verb: string, error: unknown, at?: Origin): Problem {
  if (!(error instanceof UserError)) throw error;
  const message = `Cannot ${verb} ${describeAddress(address)}: ${error.message}`;
  return { severity: 'error', code: error.code, message, at, next: error.next };
}
