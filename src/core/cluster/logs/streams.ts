import pLimit, { type LimitFunction } from 'p-limit';
import { KeelsonError } from '../../objects/errors.js';
import { type KubeObject, nameOf } from '../../objects/object.js';
import { pause } from '../backoff.js';
import { type ContainerStatus, containerStatuses } from '../containers.js';
import { ClusterError, hasReason } from '../errors.js';
import type { ClusterReader, LogLine, LogOptions } from '../types.js';
import type { Redactor } from './redactor.js';

const RECONNECT_MS = 1000;

export interface ContainerName {
  pod: string;
  container: string;
}

export type ContainerLine = ContainerName & LogLine;

interface StreamOptions extends Pick<LogOptions, 'follow' | 'sinceTime'> {
  redactor: Redactor;
  signal: AbortSignal;
  /** How many logs may be open at a time. The others wait their turn. Default: no limit. */
  concurrency?: number;
  onLine(line: ContainerLine): void;
  /** A log cannot be read. The others go on. */
  onError(container: ContainerName, error: KeelsonError): void;
}

/** Reads the logs of the Pods that it is shown, through restarts and lost connections, giving each line once. */
export class LogStreams {
  readonly #options: StreamOptions;
  readonly #limit: LimitFunction;
  readonly #logs = new Map<string, ContainerLog>();

  constructor(options: StreamOptions) {
    this.#options = options;
    this.#limit = pLimit(options.concurrency ?? Number.POSITIVE_INFINITY);
  }

  /**
   * Call it whenever a Pod may have changed. It starts reading each container that has started since, from
   * its beginning or from its last `tailLines` lines.
   */
  update(cluster: ClusterReader, pod: KubeObject, tailLines?: number): void {
    for (const status of containerStatuses(pod).filter(({ containerID }) => containerID)) {
      // Logs are requested by name, so a StatefulSet's new Pod continues the log of the one that it replaces.
      const key = [cluster.context, pod.metadata.namespace, nameOf(pod), status.name].join('/');
      const log = this.#logs.get(key) ?? new ContainerLog(cluster, pod, this.#options, this.#limit);
      this.#logs.set(key, log);
      log.update(pod, status, tailLines);
    }
  }

  /** Resolves once every log has been read to its end, or the signal has aborted. */
  async ended(): Promise<void> {
    await Promise.all([...this.#logs.values()].map((log) => log.ended));
  }
}

class ContainerLog {
  ended: Promise<void> = Promise.resolve();
  readonly #cluster: ClusterReader;
  readonly #options: StreamOptions;
  readonly #limit: LimitFunction;
  #pod: KubeObject;
  #status?: ContainerStatus;
  /** The time of the latest line, from which the next request goes on. */
  #readUntil = '';
  /** Where a request starts until a line has been read. */
  #sinceTime?: string;

  constructor(cluster: ClusterReader, pod: KubeObject, options: StreamOptions, limit: LimitFunction) {
    this.#cluster = cluster;
    this.#pod = pod;
    this.#options = options;
    this.#limit = limit;
    this.#sinceTime = options.sinceTime;
  }

  update(pod: KubeObject, status: ContainerStatus, tailLines?: number): void {
    const before = this.#status;
    this.#pod = pod;
    this.#status = status;
    if (status.containerID === before?.containerID) return;
    // A short run can start and end between two updates of the Pod.
    const previous = before !== undefined && (status.restartCount ?? 0) > (before.restartCount ?? 0) + 1;
    this.ended = this.ended.then(() => this.#limit(() => this.#readRun(status, { previous, tailLines })));
  }

  async #readRun(
    { name: container, containerID }: ContainerStatus,
    { previous, tailLines }: Pick<LogOptions, 'previous' | 'tailLines'>,
  ): Promise<void> {
    const { follow, signal, onError } = this.#options;
    const isRunning = (): boolean =>
      this.#status?.containerID === containerID && this.#status?.state?.running !== undefined;
    try {
      if (previous) await this.#read({ container, previous });
      let isComplete = await this.#read({ container, follow, tailLines });
      // The server also ends the log of a running container, as when the file is rotated or stays silent.
      while (follow && (!isComplete || isRunning())) {
        await pause(RECONNECT_MS, signal);
        isComplete = await this.#read({ container, follow });
      }
    } catch (error) {
      // The server answers BadRequest while the container's next run is waiting to start.
      const hasGone = hasReason(error, 'NotFound') || (follow && hasReason(error, 'BadRequest'));
      if (signal.aborted || hasGone) return;
      if (!(error instanceof KeelsonError)) throw error;
      onError({ pod: nameOf(this.#pod), container }, error);
    }
  }

  /** False if a followed log broke off, and is worth asking for again. */
  async #read(request: LogOptions): Promise<boolean> {
    const { redactor, signal, onLine } = this.#options;
    const redact = await redactor.forPod(this.#cluster, this.#pod);
    const known = this.#readUntil;
    const sinceTime = known || this.#sinceTime;
    if (request.tailLines === 0) this.#sinceTime = new Date().toISOString();
    try {
      for await (const { time, text } of this.#cluster.log(this.#pod, { ...request, sinceTime, signal })) {
        if (time <= known) continue;
        if (time > this.#readUntil) this.#readUntil = time;
        onLine({ pod: nameOf(this.#pod), container: request.container, time, text: redact(text) });
      }
      return true;
    } catch (error) {
      const isLost = error instanceof ClusterError && error.transient && error.status === undefined;
      if (request.follow && isLost) return false;
      throw error;
    }
  }
}
