import { hasReason } from '../../cluster/errors.js';
import { type Problem, UserError, WorkError } from '../../objects/errors.js';
import type { Origin } from '../../objects/origin.js';
import { type Address, describeAddress } from '../model/address.js';

/** Everything that made a run refuse or fail. Its own fields are those of the first problem. */
class DeliveryError extends WorkError {
  readonly #problems: readonly Problem[];

  constructor(first: Problem, all: readonly Problem[]) {
    super(first.message, first);
    this.#problems = all;
  }

  override get problems(): readonly Problem[] {
    return this.#problems;
  }
}

export function failIfErrors(problems: readonly Problem[]): void {
  const errors = problems.filter((problem) => problem.severity === 'error');
  if (errors[0]) throw new DeliveryError(errors[0], errors);
}

/** Whether the next request would fail as this one did, whatever its object. */
export function endsTheRun(error: unknown): boolean {
  return (
    hasReason(error, 'Unreachable', 'Unauthorized') ||
    (error instanceof UserError && error.code === 'lease/lost')
  );
}

/** The failure of one object's request, as a problem that names the object. A bug is thrown on. */
export function problemWith(address: Address, verb: string, error: unknown, at?: Origin): Problem {
  if (!(error instanceof UserError)) throw error;
  const message = `Cannot ${verb} ${describeAddress(address)}: ${error.message}`;
  return { severity: 'error', code: error.code, message, at, next: error.next };
}
