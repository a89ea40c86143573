import { pause } from '../../cluster/backoff.js';
import { isWarning, reasonOf, textOfEvent } from '../../cluster/events.js';
import type { Redactor } from '../../cluster/logs/redactor.js';
import { LogStreams } from '../../cluster/logs/streams.js';
import type { ClusterReader } from '../../cluster/types.js';
import type { Session } from '../../ledger/session.js';
import { KeelsonError } from '../../objects/errors.js';
import type { KubeObject } from '../../objects/object.js';

/** Every Pod that starts well has these Events. */
const ROUTINE_EVENTS = new Set(['Scheduled', 'Pulled', 'Created', 'Started', 'AddedInterface']);
/** Each open log takes a connection. */
const OPEN_LOGS = 8;

/** Reports the Events and the log lines of what is being waited for, each only once. */
export class Narrator {
  readonly #session: Session;
  readonly #redactor: Redactor;
  readonly #logs: LogStreams;
  readonly #reported = new Set<string>();

  constructor(session: Session, redactor: Redactor, signal: AbortSignal) {
    this.#session = session;
    this.#redactor = redactor;
    this.#logs = new LogStreams({
      follow: true,
      concurrency: OPEN_LOGS,
      redactor,
      signal,
      onLine: ({ pod, container, text }) => session.report({ type: 'log', pod, container, text }),
      onError: ({ pod }, error) => this.#note(`The log of Pod ${pod} cannot be read: ${error.message}`),
    });
  }

  streamLogs(cluster: ClusterReader, pod: KubeObject): void {
    this.#logs.update(cluster, pod);
  }

  /** `involved` is the object with this id, or one of its Pods. */
  async reportEvents(
    cluster: ClusterReader,
    id: string,
    involved: KubeObject,
    events: readonly KubeObject[],
  ): Promise<void> {
    for (const event of events) {
      const reason = reasonOf(event);
      const isNotable = isWarning(event) || (involved.kind === 'Pod' && !ROUTINE_EVENTS.has(reason));
      const key = [id, reason, textOfEvent(event)].join('\n');
      if (!isNotable || this.#reported.has(key)) continue;
      this.#reported.add(key);
      try {
        const redact = await this.#redactor.forPod(cluster, involved);
        this.#session.report({ type: 'event', id, reason, message: redact(textOfEvent(event)) });
      } catch (error) {
        if (!(error instanceof KeelsonError)) throw error;
        this.#note(`An Event of ${id} is left out, since Secret values cannot be masked: ${error.message}`);
      }
    }
  }

  /** Lets the logs reach their end, unless that takes longer than `maxMs`. */
  async finish(maxMs: number): Promise<void> {
    const timer = new AbortController();
    const ended = this.#logs.ended().finally(() => timer.abort());
    await Promise.race([ended, pause(maxMs, timer.signal)]);
    if (!timer.signal.aborted) this.#note('Some logs have not ended. `keelson logs` shows the rest.');
  }

  #note(message: string): void {
    this.#session.report({ type: 'note', message });
  }
}
