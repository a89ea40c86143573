import { type Interfaces, Plugin, run, settings } from '@oclif/core';
import { reportFailure } from './cli/failure.js';
import { packagePath } from './core/objects/package.js';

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
  await run(argv, await oclifOptions(argv[0])).catch(fail);
}

/** Our own commands start sooner without oclif's plugins, which only help and completion need. */
async function oclifOptions(firstWord: string | undefined): Promise<Interfaces.Options> {
  const options = { root: packagePath(), userPlugins: false, devPlugins: false };
  const keelson = new Plugin({ root: options.root, isRoot: true });
  await keelson.load();
  const isOurs = keelson.commandIDs.some((id) => id !== 'help' && id.split(':')[0] === firstWord);
  return isOurs ? { ...options, plugins: new Map([[keelson.name, keelson]]) } : options;
}
