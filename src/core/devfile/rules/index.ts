import { CommandIndex } from '../command-index.js';
import { itemsIn, LIST_SECTIONS } from '../content/sections.js';
import type { Devfile } from '../model/devfile.js';
import { at } from '../places.js';
import { aside, quote, type Report } from '../report.js';
import { checkCommands } from './commands.js';
import { checkComponents } from './components.js';
import { checkEvents } from './events.js';
import { checkGitSources } from './git.js';

/** Checks the rules that a schema cannot express. They apply to the flattened devfile, not to each file. */
export function checkRules(devfile: Devfile, report: Report): void {
  const { components = [], events = {} } = devfile;
  const commands = new CommandIndex(devfile.commands);
  checkUniqueKeys(devfile, report);
  checkComponents(components, report);
  checkCommands(commands, components, report);
  checkEvents(events, commands, report);
  checkGitSources(devfile, report);
}

function checkUniqueKeys(devfile: Devfile, report: Report): void {
  for (const section of LIST_SECTIONS) {
    const firsts = new Map<unknown, object>();
    for (const item of itemsIn(devfile, section)) {
      const first = firsts.get(item[section.key]);
      if (!first) {
        firsts.set(item[section.key], item);
        continue;
      }
      const name = quote(String(item[section.key]));
      report.error('duplicate', {
        message: `There is already a ${section.noun} ${name}${aside(at(first, section.key))}.`,
        at: at(item, section.key),
        next: 'Rename or remove one of the two.',
      });
    }
  }
}
