import type { Served } from './served.js';
import type { Watchers } from './watchers.js';

const BUCKET_SECONDS = [0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10];

type Sample = [suffix: string, value: number];

function family(name: string, type: string, help: string, samples: readonly Sample[]): string {
  const lines = samples.map(([suffix, value]) => `keelson_${name}${suffix} ${value}\n`);
  return `# HELP keelson_${name} ${help}\n# TYPE keelson_${name} ${type}\n${lines.join('')}`;
}

function gauge(name: string, help: string, value: number | boolean): string {
  return family(name, 'gauge', help, [['', Number(value)]]);
}

/** Prometheus's text format. No label holds a name from the graph, so their number is fixed. */
export class Metrics {
  readonly #served: Served;
  readonly #watchers: Watchers;
  readonly #edgeCount: () => number;
  readonly #byStatus = new Map<number, number>();
  readonly #buckets = BUCKET_SECONDS.map((limit) => ({ limit, count: 0 }));
  #requests = 0;
  #seconds = 0;

  constructor(served: Served, watchers: Watchers) {
    this.#served = served;
    this.#watchers = watchers;
    this.#edgeCount = served.untilChanged(() => served.graph.edges().length);
  }

  countRequest(status: number, seconds: number): void {
    this.#byStatus.set(status, (this.#byStatus.get(status) ?? 0) + 1);
    this.#requests++;
    this.#seconds += seconds;
    for (const bucket of this.#buckets) if (seconds <= bucket.limit) bucket.count++;
  }

  async render(): Promise<string> {
    const all = await this.#served.findings();
    const { graph, following, recorder, unreadyBecause } = this.#served;
    const findings = ['error', 'warning'].map((severity): Sample => {
      const matching = all.filter((finding) => finding.severity === severity);
      return [`{severity="${severity}"}`, matching.length];
    });
    const requests = Array.from(this.#byStatus, ([status, count]): Sample => [`{status="${status}"}`, count]);
    return [
      gauge('ready', 'Whether the server is ready.', unreadyBecause === undefined),
      gauge('store_up', 'Whether the store takes writes.', recorder.fault === undefined),
      gauge('stale_clusters', 'Clusters whose changes may be going unseen.', following.status.stale.length),
      gauge('resources', 'Objects in the graph.', graph.size),
      gauge('edges', 'Edges in the graph.', this.#edgeCount()),
      family('findings', 'gauge', 'Findings of the checks.', findings),
      family('graph_changes_total', 'counter', 'Changes to the graph.', [['', graph.revision]]),
      gauge('watchers', 'Open WebSocket connections.', this.#watchers.size),
      family('watch_skipped_total', 'counter', 'Frames not sent to slow clients.', [
        ['', this.#watchers.skipped],
      ]),
      family('http_requests_total', 'counter', 'Requests answered.', requests),
      family('http_request_duration_seconds', 'histogram', 'Time taken to answer.', [
        ...this.#buckets.map(({ limit, count }): Sample => [`_bucket{le="${limit}"}`, count]),
        ['_bucket{le="+Inf"}', this.#requests],
        ['_sum', this.#seconds],
        ['_count', this.#requests],
      ]),
      gauge('resident_memory_bytes', 'Memory that the process holds.', process.memoryUsage.rss()),
    ].join('');
  }
}
