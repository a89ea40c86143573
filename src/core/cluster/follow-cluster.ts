import { KeelsonError, type UserError } from '../objects/errors.js';
import type { KubeObject } from '../objects/object.js';
import { pause } from './backoff.js';
import type { ApiResource } from './discovery.js';
import { runInformer } from './informer.js';
import {
  kindsToList,
  type ListedKind,
  type ListKindsOptions,
  listKinds,
  type NamespaceList,
  type Snapshot,
  sanitised,
} from './list-kinds.js';
import type { ClusterReader } from './types.js';

export interface FollowClusterOptions extends Pick<ListKindsOptions, 'namespaces' | 'kinds'> {
  signal: AbortSignal;
  onUpsert(object: KubeObject): void;
  /** It is given only the object's type, namespace and name. */
  onDelete(identity: KubeObject): void;
  /** Kinds were added or removed. It is called before the objects of the new ones are reported. */
  onKinds(snapshot: Snapshot): void;
  /** Is called with the cause when changes may be missed, and with no argument once all watches work again. */
  onStale(cause?: KeelsonError): void;
}

interface FollowedKind {
  listedKind: ListedKind;
  /** Gives the objects that it last knew to exist. */
  stop(): Promise<KubeObject[]>;
}

/** A change to one of these may change which kinds the cluster serves. */
const KIND_DEFINITIONS = new Set(['CustomResourceDefinition', 'APIService']);

/**
 * Discovery lags behind such a change, so it is polled with a growing interval. Polling never stops,
 * because many users may not watch those kinds.
 */
const REDISCOVER_MS = { soonest: 500, latest: 30_000 };

/** Reports every change after `snapshot`, in old kinds and new, until `signal` aborts. Secrets are masked. */
export function followCluster(
  reader: ClusterReader,
  snapshot: Snapshot,
  options: FollowClusterOptions,
): Promise<void> {
  return new ClusterFollower(reader, snapshot, options).run();
}

class ClusterFollower {
  readonly #reader: ClusterReader;
  readonly #options: FollowClusterOptions;
  readonly #followed = new Map<string, FollowedKind>();
  readonly #stale = new Map<NamespaceList, UserError>();
  /** Aborted with the error when a watch meets a bug, which ends all the others. */
  readonly #crash = new AbortController();
  readonly #signal: AbortSignal;
  #kindsMayHaveChanged = new AbortController();
  #unavailable: string;

  constructor(reader: ClusterReader, snapshot: Snapshot, options: FollowClusterOptions) {
    this.#reader = reader;
    this.#options = options;
    this.#signal = AbortSignal.any([options.signal, this.#crash.signal]);
    this.#unavailable = snapshot.discovery.unavailable.join();
    for (const listedKind of snapshot.listed) this.#follow(listedKind);
  }

  async run(): Promise<void> {
    let waitMs = REDISCOVER_MS.soonest;
    while (!this.#signal.aborted) {
      const hint = this.#kindsMayHaveChanged.signal;
      await pause(waitMs, AbortSignal.any([this.#signal, hint]));
      waitMs = Math.min(waitMs * 2, REDISCOVER_MS.latest);
      if (hint.aborted) {
        waitMs = REDISCOVER_MS.soonest;
        await pause(waitMs, this.#signal);
        this.#kindsMayHaveChanged = new AbortController();
      }
      await this.#rediscover().catch((error: unknown) => {
        // The watches report a cluster that is out of reach.
        if (!this.#signal.aborted && !(error instanceof KeelsonError)) this.#crash.abort(error);
      });
    }
    this.#crash.signal.throwIfAborted();
  }

  async #rediscover(): Promise<void> {
    const { onUpsert, onDelete, onKinds } = this.#options;
    const discovery = await this.#reader.discover({ fresh: true, signal: this.#signal, retryMs: 0 });
    const served = new Map(kindsToList(discovery, this.#options).map((kind) => [typeOf(kind), kind]));
    const ended = [...this.#followed].filter(([type, { listedKind }]) => {
      return !served.has(type) || listedKind.gap === 'unavailable';
    });
    const toRead = [...served.values()].filter((kind) => {
      const followed = this.#followed.get(typeOf(kind));
      return !followed || followed.listedKind.gap === 'unavailable';
    });
    const unavailable = discovery.unavailable.join();
    if (ended.length === 0 && toRead.length === 0 && unavailable === this.#unavailable) return;

    const fresh = await listKinds(this.#reader, toRead, { ...this.#options, signal: this.#signal });
    for (const [type, kind] of ended) {
      for (const identity of await kind.stop()) onDelete(identity);
      this.#followed.delete(type);
    }
    for (const listedKind of fresh) this.#follow(listedKind);
    this.#unavailable = unavailable;
    onKinds({ discovery, listed: [...this.#followed.values()].map(({ listedKind }) => listedKind) });
    for (const { items } of fresh.flatMap(({ lists }) => lists)) {
      for (const object of items) onUpsert(object);
    }
  }

  #follow(listedKind: ListedKind): void {
    const stopping = new AbortController();
    const informers = listedKind.lists.map((list) =>
      this.#inform(listedKind.resource, list, stopping.signal),
    );
    async function stop(): Promise<KubeObject[]> {
      stopping.abort();
      return (await Promise.all(informers)).flat();
    }
    this.#followed.set(typeOf(listedKind.resource), { listedKind, stop });
  }

  async #inform(resource: ApiResource, list: NamespaceList, stopping: AbortSignal): Promise<KubeObject[]> {
    if (!resource.verbs.includes('watch')) return list.items;
    const noteChange = (): void => {
      if (KIND_DEFINITIONS.has(resource.kind)) this.#kindsMayHaveChanged.abort();
    };
    try {
      return await runInformer(this.#reader, resource, {
        namespace: list.namespace,
        from: list,
        signal: AbortSignal.any([this.#signal, stopping]),
        onUpsert: (object) => {
          noteChange();
          this.#options.onUpsert(sanitised(object));
        },
        onDelete: (identity) => {
          noteChange();
          this.#options.onDelete(sanitised(identity));
        },
        onStale: (cause) => this.#setStale(list, cause),
      });
    } catch (error) {
      this.#crash.abort(error);
      return [];
    } finally {
      if (!this.#signal.aborted) this.#setStale(list, undefined);
    }
  }

  #setStale(list: NamespaceList, cause: KeelsonError | undefined): void {
    const wasStale = this.#stale.size > 0;
    if (cause) this.#stale.set(list, cause);
    else this.#stale.delete(list);
    const isStale = this.#stale.size > 0;
    if (isStale === wasStale) return;
    this.#options.onStale(cause);
    // A watch also fails when its kind is removed, and kinds may have come during an outage.
    this.#kindsMayHaveChanged.abort();
  }
}

function typeOf({ apiVersion, kind }: ApiResource): string {
  return `${apiVersion}/${kind}`;
}
