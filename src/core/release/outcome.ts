import { KeelsonError, type Problem, WorkError } from '../objects/errors.js';

/** How a run ended well. `applied` means that nobody waited for health. */
export type SuccessOutcome = 'succeeded' | 'applied' | 'suspended';

/** `refused` means that nothing was written. */
export type FailureOutcome = 'refused' | 'failed' | 'rolled-back';

/** A failed `up`, `rollback` or `down`. It tells a script whether the cluster was changed. */
export class ReleaseError extends WorkError {
  readonly outcome: FailureOutcome;

  /** `further` are the problems of what was tried after the failure. */
  constructor(cause: KeelsonError, outcome: FailureOutcome, further: readonly Problem[] = []) {
    const { code, message, at, next, problems } = cause;
    super(message, { code, at, next, cause, problems: [...problems, ...further] });
    this.outcome = outcome;
  }
}

/** Gives an outcome to a failure of `work` that has none yet. Unusable input before any write stays a `UserError`. */
export async function failingAs<T>(outcome: 'refused' | 'failed', work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    const isFailure = outcome === 'failed' ? error instanceof KeelsonError : error instanceof WorkError;
    if (!isFailure || error instanceof ReleaseError) throw error;
    throw new ReleaseError(error as KeelsonError, outcome);
  }
}
