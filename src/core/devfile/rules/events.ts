import type { CommandIndex } from '../command-index.js';
import type { Command, Events } from '../model/commands.js';
import { at } from '../places.js';
import { quote, type Report } from '../report.js';
import { adviceOnId } from './commands.js';

const EVENT_COMMANDS: Readonly<Record<keyof Events, 'apply' | 'exec'>> = {
  preStart: 'apply',
  postStart: 'exec',
  preStop: 'exec',
  postStop: 'apply',
};

export function checkEvents(events: Events, commands: CommandIndex, report: Report): void {
  for (const [event, ids] of Object.entries(events)) checkEvent(event as keyof Events, ids, commands, report);
}

function checkEvent(
  event: keyof Events,
  ids: readonly string[],
  commands: CommandIndex,
  report: Report,
): void {
  const type = EVENT_COMMANDS[event];
  const seen = new Set<Command>();
  for (const [index, id] of ids.entries()) {
    const bound = commands.find(id);
    if (!bound) {
      const message = `The ${event} event runs ${quote(id)}, which does not exist.`;
      report.error('unknown-command', {
        message,
        at: at(ids, index),
        next: adviceOnId(id, commands, report),
      });
    }
    for (const command of commands.expand([id], seen)) {
      if (command.composite || command[type]) continue;
      const through = command === bound ? '' : ` through ${quote(id)}`;
      report.error('wrong-event-command', {
        message: `The ${event} event runs ${quote(command.id)}${through}, but takes only ${type} commands.`,
        at: at(ids, index),
        next: 'Bind apply commands to preStart or postStop, and exec commands to postStart or preStop.',
      });
    }
  }
}
