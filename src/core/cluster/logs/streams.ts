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

interface StreamOptions extends Pick<LogOptions, 'follow' | 'tailLines' | 'sinceTime'> {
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

  /** Call it whenever a Pod may have changed. It starts reading each container that has started since. */
  update(cluster: ClusterReader, pod: KubeObject): void {
    for (const status of containerStatuses(pod).filter(({ containerID }) => containerID)) {
      const key = `${pod.metadata.uid}/${status.name}`;
      const log = this.#logs.get(key) ?? new ContainerLog(cluster, pod, this.#options, this.#limit);
      this.#logs.set(key, log);
      log.update(status);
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
  readonly #pod: KubeObject;
  readonly #options: StreamOptions;
  readonly #limit: LimitFunction;
  #status?: ContainerStatus;
  /** The time of the latest line, from which the next request goes on. */
  #readUntil = '';

  constructor(cluster: ClusterReader, pod: KubeObject, options: StreamOptions, limit: LimitFunction) {
    this.#cluster = cluster;
    this.#pod = pod;
    this.#options = options;
    this.#limit = limit;
  }

  update(status: ContainerStatus): void {
    const before = this.#status;
    this.#status = status;
    if (status.containerID === before?.containerID) return;
    // A short run can start and end between two updates of the Pod.
    const missedRun = before && (status.restartCount ?? 0) > (before.restartCount ?? 0) + 1;
    this.ended = this.ended.then(() => this.#limit(() => this.#readRun(status, Boolean(missedRun))));
  }

  async #readRun({ name: container, containerID }: ContainerStatus, missedRun: boolean): Promise<void> {
    const { follow, signal, onError } = this.#options;
    const isRunning = (): boolean =>
      this.#status?.containerID === containerID && this.#status?.state?.running !== undefined;
    try {
      if (missedRun) await this.#read({ container, previous: true });
      // The server also ends the log of a running container, as when the file is rotated or stays silent.
      for (let mayHaveMore = true; mayHaveMore; ) {
        const isComplete = await this.#read({ container, follow });
        if (follow && isRunning()) await pause(RECONNECT_MS, signal);
        mayHaveMore = Boolean(follow) && (!isComplete || isRunning());
      }
    } catch (error) {
      if (signal.aborted || hasReason(error, 'NotFound')) return;
      if (!(error instanceof KeelsonError)) throw error;
      onError({ pod: nameOf(this.#pod), container }, error);
    }
  }

  /** False if a followed log broke off, and is worth asking for again. */
  async #read(request: LogOptions): Promise<boolean> {
    const { redactor, tailLines, sinceTime, signal, onLine } = this.#options;
    const redact = await redactor.forPod(this.#cluster, this.#pod);
    const known = this.#readUntil;
    const start = known ? { sinceTime: known } : { tailLines, sinceTime };
    try {
      for await (const { time, text } of this.#cluster.log(this.#pod, { ...request, ...start, signal })) {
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
