import { settings } from '@oclif/core';
import { dispatch } from './cli/dispatch.js';
import { reportFailure } from './cli/failure.js';

export async function main(argv: string[]): Promise<void> {
  // oclif would otherwise look for a tsconfig and load the TypeScript compiler.
  settings.enableAutoTranspile = false;
  const fail = (error: unknown): void => {
    process.exitCode = reportFailure(error, argv.includes('--json'));
  };
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    // A reader such as `head` has all that it wants.
    if (error.code !== 'EPIPE') process.exitCode = reportFailure(error, false);
    process.exit();
  });
  process.on('uncaughtException', (error) => {
    fail(error);
    process.exit();
  });
  await dispatch(argv).catch(fail);
}
