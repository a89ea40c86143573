import type { Command } from './model/commands.js';

/** A devfile's commands by id. References to them are not case-sensitive. */
export class CommandIndex {
  readonly #byId: ReadonlyMap<string, Command>;

  constructor(readonly all: readonly Command[] = []) {
    this.#byId = new Map(all.map((command) => [command.id, command]));
  }

  find(id: string): Command | undefined {
    return this.#byId.get(id.toLowerCase());
  }

  get ids(): Iterable<string> {
    return this.#byId.keys();
  }

  /**
   * Lists the commands that run for `ids`, depth first, including the composite commands.
   * With `seen`, each command is listed once. Without it, repeats are listed and the devfile must have no cycle.
   */
  *expand(ids: readonly string[], seen?: Set<Command>): Generator<Command> {
    const pending = ids.toReversed();
    for (let id = pending.pop(); id !== undefined; id = pending.pop()) {
      const command = this.find(id);
      if (!command || seen?.has(command)) continue;
      seen?.add(command);
      yield command;
      for (const inner of command.composite?.commands?.toReversed() ?? []) pending.push(inner);
    }
  }

  /** The command that is marked as the default of a kind, or else the only one of that kind. */
  defaultOf(kind: string): Command | undefined {
    const group = this.groups().get(kind) ?? [];
    return group.length === 1 ? group[0] : group.find((command) => groupOf(command)?.isDefault);
  }

  /** The commands, grouped by kind, such as `build`. */
  groups(): Map<string, Command[]> {
    const groups = new Map<string, Command[]>();
    for (const command of this.all) {
      const kind = groupOf(command)?.kind;
      if (!kind) continue;
      const members = groups.get(kind) ?? [];
      members.push(command);
      groups.set(kind, members);
    }
    return groups;
  }
}

export function groupOf(command: Command): NonNullable<Command['exec']>['group'] {
  const { exec, apply, composite, vscodeTask, vscodeLaunch, custom } = command;
  return (exec ?? apply ?? composite ?? vscodeTask ?? vscodeLaunch ?? custom)?.group;
}
