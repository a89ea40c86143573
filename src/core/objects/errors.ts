import { append } from './data.js';
import type { Origin } from './origin.js';

/** One thing that is wrong: where it is, what it is and what to do next. */
export interface Problem {
  severity: 'error' | 'warning';
  /** `area/what`, such as `yaml/syntax`. Scripts match on it, so a released code never changes. */
  code: string;
  message: string;
  at?: Origin;
  next?: string;
}

export interface ErrorDetails {
  code: string;
  at?: Origin;
  next?: string;
  cause?: unknown;
  /** Several problems to report together. The error's own fields are then those of the first error among them. */
  problems?: readonly Problem[];
}

/** A failure that Keelson can explain. Any other class of error that reaches the CLI's handler is a bug. */
export abstract class KeelsonError extends Error {
  readonly code: string;
  readonly at?: Origin;
  readonly next?: string;
  readonly #problems?: readonly Problem[];

  constructor(message: string, details: ErrorDetails) {
    super(message, { cause: details.cause });
    this.code = details.code;
    this.at = details.at;
    this.next = details.next;
    this.#problems = details.problems;
  }

  get problems(): readonly Problem[] {
    const { code, message, at, next } = this;
    return this.#problems ?? [{ severity: 'error', code, message, at, next }];
  }
}

/** Wrong usage or unusable input. */
export class UserError extends KeelsonError {}

/** The input was usable and the work ran, but failed: a refused plan, an unreachable cluster, a timeout. */
export class WorkError extends KeelsonError {}

/** Throws all the problems if any is an error. Warnings alone pass. */
export function throwIfErrors(problems: readonly Problem[]): void {
  const first = problems.find((problem) => problem.severity === 'error');
  if (first) throw new UserError(first.message, { ...first, problems });
}

/** As `throwIfErrors`, for work that ran and failed. It leaves out the warnings, which have been shown. */
export function failIfErrors(problems: readonly Problem[]): void {
  const errors = problems.filter((problem) => problem.severity === 'error');
  const [first] = errors;
  if (first) throw new WorkError(first.message, { ...first, problems: errors });
}

/** Runs one piece of a larger job, adding its user errors to `problems` so that the rest can go on. */
export async function collectProblems<T>(
  problems: Problem[],
  work: () => T | Promise<T>,
): Promise<T | undefined> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    append(problems, error.problems);
    return undefined;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `ENOENT` or `ECONNRESET` of an error that Node raised. */
export function systemCodeOf(error: unknown): string | undefined {
  if (error instanceof Error && 'code' in error && typeof error.code === 'string') return error.code;
  return undefined;
}
