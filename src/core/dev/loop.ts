import type { RunOptions } from '../apply/approval.js';
import { backoffMs, pause } from '../cluster/backoff.js';
import { ClusterError } from '../cluster/errors.js';
import type { Clusters, Session } from '../ledger/session.js';
import { KeelsonError } from '../objects/errors.js';
import type { PlanOptions } from '../plan/plan.js';
import type { DownResult } from '../release/down.js';
import { ReleaseError } from '../release/outcome.js';
import { Connection, type LoopResources } from './connection.js';
import { DevfileWatch } from './devfile-watch.js';
import type { ReportEvent } from './events.js';
import type { Containers } from './pod/find.js';
import { PortForwarder } from './pod/forward.js';
import { ConnectionLost } from './pod/socket.js';
import { removeWorkspace, shipWorkspace } from './ship.js';
import { SourceWatch } from './sync/source-watch.js';
import { openWorkspace, type Workspace, type WorkspaceOptions } from './workspace.js';

export interface DevOptions extends PlanOptions {
  workspace: WorkspaceOptions;
  clusters: Clusters;
  skipBuild?: boolean;
  /** The longest that a wait for the Pods, or the preStop commands, may take. */
  timeoutMs: number;
  /** Ends the loop. */
  signal: AbortSignal;
  report: ReportEvent;
}

const LONGEST_RETRY_PAUSE_MS = 10_000;
/** A connection that has lasted this long is made again without a pause. */
const STEADY_MS = 30_000;

/**
 * Runs the development loop until `signal` aborts, and then removes what it shipped. It throws if it
 * cannot start. Once it has started, it outlasts every failure.
 */
export async function develop(options: DevOptions): Promise<DownResult | undefined> {
  const workspace = await openWorkspace(options.workspace);
  options.report({ type: 'warnings', problems: workspace.warnings });
  return new Loop(workspace, options).run();
}

class Loop {
  readonly #options: DevOptions;
  readonly #devfile: DevfileWatch;
  readonly #resources: LoopResources;
  /** The latest workspace that was shipped and connected to. */
  #working?: Workspace;
  /** After a refused plan, what is in the cluster is not this run's to remove. */
  #ownsApp = false;
  #failures = 0;
  #lastFailure?: string;

  constructor(workspace: Workspace, options: DevOptions) {
    const { report } = options;
    this.#options = options;
    this.#devfile = new DevfileWatch(workspace, options.workspace, report);
    this.#resources = {
      sources: new SourceWatch(workspace.root, (problem) =>
        report({ type: 'warnings', problems: [problem] }),
      ),
      ports: new PortForwarder(report),
      started: new Set(),
      report,
    };
  }

  async run(): Promise<DownResult | undefined> {
    const { signal, report } = this.#options;
    const ended = new AbortController();
    const following = this.#devfile.follow(ended.signal);
    try {
      while (!signal.aborted) await this.#attempt();
    } catch (error) {
      await this.#remove().catch((failure: unknown) => {
        // The first error is the one to end with.
        if (!(failure instanceof KeelsonError)) throw failure;
        report({ type: 'warnings', problems: failure.problems });
      });
      throw error;
    } finally {
      ended.abort();
      await Promise.all([following, this.#resources.sources.close(), this.#resources.ports.forward([])]);
    }
    return this.#remove();
  }

  /** Ships, connects and serves, until the loop is stopped, the devfile changes or something fails. */
  async #attempt(): Promise<void> {
    const { workspace, outdated } = this.#devfile.current;
    const { signal: stopped, timeoutMs, report } = this.#options;
    const signal = AbortSignal.any([stopped, outdated]);
    const startTime = performance.now();
    let connection: Connection | undefined;
    try {
      connection = new Connection(workspace, await this.#ship(workspace, signal), this.#resources);
      await connection.open(signal);
      this.#working = workspace;
      this.#lastFailure = undefined;
      await connection.serve(signal);
    } catch (error) {
      if (!signal.aborted) {
        connection?.abandon();
        if (connection && performance.now() - startTime > STEADY_MS) this.#failures = 0;
        return this.#recover(error, workspace, signal);
      }
      if (stopped.aborted) report({ type: 'state', state: 'stopping', message: 'Stopping' });
      await connection?.close({ runsPreStop: stopped.aborted, timeoutMs });
    }
  }

  async #ship(workspace: Workspace, signal: AbortSignal): Promise<Containers> {
    const { skipBuild = false, report } = this.#options;
    const isShipped = workspace === this.#working;
    if (!isShipped) report({ type: 'state', state: 'shipping', message: 'Shipping the containers' });
    return shipWorkspace(this.#session(signal), workspace, {
      ...this.#runOptions(),
      skipBuild: skipBuild || isShipped,
      onAccepted: () => {
        this.#ownsApp = true;
      },
    });
  }

  /** Prepares the next attempt, or throws if there is no point in one. */
  async #recover(error: unknown, workspace: Workspace, signal: AbortSignal): Promise<void> {
    const { report } = this.#options;
    if (!(error instanceof KeelsonError) || !this.#ownsApp) throw error;
    if (workspace !== this.#working && !isTransient(error)) {
      if (!this.#working) throw error;
      report({ type: 'warnings', problems: error.problems });
      report({
        type: 'note',
        message: 'The change was not applied. The loop goes on with the previous devfile.',
      });
      this.#devfile.replace(this.#working);
      return;
    }
    if (error.message !== this.#lastFailure) {
      if (!isTransient(error)) report({ type: 'warnings', problems: error.problems });
      const message = isTransient(error) ? `${error.message} Reconnecting.` : 'Trying again.';
      report({ type: 'state', state: 'reconnecting', message });
    }
    this.#lastFailure = error.message;
    await pause(backoffMs(++this.#failures, LONGEST_RETRY_PAUSE_MS), signal);
  }

  async #remove(): Promise<DownResult | undefined> {
    if (!this.#ownsApp) return undefined;
    this.#options.report({ type: 'state', state: 'stopping', message: 'Removing what was shipped' });
    return removeWorkspace(this.#session(new AbortController().signal), this.#runOptions());
  }

  #session(signal: AbortSignal): Session {
    const { clusters, report } = this.#options;
    return { app: this.#devfile.current.workspace.app, clusters, signal, report };
  }

  #runOptions(): RunOptions {
    const { consent, references, timeoutMs, report } = this.#options;
    const { app } = this.#devfile.current.workspace;
    return {
      consent,
      references,
      timeoutMs,
      wait: true,
      show: (plan) => report({ type: 'plan', app, plan }),
    };
  }
}

function isTransient(error: unknown): boolean {
  if (error instanceof ReleaseError) return isTransient(error.cause);
  return error instanceof ConnectionLost || (error instanceof ClusterError && error.transient);
}
