import pLimit from 'p-limit';
import type { Graph } from '../graph/store/graph.js';
import { messageOf } from '../objects/errors.js';
import { Baseline, type Observation } from './baseline.js';
import { timeBefore } from './time.js';
import type { HistoryStore, Snapshot } from './types.js';

const HOUR_MS = 3_600_000;
/** The most changes that are buffered while the store is down. Of later ones, only the final state is recorded. */
const MAX_OBSERVATIONS = 50_000;
/** Comparing the graph blocks requests, so the next comparison waits this many times as long as the last took. */
const PAUSE_FACTOR = 30;
const MAX_PAUSE_MS = 30_000;

export interface RecorderOptions {
  /** How long the past is kept. */
  retentionMs: number;
  /** How often changes are written, and the store is tried. */
  intervalMs?: number;
  /** Is called with the fault when the store fails, and with no argument when it has caught up again. */
  onFault?: (message: string | undefined) => void;
}

/** Keeps a store in step with a graph, through the store's outages. */
export class Recorder {
  readonly store: HistoryStore;
  readonly #graph: Graph;
  readonly #options: RecorderOptions;
  readonly #oneAtATime = pLimit(1);
  #unsubscribe = (): void => {};
  #timer?: NodeJS.Timeout;
  #isStopped = false;
  /** Absent when what the store holds is in doubt. */
  #baseline?: Baseline;
  #observations: Observation[] = [];
  #writtenRevision?: number;
  #lastSnapshot?: Date;
  #compareMs = 0;
  #fault?: string;

  private constructor(graph: Graph, store: HistoryStore, options: RecorderOptions) {
    this.#graph = graph;
    this.store = store;
    this.#options = options;
  }

  /** Returns once the store holds the graph. A store that fails now is an error, rather than an outage. */
  static async start(graph: Graph, store: HistoryStore, options: RecorderOptions): Promise<Recorder> {
    const recorder = new Recorder(graph, store, options);
    await recorder.#write().catch(async (error: unknown) => {
      await store.close();
      throw error;
    });
    recorder.#unsubscribe = graph.subscribe(({ type, node }) => {
      if (recorder.#observations.length >= MAX_OBSERVATIONS) return;
      recorder.#observations.push({ node, isDeleted: type === 'delete', at: new Date() });
    });
    recorder.#schedule();
    return recorder;
  }

  /** Why the store is behind. Absent when it is not. */
  get fault(): string | undefined {
    return this.#fault;
  }

  /** Writes what has changed so far. A failure shows in `fault`. */
  flush(): Promise<void> {
    return this.#oneAtATime(async () => {
      try {
        await this.#write();
        this.#setFault(undefined);
      } catch (error) {
        this.#baseline = undefined;
        this.#setFault(messageOf(error));
      }
    });
  }

  async stop(): Promise<void> {
    if (this.#isStopped) return;
    this.#isStopped = true;
    clearTimeout(this.#timer);
    this.#unsubscribe();
    if (this.#fault === undefined) await this.flush();
    await this.#oneAtATime(() => this.store.close());
  }

  #schedule(): void {
    if (this.#isStopped) return;
    const pauseMs = Math.min(this.#compareMs * PAUSE_FACTOR, MAX_PAUSE_MS);
    const delayMs = Math.max(this.#options.intervalMs ?? 1000, pauseMs);
    this.#compareMs = 0;
    this.#timer = setTimeout(() => void this.flush().then(() => this.#schedule()), delayMs);
  }

  #setFault(fault: string | undefined): void {
    const hasChanged = (fault === undefined) !== (this.#fault === undefined);
    this.#fault = fault;
    if (hasChanged) this.#options.onFault?.(fault);
  }

  async #write(): Promise<void> {
    const baseline = this.#baseline ?? (await this.#reopen());
    const at = new Date();
    const trigger = this.#snapshotDue(at);
    const { revision } = this.#graph;
    if (!trigger && revision === this.#writtenRevision) return this.store.ping();

    const seen = this.#observations.length;
    const batch = baseline.advance(this.#graph, this.#observations, at);
    const durationMs = Math.max(0, Date.now() - at.getTime());
    const snapshot = trigger && { at, trigger, durationMs, ...baseline.counts };
    await this.store.write({ ...batch, snapshot });
    this.#observations.splice(0, seen);
    this.#writtenRevision = revision;
    if (!snapshot) {
      this.#compareMs = durationMs;
      return;
    }
    this.#lastSnapshot = at;
    await this.store.prune(timeBefore(at, this.#options.retentionMs));
  }

  #snapshotDue(now: Date): Snapshot['trigger'] | undefined {
    if (!this.#lastSnapshot) return 'startup';
    return now.getTime() - this.#lastSnapshot.getTime() >= HOUR_MS ? 'periodic' : undefined;
  }

  async #reopen(): Promise<Baseline> {
    const stored = await this.store.open();
    const { writtenAt } = stored;
    // A write can commit although its answer is lost.
    if (writtenAt) this.#observations = this.#observations.filter(({ at }) => at > writtenAt);
    this.#writtenRevision = undefined;
    this.#baseline = new Baseline(stored);
    return this.#baseline;
  }
}
