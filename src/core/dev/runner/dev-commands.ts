import { CommandIndex } from '../../devfile/command-index.js';
import type { Command } from '../../devfile/model/commands.js';
import type { Devfile } from '../../devfile/model/devfile.js';
import { at } from '../../devfile/places.js';
import type { PodPlan } from '../../devfile/render/plan.js';
import { joinWords, quote } from '../../devfile/report.js';
import { type Problem, UserError } from '../../objects/errors.js';

export type ExecCommand = Command & { exec: NonNullable<Command['exec']> };

/** Gives the exit code. */
export type RunExec = (command: ExecCommand) => Promise<number>;

/** A command that ended with another code than 0. */
export interface CommandFailure {
  id: string;
  code: number;
}

/** The commands of a devfile, and those among them that the loop runs. Each of those is a list of ids. */
export class DevCommands {
  readonly index: CommandIndex;
  readonly postStart: readonly string[];
  readonly build: readonly string[];
  /** The run command, or the debug command in its place. */
  readonly run: readonly string[];
  readonly preStop: readonly string[];
  /** The components that the sources are built or run in. */
  readonly workingComponents: ReadonlySet<string>;

  constructor(devfile: Devfile, debug: boolean) {
    this.index = new CommandIndex(devfile.commands);
    this.postStart = devfile.events?.postStart ?? [];
    this.preStop = devfile.events?.preStop ?? [];
    this.build = this.#defaultOf('build', devfile);
    this.run = this.#defaultOf(debug ? 'debug' : 'run', devfile);
    if (debug && this.run.length === 0) {
      throw new UserError('The devfile has no debug command.', {
        code: 'dev/no-command',
        at: at(devfile, 'commands'),
        next: 'Give a command `group: {kind: debug}`, or leave out --debug.',
      });
    }
    const working = this.execsOf([...this.build, ...this.run]);
    this.workingComponents = new Set(working.map(({ exec }) => exec.component));
  }

  get inLoop(): string[] {
    return [...this.postStart, ...this.build, ...this.run, ...this.preStop];
  }

  /** The exec commands that these ids lead to, each once. */
  execsOf(ids: readonly string[]): ExecCommand[] {
    return [...this.index.expand(ids, new Set())].filter(isExec);
  }

  /** The components that these ids apply. */
  appliedBy(ids: readonly string[]): Set<string> {
    return new Set([...this.index.expand(ids, new Set())].flatMap(({ apply }) => apply?.component ?? []));
  }

  /** An error for each command whose container is in none of the Pods, since an event applies it instead. */
  withoutContainer(ids: readonly string[], pods: readonly PodPlan[]): Problem[] {
    const running = new Set(pods.flatMap(({ containers }) => containers.map(({ name }) => name)));
    return this.execsOf(ids)
      .filter(({ exec }) => !running.has(exec.component))
      .map(({ id, exec }) => ({
        severity: 'error',
        code: 'dev/no-container',
        message: `The command ${quote(id)} runs in ${quote(exec.component)}, which runs only for preStart or postStop.`,
        at: at(exec, 'component'),
        next: 'Run it in a container that no event applies.',
      }));
  }

  /** Runs commands one after the other, up to the first that fails. What an apply command names is shipped already. */
  async runInOrder(ids: readonly string[], runExec: RunExec): Promise<CommandFailure | undefined> {
    for (const id of ids) {
      const failure = await this.#runOne(id, runExec);
      if (failure) return failure;
    }
    return undefined;
  }

  async #runOne(id: string, runExec: RunExec): Promise<CommandFailure | undefined> {
    const command = this.index.find(id);
    if (command && isExec(command)) {
      const code = await runExec(command);
      return code === 0 ? undefined : { id: command.id, code };
    }
    const { commands = [], parallel } = command?.composite ?? {};
    if (!parallel) return this.runInOrder(commands, runExec);
    const failures = await Promise.all(commands.map((each) => this.#runOne(each, runExec)));
    return failures.find(Boolean);
  }

  #defaultOf(kind: string, devfile: Devfile): string[] {
    const chosen = this.index.defaultOf(kind);
    if (chosen) return [chosen.id];
    const ids = this.index
      .groups()
      .get(kind)
      ?.map(({ id }) => quote(id));
    if (!ids) return [];
    throw new UserError(`The devfile has several ${kind} commands, and none is the default.`, {
      code: 'dev/no-command',
      at: at(devfile, 'commands'),
      next: `Set \`isDefault: true\` on ${joinWords(ids, 'or')}.`,
    });
  }
}

function isExec(command: Command): command is ExecCommand {
  return command.exec !== undefined;
}
