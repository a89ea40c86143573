import { KeelsonError, messageOf, systemCodeOf, WorkError } from '../core/objects/errors.js';
import { ReleaseError } from '../core/release/outcome.js';
import { printJson, printNote } from '../ui/output.js';
import { printProblems } from '../ui/problems.js';
import { EXIT } from './exit-codes.js';
import { isOclifError, usageError } from './usage.js';

/** What to do about faults of the machine, which any write or read can meet. */
const SYSTEM_ADVICE: Readonly<Record<string, string>> = {
  ENOSPC: 'Free some disk space and run the command again.',
  EDQUOT: 'Free some disk space and run the command again.',
  EROFS: 'Write to a folder that is not read-only.',
  EACCES: 'Check the permissions of the path.',
  EPERM: 'Check the permissions of the path.',
  EMFILE: 'Raise the limit on open files with `ulimit -n`.',
};

/** The one error handler: prints any failure, as text or JSON, and gives the exit code. */
export function reportFailure(thrown: unknown, json: boolean): number {
  const error = asKeelsonError(thrown);
  if (!error) return reportBug(thrown, json);
  if (json) {
    const { code, message, at, next, problems } = error;
    const outcome = error instanceof ReleaseError ? error.outcome : undefined;
    printJson({ outcome, error: { code, message, at, next, problems } });
  } else {
    printProblems(error.problems);
  }
  return error instanceof WorkError ? EXIT.failed : EXIT.usage;
}

function asKeelsonError(error: unknown): KeelsonError | undefined {
  if (error instanceof KeelsonError) return error;
  if (isOclifError(error)) return usageError(error);
  const next = SYSTEM_ADVICE[systemCodeOf(error) ?? ''];
  return next ? new WorkError(messageOf(error), { code: 'system', next, cause: error }) : undefined;
}

function reportBug(error: unknown, json: boolean): number {
  const next =
    'This is a bug in Keelson. Please report it with this stack trace and the command that you ran.';
  if (json) printJson({ error: { code: 'bug', message: messageOf(error), next } });
  printNote(`${error instanceof Error ? error.stack : String(error)}\n${next}`);
  return EXIT.bug;
}
