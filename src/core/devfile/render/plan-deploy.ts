import { CommandIndex } from '../command-index.js';
import type { Command } from '../model/commands.js';
import type { Component } from '../model/components.js';
import type { Devfile } from '../model/devfile.js';
import { at } from '../places.js';
import { joinWords, quote, type Report } from '../report.js';
import type { Plan } from './plan.js';

/** Plans the components that the default deploy command applies. */
export function planDeploy(devfile: Devfile, report: Report): Plan {
  const commands = new CommandIndex(devfile.commands);
  const deploy = deployCommand(devfile, commands, report);
  const byName = new Map(devfile.components?.map((component) => [component.name, component]));
  const applied = new Set<Component>();
  for (const command of commands.expand(deploy ? [deploy.id] : [], new Set())) {
    const component = byName.get(command.apply?.component ?? '');
    if (component && !component.container) {
      applied.add(component);
    } else if (!command.composite) {
      report.warn('not-rendered', {
        message: `The deploy step ${quote(command.id)} is not run: only manifests are applied.`,
        at: at(command, 'id'),
        next: 'Run it yourself, or make it a Job in a kubernetes component.',
      });
    }
  }
  const images = [...applied].filter(({ image }) => image);
  return { pods: [], claims: [], images, manifests: [...applied].filter(({ image }) => !image) };
}

function deployCommand(devfile: Devfile, commands: CommandIndex, report: Report): Command | undefined {
  const chosen = commands.defaultOf('deploy');
  if (chosen) return chosen;
  const group = commands.groups().get('deploy') ?? [];
  const ids = group.map(({ id }) => quote(id));
  report.error('no-deploy-command', {
    message: 'The devfile has no default deploy command.',
    at: at(devfile, 'commands'),
    next:
      group.length > 0
        ? `Set \`isDefault: true\` on ${joinWords(ids, 'or')}.`
        : 'Give an apply command `group: {kind: deploy}`, or leave out --deploy.',
  });
  return undefined;
}
