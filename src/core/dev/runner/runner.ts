import type { DevState, ReportEvent } from '../events.js';
import type { Containers } from '../pod/find.js';
import type { CommandFailure, DevCommands, ExecCommand } from './dev-commands.js';
import { Processes } from './processes.js';

interface RunnerOptions {
  commands: DevCommands;
  containers: Containers;
  /** The ids of the containers in which postStart has succeeded. It outlives a connection. */
  started: Set<string | undefined>;
  report: ReportEvent;
  /** Aborts when the connection ends. The runner aborts it if the run command loses its stream. */
  connection: AbortController;
}

/** Runs a devfile's events and its build and run commands, for as long as one connection lasts. */
export class Runner {
  readonly #options: RunnerOptions;
  readonly #processes: Processes;
  /** The hot-reloading build commands that have succeeded, which the specification runs only once. */
  readonly #built = new Set<ExecCommand>();
  /** The hot-reloading run commands that are still running. */
  readonly #hot = new Map<ExecCommand, Promise<number>>();
  /** Aborts when the latest start of the run command is outdated. */
  #run?: AbortController;

  constructor(options: RunnerOptions) {
    this.#options = options;
    this.#processes = new Processes(options.containers, (line) => options.report({ type: 'output', line }));
  }

  /** Builds, and then starts or restarts the app. After a failed build, the previous process goes on. */
  async update(signal: AbortSignal): Promise<void> {
    const failure = (await this.#postStart(signal)) ?? (await this.#build(signal));
    if (failure) this.#setState('failed', `${describeFailure(failure)} Save a file to try again.`);
    else await this.#restart(signal);
  }

  /** A failure is reported, and stops nothing. */
  async preStop(signal: AbortSignal): Promise<void> {
    const { commands, report } = this.#options;
    this.#run?.abort();
    const failure = await commands.runInOrder(commands.preStop, (each) =>
      this.#processes.run(each, 'event', signal),
    );
    if (!failure) return;
    const message = `preStop: ${describeFailure(failure)}`;
    report({ type: 'warnings', problems: [{ severity: 'warning', code: 'dev/pre-stop', message }] });
  }

  /** Ends the build and run commands, including those that an earlier connection or a killed run has left. */
  async stopAll(signal: AbortSignal): Promise<void> {
    this.#run?.abort();
    await this.#processes.stopRoles(this.#options.commands.workingComponents, ['build', 'run'], signal);
  }

  async #postStart(signal: AbortSignal): Promise<CommandFailure | undefined> {
    const { commands, containers, started } = this.#options;
    const ids = commands.execsOf(commands.postStart).map(({ exec }) => containers.get(exec.component)?.id);
    if (ids.every((id) => started.has(id))) return undefined;
    this.#setState('building', `Running postStart: ${commands.postStart.join(', ')}`);
    const failure = await commands.runInOrder(commands.postStart, (each) =>
      this.#processes.run(each, 'event', signal),
    );
    if (!failure) for (const id of ids) started.add(id);
    return failure;
  }

  async #build(signal: AbortSignal): Promise<CommandFailure | undefined> {
    const { commands } = this.#options;
    if (commands.execsOf(commands.build).every((command) => this.#built.has(command))) return undefined;
    this.#setState('building', `Building with "${commands.build[0]}"`);
    return commands.runInOrder(commands.build, async (command) => {
      if (this.#built.has(command)) return 0;
      const code = await this.#processes.run(command, 'build', signal);
      if (code === 0 && command.exec.hotReloadCapable) this.#built.add(command);
      return code;
    });
  }

  async #restart(signal: AbortSignal): Promise<void> {
    const { commands, connection } = this.#options;
    const [id] = commands.run;
    if (id === undefined)
      return this.#setState('waiting', 'The devfile has no run command. Saves are still copied.');
    if (this.#run) {
      this.#run.abort();
      const outdated = commands.execsOf(commands.run).filter((command) => !this.#hot.has(command));
      await this.#processes.stop(outdated, 'run', signal);
    }
    this.#run = new AbortController();
    this.#setState('running', `Running "${id}"`);
    this.#runApp(id, this.#run.signal).catch((error: unknown) => connection.abort(error));
  }

  async #runApp(id: string, outdated: AbortSignal): Promise<void> {
    let hasFailed = false;
    await this.#options.commands.runInOrder([id], async (command) => {
      if (outdated.aborted) return 0;
      const code = await (this.#hot.get(command) ?? this.#start(command));
      // This is said at once, since the commands that run beside this one may never end.
      if (code !== 0 && !outdated.aborted) {
        hasFailed = true;
        this.#setState(
          'failed',
          `${describeFailure({ id: command.id, code })} Save a file to start it again.`,
        );
      }
      return code;
    });
    if (!hasFailed && !outdated.aborted)
      this.#setState('waiting', `"${id}" has ended. Save a file to start it again.`);
  }

  #start(command: ExecCommand): Promise<number> {
    const exit = this.#processes.run(command, 'run', this.#options.connection.signal);
    if (!command.exec.hotReloadCapable) return exit;
    const tracked = exit.finally(() => this.#hot.delete(command));
    this.#hot.set(command, tracked);
    return tracked;
  }

  #setState(state: DevState, message: string): void {
    this.#options.report({ type: 'state', state, message });
  }
}

function describeFailure({ id, code }: CommandFailure): string {
  return `"${id}" failed with exit code ${code}.`;
}
