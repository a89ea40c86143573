import type { Command, Hook } from '@oclif/core';
import { UserError } from '../../core/objects/errors.js';
import { nearest } from '../../core/objects/suggest.js';
import { isInteractive } from '../../ui/output.js';

/** What kubectl, Helm, Terraform and vela call our commands. */
const OTHER_NAMES = new Map([
  ['apply', 'up'],
  ['deploy', 'up'],
  ['install', 'up'],
  ['upgrade', 'up'],
  ['delete', 'down'],
  ['destroy', 'down'],
  ['uninstall', 'down'],
  ['plan', 'diff'],
  ['live-diff', 'diff'],
  ['template', 'synth'],
  ['dry-run', 'synth'],
  ['lint', 'graph:check'],
  ['check', 'graph:check'],
  ['show', 'def:show'],
]);

/** On a terminal, oclif's plugin offers to run the nearest command. In a script it would name none. */
const commandNotFound: Hook.CommandNotFound = async function (options) {
  const visible = options.config.commands.filter((command) => !command.hidden);
  const ids = visible.map((command) => command.id);
  const renamed = OTHER_NAMES.get(options.id.split(':')[0] ?? '');
  const meant = renamed ?? nearest(options.id, ids);
  if (meant && !renamed && isInteractive()) {
    const plugin = await import('@oclif/plugin-not-found');
    return plugin.default.call(this, options);
  }
  const next = meant ? `Did you mean "keelson ${asTyped(meant)}"?` : adviceFor(options.id, visible);
  throw new UserError(`"${asTyped(options.id)}" is not a keelson command.`, { code: 'usage', next });
};

/** oclif takes a word after a command that has no arguments for a subcommand. Mostly it is a source. */
function adviceFor(id: string, commands: readonly Command.Loadable[]): string {
  const words = id.split(':');
  const lastWord = words.pop();
  const command = commands.find((each) => each.id === words.join(':'));
  if (!command?.flags.file) return 'Run `keelson --help` for the list.';
  const typed = `keelson ${asTyped(command.id)}`;
  const asSource = `To name a source, write \`${typed} -f ${lastWord}\`.`;
  return command.flags.name ? `${asSource} To name an app, \`${typed} --name ${lastWord}\`.` : asSource;
}

function asTyped(id: string): string {
  return id.replaceAll(':', ' ');
}

export default commandNotFound;
