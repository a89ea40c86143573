import { createInterface } from 'node:readline';
import { PassThrough } from 'node:stream';
import { Redactor } from '../../cluster/logs/redactor.js';
import { groupBy } from '../../objects/collections.js';
import type { OutputLine } from '../events.js';
import { type Containers, containerOf } from '../pod/find.js';
import { quoteExpanding, quoteWord } from '../shell.js';
import type { ExecCommand } from './dev-commands.js';
import { stopScript } from './stop-script.js';

export const COMMAND_NEEDS = { programs: ['env', 'tr', 'sleep'], purpose: 'run and stop commands' };

/**
 * Starts and stops commands in their containers. Kubernetes cannot signal what an exec has started, so
 * each process carries a tag in its environment. Its children inherit that, and a later run can find it.
 */
export class Processes {
  readonly #redactor = new Redactor();
  /** A process that has been asked for, but has no tag yet, would escape a stop. */
  readonly #starting = new Set<Promise<void>>();

  constructor(
    private readonly containers: Containers,
    private readonly onOutput: (line: OutputLine) => void,
  ) {}

  /** Gives the exit code. An abort of `signal` ends the output, and not the process. */
  async run(command: ExecCommand, role: string, signal: AbortSignal): Promise<number> {
    const container = containerOf(this.containers, command.exec.component);
    let markStarted = (): void => {};
    const started = new Promise<void>((resolve) => {
      markStarted = resolve;
    });
    this.#starting.add(started);
    try {
      const redact = await this.#redactor.forPod(container.cluster, container.pod);
      const streams = { stdout: new PassThrough(), stderr: new PassThrough() };
      const print = (stream: OutputLine['stream']) => (text: string) =>
        this.onOutput({ command: command.id, stream, text: redact(text) });
      const stdout = createInterface({ input: streams.stdout, crlfDelay: Infinity });
      stdout.once('line', () => {
        markStarted();
        stdout.on('line', print('stdout'));
      });
      createInterface({ input: streams.stderr, crlfDelay: Infinity }).on('line', print('stderr'));
      const words = ['env', `${tagOf(role)}${command.id}/`, 'sh', '-c', scriptOf(command)];
      return await container.exec(words, { ...streams, signal });
    } finally {
      markStarted();
      this.#starting.delete(started);
    }
  }

  /** Returns once the processes of these commands, and all their children, are gone. */
  async stop(commands: readonly ExecCommand[], role: string, signal: AbortSignal): Promise<void> {
    const byComponent = groupBy(commands, ({ exec }) => exec.component);
    const stops = Array.from(byComponent, ([component, inComponent]) =>
      this.#stopTagged(
        component,
        inComponent.map(({ id }) => `${tagOf(role)}${id}/`),
        signal,
      ),
    );
    await Promise.all(stops);
  }

  /** As `stop`, for any command that has one of these roles, even one that an earlier devfile had. */
  async stopRoles(
    components: Iterable<string>,
    roles: readonly string[],
    signal: AbortSignal,
  ): Promise<void> {
    await Promise.all(
      Array.from(components, (component) => this.#stopTagged(component, roles.map(tagOf), signal)),
    );
  }

  async #stopTagged(component: string, tags: readonly string[], signal: AbortSignal): Promise<void> {
    await Promise.all(this.#starting);
    await containerOf(this.containers, component).shell('stop a command', stopScript(tags), signal);
  }
}

function tagOf(role: string): string {
  return `KEELSON_COMMAND=${role}/`;
}

/** The empty first line says that the tagged process exists. The last line keeps it there, as the others' parent. */
function scriptOf({ exec }: ExecCommand): string {
  const { env = [], workingDir, commandLine } = exec;
  const folder = workingDir === undefined ? '"$PROJECT_SOURCE"' : quoteExpanding(workingDir);
  return [
    'echo',
    ...env.map(({ name, value }) => `export ${quoteWord(name)}=${quoteExpanding(value)}`),
    `[ -z ${folder} ] || cd -- ${folder} || exit`,
    `sh -c -- ${quoteWord(commandLine)}`,
    'exit',
  ].join('\n');
}
