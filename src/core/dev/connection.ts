import { setMaxListeners } from 'node:events';
import { KeelsonError } from '../objects/errors.js';
import { shortList } from '../objects/wording.js';
import { endpointsOf } from './endpoints.js';
import type { ReportEvent } from './events.js';
import type { Container } from './pod/container.js';
import { type Containers, containerOf } from './pod/find.js';
import type { PortForwarder } from './pod/forward.js';
import { requirePrograms } from './pod/programs.js';
import { COMMAND_NEEDS } from './runner/processes.js';
import { Runner } from './runner/runner.js';
import type { Changes } from './sync/changes.js';
import { copyAll, copyChanges } from './sync/copy.js';
import type { SourceWatch } from './sync/source-watch.js';
import { copyTargets } from './sync/targets.js';
import type { Workspace } from './workspace.js';

/** What lasts from one connection to the next. */
export interface LoopResources {
  sources: SourceWatch;
  ports: PortForwarder;
  /** The ids of the containers in which postStart has succeeded. */
  started: Set<string | undefined>;
  report: ReportEvent;
}

const PATHS_SHOWN = 3;

/** The work on one set of running containers. It ends with the first stream that breaks. */
export class Connection {
  readonly #streams = new AbortController();
  readonly #runner: Runner;
  #targets: Container[] = [];

  constructor(
    private readonly workspace: Workspace,
    private readonly containers: Containers,
    private readonly resources: LoopResources,
  ) {
    const { started, report } = resources;
    // Each open stream listens, and a browser opens many.
    setMaxListeners(0, this.#streams.signal);
    this.#runner = new Runner({
      commands: workspace.commands,
      containers,
      started,
      report,
      connection: this.#streams,
    });
  }

  /** Checks the containers, ends what an earlier run left in them, copies all the sources and forwards the ports. */
  async open(interruption: AbortSignal): Promise<void> {
    const { sources, report } = this.resources;
    const signal = this.#untilLostOr(interruption);
    const used = await this.#checkCommandContainers(signal);
    this.#targets = await copyTargets(this.workspace, this.containers, signal);
    for (const container of new Set([...used, ...this.#targets])) {
      container.monitor(this.#streams.signal).catch((error: unknown) => this.#streams.abort(error));
    }
    await this.#runner.stopAll(signal);
    const entries = await sources.all();
    const files = entries.filter(({ kind }) => kind !== 'folder').length;
    report({
      type: 'state',
      state: 'copying',
      message: `Copying ${files} ${files === 1 ? 'file' : 'files'}`,
    });
    await Promise.all(this.#targets.map((target) => copyAll(sources.root, entries, target, signal)));
    await this.#forwardPorts();
  }

  /** Builds and runs, and does so again after each save. It ends only by throwing. */
  async serve(interruption: AbortSignal): Promise<never> {
    const { sources, report } = this.resources;
    const signal = this.#untilLostOr(interruption);
    for (;;) {
      await this.#runner.update(signal);
      const changes = await sources.next(signal);
      report({ type: 'state', state: 'copying', message: describeChanges(changes) });
      await Promise.all(this.#targets.map((target) => copyChanges(sources.root, changes, target, signal)));
    }
  }

  /** Lets the commands end in order, if they can still be reached, and closes every stream. */
  async close({ runsPreStop, timeoutMs }: { runsPreStop: boolean; timeoutMs: number }): Promise<void> {
    const { signal } = this.#streams;
    const timer = setTimeout(() => this.#streams.abort(), timeoutMs);
    try {
      if (runsPreStop && !signal.aborted) await this.#runner.preStop(signal);
      if (!signal.aborted) await this.#runner.stopAll(signal);
    } catch (error) {
      if (!signal.aborted && !(error instanceof KeelsonError)) throw error;
      const message = `The commands were not stopped in order. ${error instanceof KeelsonError ? error.message : 'The time ran out.'}`;
      this.resources.report({
        type: 'warnings',
        problems: [{ severity: 'warning', code: 'dev/not-stopped', message }],
      });
    } finally {
      clearTimeout(timer);
      this.abandon();
    }
  }

  /** Closes every stream, and leaves the commands for the next connection to end. */
  abandon(): void {
    this.#streams.abort();
  }

  #untilLostOr(interruption: AbortSignal): AbortSignal {
    const signal = AbortSignal.any([interruption, this.#streams.signal]);
    setMaxListeners(0, signal);
    return signal;
  }

  /** Gives the containers that the loop runs commands in. */
  async #checkCommandContainers(signal: AbortSignal): Promise<Container[]> {
    const { commands, pods } = this.workspace;
    const names = new Set(commands.execsOf(commands.inLoop).map(({ exec }) => exec.component));
    const components = pods.flatMap(({ containers }) => containers).filter(({ name }) => names.has(name));
    return Promise.all(
      components.map(async (component) => {
        const container = containerOf(this.containers, component.name);
        await requirePrograms(container, component, COMMAND_NEEDS, signal);
        return container;
      }),
    );
  }

  async #forwardPorts(): Promise<void> {
    const { ports, report } = this.resources;
    const { signal } = this.#streams;
    const targets = endpointsOf(this.workspace).flatMap(({ component, endpoint }) => {
      if (endpoint.protocol !== 'udp')
        return { endpoint, container: containerOf(this.containers, component), signal };
      report({
        type: 'note',
        message: `"${endpoint.name}" is not forwarded, since Kubernetes forwards no UDP.`,
      });
      return [];
    });
    await ports.forward(targets);
  }
}

function describeChanges({ added, modified, removed }: Changes): string {
  const written = new Set([...added, ...modified].map(({ path }) => path));
  const deleted = removed.map(({ path }) => path).filter((path) => !written.has(path));
  if (written.size === 0) return `Deleting ${shortList(deleted, PATHS_SHOWN)}`;
  const copying = `Copying ${shortList([...written], PATHS_SHOWN)}`;
  return deleted.length > 0 ? `${copying}, and deleting ${shortList(deleted, PATHS_SHOWN)}` : copying;
}
