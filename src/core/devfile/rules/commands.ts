import { type CommandIndex, groupOf } from '../command-index.js';
import { DEVFILE_LIMITS } from '../limits.js';
import type { Command } from '../model/commands.js';
import type { Component } from '../model/components.js';
import { at } from '../places.js';
import { joinWords, quote, type Report } from '../report.js';

const TARGETS = {
  exec: ['container'],
  apply: ['container', 'kubernetes', 'openshift', 'image'],
} as const;

export function checkCommands(
  commands: CommandIndex,
  components: readonly Component[],
  report: Report,
): void {
  const check = new CommandCheck(commands, components, report);
  for (const command of commands.all) check.isValid(command);
  checkGroups(commands, report);
}

/** Checks each command once, even if several composite commands refer to it. */
class CommandCheck {
  readonly #verdicts = new Map<Command, boolean>();
  readonly #components: ReadonlyMap<string, Component>;
  /** The composite commands that lead to the command being checked. */
  readonly #trail: Command[] = [];

  constructor(
    private readonly commands: CommandIndex,
    components: readonly Component[],
    private readonly report: Report,
  ) {
    this.#components = new Map(components.map((component) => [component.name, component]));
  }

  isValid(command: Command): boolean {
    const verdict =
      this.#verdicts.get(command) ??
      (this.#hasTarget(command, 'exec') && this.#hasTarget(command, 'apply') && this.#hasValidSteps(command));
    this.#verdicts.set(command, verdict);
    return verdict;
  }

  #hasTarget(command: Command, type: keyof typeof TARGETS): boolean {
    const body = command[type];
    if (!body) return true;
    const suits = (component?: Component): boolean => TARGETS[type].some((kind) => component?.[kind]);
    const target = this.#components.get(body.component);
    if (suits(target)) return true;
    const kinds = joinWords(TARGETS[type], 'or');
    const suitable = (): string[] => [...this.#components.values()].filter(suits).map(({ name }) => name);
    const verb = type === 'exec' ? 'runs in' : 'applies';
    const fault = target ? `is not a ${kinds} component` : 'does not exist';
    this.report.error(target ? 'wrong-component' : 'unknown-component', {
      message: `The command ${quote(command.id)} ${verb} ${quote(body.component)}, which ${fault}.`,
      at: at(body, 'component'),
      next: this.report.suggest(body.component, suitable) ?? adviceOnTarget(body.component, kinds),
    });
    return false;
  }

  #hasValidSteps(command: Command): boolean {
    const ids = command.composite?.commands ?? [];
    this.#trail.push(command);
    let isValid = true;
    for (const [index, id] of ids.entries()) {
      const fault = this.#faultOfStep(id);
      if (!fault) continue;
      const message = `The composite ${quote(command.id)} runs ${quote(id)}, which ${fault.what}.`;
      this.report.error(fault.code, { message, at: at(ids, index), next: fault.next });
      isValid = false;
    }
    this.#trail.pop();
    return isValid;
  }

  #faultOfStep(id: string): { code: string; what: string; next: string } | undefined {
    const step = this.commands.find(id);
    if (!step) {
      const next = adviceOnId(id, this.commands, this.report);
      return { code: 'unknown-command', what: 'does not exist', next };
    }
    if (this.#trail.includes(step)) {
      const cycle = [...this.#trail.slice(this.#trail.indexOf(step)), step].map((command) => command.id);
      return {
        code: 'command-cycle',
        what: `closes a cycle: ${cycle.join(' → ')}`,
        next: 'Remove one step.',
      };
    }
    if (this.#trail.length > DEVFILE_LIMITS.compositeNesting) {
      const what = `lies past the limit of ${DEVFILE_LIMITS.compositeNesting} nested composites`;
      return { code: 'limit', what, next: 'List the commands in fewer composites.' };
    }
    if (this.isValid(step)) return undefined;
    return { code: 'invalid-command', what: 'is not valid', next: `Fix the error in ${quote(step.id)}.` };
  }
}

function adviceOnTarget(name: string, kinds: string): string {
  if (name.includes('{{')) return 'Write the name out: variables are not substituted in references.';
  return `Name a ${kinds} component.`;
}

export function adviceOnId(id: string, commands: CommandIndex, report: Report): string {
  return report.suggest(id, () => commands.ids) ?? 'Add it under commands, or remove it here.';
}

function checkGroups(commands: CommandIndex, report: Report): void {
  for (const [kind, members] of commands.groups()) {
    const defaults = members.filter((command) => groupOf(command)?.isDefault);
    const [, secondDefault] = defaults;
    const [, secondMember] = members;
    if (secondDefault) {
      report.error('several-defaults', {
        message: `The ${kind} group has more than one default command: ${names(defaults)}.`,
        at: at(groupOf(secondDefault) ?? secondDefault, 'isDefault'),
        next: 'Keep `isDefault: true` on one. For an inherited command, set it to false under parent.commands.',
      });
    } else if (secondMember && defaults.length === 0) {
      report.warn('no-default', {
        message: `The ${kind} group has no default among ${names(members)}.`,
        at: at(groupOf(secondMember) ?? secondMember),
        next: 'Set `isDefault: true` on one.',
      });
    }
  }
}

function names(commands: readonly Command[]): string {
  const ids = commands.map(({ id }) => quote(id));
  return joinWords(ids, 'and');
}
