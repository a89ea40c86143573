import { Command } from '@oclif/core';
import type { Problem } from '../core/objects/errors.js';
import { printJson, printResult } from '../ui/output.js';
import { printProblems } from '../ui/problems.js';
import { EXIT } from './exit-codes.js';
import { isOclifError, usageError } from './usage.js';

/** The base of every command. What `run` returns is what `--json` prints. */
export abstract class KeelsonCommand extends Command {
  static override enableJsonFlag = true;

  /** Prints the result as text. Under `--json` it is not even rendered. */
  protected print(render: () => string): void {
    if (!this.jsonEnabled()) printResult(render());
  }

  /** Prints warnings on stderr, also under `--json`. */
  protected report(problems: readonly Problem[]): void {
    printProblems(problems);
  }

  /** For work that ran and found problems: the result is still printed, and the exit code is 1. */
  protected markFailed(): void {
    process.exitCode = EXIT.failed;
  }

  protected override logJson(result: unknown): void {
    printJson(result);
  }

  /** Leaves every error to the handler in `main`. */
  protected override async catch(error: unknown): Promise<never> {
    throw isOclifError(error) ? usageError(error, Object.keys(this.ctor.flags ?? {})) : error;
  }
}
