import { readAppSecrets } from '../apply/wait/app-secrets.js';
import { pause } from '../cluster/backoff.js';
import { POD } from '../cluster/containers.js';
import { Redactor } from '../cluster/logs/redactor.js';
import { type ContainerLine, LogStreams } from '../cluster/logs/streams.js';
import { ObjectCache } from '../cluster/object-cache.js';
import type { ClusterReader } from '../cluster/types.js';
import { type Address, describeAddress } from '../ledger/address.js';
import { describeApp } from '../ledger/app.js';
import { Ledger } from '../ledger/ledger.js';
import type { Session } from '../ledger/session.js';
import { uniqueBy } from '../objects/collections.js';
import { concurrently } from '../objects/concurrency.js';
import { KeelsonError, type Problem, UserError } from '../objects/errors.js';
import type { KubeObject } from '../objects/object.js';
import { didYouMean } from '../objects/suggest.js';
import { PodOwners } from './pod-owners.js';

/** How many logs are read at a time, unless they are followed. */
const OPEN_LOGS = 8;
/** How often a follower looks for a new revision, and lists the Pods that it cannot watch. */
const RECHECK_MS = 3000;

export interface LogsOptions {
  /** The name, `Kind/name` or id of one of the app's objects. Default: all of them. */
  workload?: string;
  /** Goes on with new lines, restarts and new Pods until the session's signal aborts. */
  follow?: boolean;
  /** Applies to the containers that are there at the start. */
  tailLines?: number;
  sinceMs?: number;
  onLine(line: ContainerLine): void;
  /** A log cannot be read. The others go on. */
  onProblem(problem: Problem): void;
}

interface Namespace {
  cluster: ClusterReader;
  name: string;
  owners: PodOwners;
}

/** Reads the logs of an app's Pods, without control sequences and Secret values. */
export async function logs(session: Session, options: LogsOptions): Promise<void> {
  const ledger = await Ledger.openExisting(session);
  checkWorkload(ledger, options.workload, session);
  const ended = new AbortController();
  try {
    const signal = AbortSignal.any([session.signal, ended.signal]);
    const appLogs = new AppLogs({ ...session, signal }, ledger, options);
    await (options.follow ? appLogs.follow() : appLogs.read());
  } catch (error) {
    if (!session.signal.aborted) throw error;
  } finally {
    ended.abort();
  }
}

class AppLogs {
  readonly #session: Session;
  readonly #options: LogsOptions;
  readonly #redactor: Redactor;
  readonly #streams: LogStreams;
  readonly #cache: ObjectCache;
  readonly #namespaces = new Map<string, Namespace>();
  #ledger: Ledger;

  constructor(session: Session, ledger: Ledger, options: LogsOptions) {
    const { follow, sinceMs, onLine, onProblem } = options;
    this.#session = session;
    this.#ledger = ledger;
    this.#options = options;
    this.#cache = new ObjectCache(session.signal);
    this.#redactor = new Redactor(() => readAppSecrets(session));
    this.#streams = new LogStreams({
      follow,
      sinceTime: sinceMs === undefined ? undefined : new Date(Date.now() - sinceMs).toISOString(),
      concurrency: follow ? undefined : OPEN_LOGS,
      redactor: this.#redactor,
      signal: session.signal,
      onLine,
      onError({ pod, container }, { code, message, next }) {
        const problem = `The log of ${pod}/${container} cannot be read: ${message}`;
        onProblem({ severity: 'error', code, message: problem, next });
      },
    });
  }

  async read(): Promise<void> {
    await this.#streamPods(this.#options.tailLines);
    await this.#streams.ended();
  }

  async follow(): Promise<void> {
    const { signal } = this.#session;
    await this.#streamPods(this.#options.tailLines);
    while (!signal.aborted) {
      await this.#cache.changed(RECHECK_MS);
      try {
        await this.#readLatestRevision();
        await this.#streamPods();
      } catch (error) {
        if (!(error instanceof KeelsonError)) throw error;
        // A follower outlives an outage of the API server.
        this.#options.onProblem({ severity: 'warning', code: error.code, message: error.message });
        await pause(RECHECK_MS, signal);
      }
    }
  }

  /** A later `up` may add workloads, and change the values of Secrets. */
  async #readLatestRevision(): Promise<void> {
    if (!(await this.#ledger.isStale())) return;
    const ledger = await Ledger.open(this.#session);
    await this.#redactor.refresh();
    this.#ledger = ledger;
  }

  async #streamPods(tailLines?: number): Promise<void> {
    const { workload } = this.#options;
    for (const namespace of await this.#appNamespaces()) {
      await concurrently(await this.#podsIn(namespace), async (pod) => {
        const entry = await namespace.owners.entryOf(pod, this.#ledger.entries);
        if (entry && isNamed(entry.address, workload))
          this.#streams.update(namespace.cluster, pod, tailLines);
      });
    }
  }

  async #podsIn({ cluster, name }: Namespace): Promise<KubeObject[]> {
    const watched = this.#options.follow ? await this.#cache.list(cluster, POD, name) : undefined;
    return watched ?? (await cluster.list(POD, { namespace: name, signal: this.#session.signal })).items;
  }

  async #appNamespaces(): Promise<Namespace[]> {
    const keyOf = ({ cluster, namespace }: Address): string => `${cluster}:${namespace}`;
    const addresses = [...this.#ledger.entries.values()].map(({ address }) => address);
    for (const address of uniqueBy(addresses.filter(mayOwnPods), keyOf)) {
      if (this.#namespaces.has(keyOf(address))) continue;
      const cluster = await this.#session.clusters.get(address.cluster);
      const owners = new PodOwners(cluster, address.cluster);
      this.#namespaces.set(keyOf(address), { cluster, name: address.namespace, owners });
    }
    return [...this.#namespaces.values()];
  }
}

/** Many apps put a Role or a ConfigMap into a namespace where their users may not list Pods. */
function mayOwnPods({ namespace, group, kind }: Address): boolean {
  if (group === '') return kind === 'Pod' || kind === 'ReplicationController';
  return namespace !== '' && !group.endsWith('.k8s.io');
}

function isNamed(address: Address, workload: string | undefined): boolean {
  const names = [address.name, `${address.kind}/${address.name}`, describeAddress(address)];
  return workload === undefined || names.some((name) => name.toLowerCase() === workload.toLowerCase());
}

function checkWorkload({ entries }: Ledger, workload: string | undefined, { app }: Session): void {
  const addresses = [...entries.values()].map(({ address }) => address).filter(mayOwnPods);
  if (workload === undefined || addresses.some((address) => isNamed(address, workload))) return;
  const names = addresses.map(({ name }) => name);
  throw new UserError(`${describeApp(app)} has no workload "${workload}".`, {
    code: 'logs/unknown-workload',
    next: didYouMean(workload, names) ?? '`keelson status` lists its objects.',
  });
}
