import type { Hook } from '@oclif/core';
import { UserError } from '../../core/objects/errors.js';
import { nearest } from '../../core/objects/suggest.js';
import { isInteractive } from '../../ui/output.js';

/** On a terminal, oclif's plugin offers to run the nearest command. In a script it would name none. */
const commandNotFound: Hook.CommandNotFound = async function (options) {
  const visible = options.config.commands.filter((command) => !command.hidden);
  const meant = nearest(
    options.id,
    visible.map((command) => command.id),
  );
  if (meant && isInteractive()) {
    const plugin = await import('@oclif/plugin-not-found');
    return plugin.default.call(this, options);
  }
  throw new UserError(`"${asTyped(options.id)}" is not a keelson command.`, {
    code: 'usage',
    next: meant ? `Did you mean "keelson ${asTyped(meant)}"?` : 'Run `keelson --help` for the list.',
  });
};

function asTyped(id: string): string {
  return id.replaceAll(':', ' ');
}

export default commandNotFound;
