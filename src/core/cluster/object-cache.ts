import { type KubeObject, nameOf } from '../objects/object.js';
import { pause } from './backoff.js';
import { runInformer } from './informer.js';
import type { ClusterReader, ObjectType } from './types.js';

/** Changes come in bursts, and this gathers each burst into one. */
const GATHER_MS = 100;

/** The objects of one kind in one namespace, by name. */
export interface Collection {
  readonly objects: ReadonlyMap<string, KubeObject>;
  /** The last state of those that were deleted while they were watched. */
  readonly deleted: ReadonlyMap<string, KubeObject>;
}

interface Watched {
  collection: Collection;
  isCurrent: boolean;
  /** Resolves once the first list has come, or has failed. */
  started: Promise<void>;
}

/** Keeps objects current with one informer for each kind and namespace, started when first asked for. */
export class ObjectCache {
  readonly #signal: AbortSignal;
  readonly #watched = new Map<string, Watched>();
  #change = new AbortController();
  #bug?: { error: unknown };

  /** The informers run until `signal` aborts. */
  constructor(signal: AbortSignal) {
    this.#signal = signal;
  }

  /** Undefined while the kind cannot be watched, as without the permission or during an outage. */
  async collection(
    cluster: ClusterReader,
    type: ObjectType,
    namespace = '',
  ): Promise<Collection | undefined> {
    const key = [cluster.context, type.apiVersion, type.kind, namespace].join(' ');
    const watched = this.#watched.get(key) ?? this.#watch(cluster, type, namespace);
    this.#watched.set(key, watched);
    await watched.started;
    return watched.isCurrent ? watched.collection : undefined;
  }

  async list(
    cluster: ClusterReader,
    type: ObjectType,
    namespace?: string,
  ): Promise<KubeObject[] | undefined> {
    const collection = await this.collection(cluster, type, namespace);
    return collection && [...collection.objects.values()];
  }

  /** Waits until something has changed since the last call, but not longer than `maxMs`. */
  async changed(maxMs: number): Promise<void> {
    await pause(Math.min(GATHER_MS, maxMs), this.#signal);
    if (maxMs > GATHER_MS)
      await pause(maxMs - GATHER_MS, AbortSignal.any([this.#signal, this.#change.signal]));
    this.#change = new AbortController();
    if (this.#bug) throw this.#bug.error;
  }

  #watch(cluster: ClusterReader, { apiVersion, kind }: ObjectType, namespace: string): Watched {
    const objects = new Map<string, KubeObject>();
    const deleted = new Map<string, KubeObject>();
    const watched = { collection: { objects, deleted }, isCurrent: false, started: Promise.resolve() };
    watched.started = new Promise((resolve) => {
      function setCurrent(isCurrent: boolean): void {
        watched.isCurrent = isCurrent;
        resolve();
      }
      const informer = runInformer(
        cluster,
        { apiVersion, kind },
        {
          namespace,
          signal: this.#signal,
          onListed: () => setCurrent(true),
          onStale: (cause) => setCurrent(cause === undefined),
          onUpsert: (object) => {
            objects.set(nameOf(object), object);
            this.#change.abort();
          },
          onDelete: (identity) => {
            const name = nameOf(identity);
            deleted.set(name, objects.get(name) ?? identity);
            objects.delete(name);
            this.#change.abort();
          },
        },
      );
      informer
        .catch((error: unknown) => {
          this.#bug = { error };
        })
        .finally(() => setCurrent(false));
    });
    return watched;
  }
}
