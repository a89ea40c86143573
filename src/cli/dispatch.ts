import { existsSync, readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { type Command, type Interfaces, Plugin, run } from '@oclif/core';
import { packagePath } from '../core/objects/package.js';

const HELP_WORDS = ['help', '--help', '-h'];
const COMMAND_WORD = /^(?!index$)[a-z]+$/;

/**
 * Runs the command that the arguments name. oclif's `run` first loads its plugins and sorts every command, which
 * takes a fifth of a short run. So it gets only help, completion and what may be a mistake.
 */
export async function dispatch(argv: string[]): Promise<void> {
  const options = { root: packagePath(), userPlugins: false, devPlugins: false };
  const named = argv.some((word) => HELP_WORDS.includes(word)) ? undefined : await commandIn(argv);
  if (named)
    await named.command.run(named.rest, { ...options, plugins: await withoutCommands(options.root) });
  else await run(argv, options);
}

async function commandIn(argv: string[]): Promise<{ command: Command.Class; rest: string[] } | undefined> {
  for (const length of [2, 1]) {
    const words = argv.slice(0, length);
    const file = fileOfCommand(words);
    if (!file) continue;
    const command: Command.Class = (await import(pathToFileURL(file).href)).default;
    const rest = argv.slice(length);
    // oclif suggests the nearest command for `graph chek`.
    const mayBeMistyped = rest[0]?.startsWith('-') === false && Object.keys(command.args).length === 0;
    return mayBeMistyped ? undefined : { command, rest };
  }
  return undefined;
}

function fileOfCommand(words: readonly string[]): string | undefined {
  if (!words.every((word) => COMMAND_WORD.test(word))) return undefined;
  const path = packagePath('lib', 'commands', ...words);
  return [`${path}.js`, `${path}/index.js`].find(existsSync);
}

/** Keelson as oclif sees it, with its name and version but no list of commands. */
async function withoutCommands(root: string): Promise<Interfaces.Options['plugins']> {
  const { name, version, oclif } = JSON.parse(readFileSync(packagePath('package.json'), 'utf8'));
  const pjson = { name, version, oclif: { bin: oclif.bin } };
  const keelson = new Plugin({ root, isRoot: true, pjson, ignoreManifest: true });
  await keelson.load();
  return new Map([[name, keelson]]);
}
