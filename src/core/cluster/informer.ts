import { KeelsonError } from '../objects/errors.js';
import type { KubeObject } from '../objects/object.js';
import { backoffMs, pause } from './backoff.js';
import type { ApiResource } from './discovery.js';
import { ClusterError, hasReason } from './errors.js';
import type { ClusterReader, ObjectType } from './types.js';

interface InformerOptions {
  /** Absent or empty for all namespaces. */
  namespace?: string;
  /** A list that the caller has read already. Without one, every object is first reported as an upsert. */
  from?: { items: readonly KubeObject[]; resourceVersion: string };
  signal: AbortSignal;
  onUpsert(object: KubeObject): void;
  onDelete?(identity: KubeObject): void;
  /** Called once all the objects of a list have been reported. */
  onListed?(): void;
  /** Is called with the cause when changes may be missed, and with no argument once the watch works again. */
  onStale?(cause?: KeelsonError): void;
}

/** A watch that ends sooner than this counts as a failure, even if it ended without an error. */
const MIN_WATCH_MS = 1000;
const MAX_PAUSE_MS = { transient: 5000, lasting: 30_000 };

/**
 * Reports every change to one kind, through lost connections and expired watches, until `signal` aborts.
 * It then gives the identities of the objects that it last knew to exist.
 */
export function runInformer(
  reader: ClusterReader,
  type: ObjectType | ApiResource,
  options: InformerOptions,
): Promise<KubeObject[]> {
  return new Informer(reader, type, options).run();
}

class Informer {
  readonly #reader: ClusterReader;
  readonly #type: ObjectType | ApiResource;
  readonly #options: InformerOptions;
  /** Holds just enough of each object to tell, after a gap, whether it was changed or deleted. */
  #known = new Map<string, KubeObject>();
  /** Absent when the next watch needs a list first. */
  #resourceVersion?: string;
  #isStale = false;

  constructor(reader: ClusterReader, type: ObjectType | ApiResource, { from, ...options }: InformerOptions) {
    this.#reader = reader;
    this.#type = type;
    this.#options = options;
    this.#resourceVersion = from?.resourceVersion;
    for (const object of from?.items ?? []) this.#known.set(keyIn(object), identityIn(object));
  }

  async run(): Promise<KubeObject[]> {
    const { signal } = this.#options;
    for (let failures = 0; !signal.aborted; ) {
      const started = performance.now();
      let failure: KeelsonError | undefined;
      try {
        await this.#watch(this.#resourceVersion ?? (await this.#list()));
        if (performance.now() - started > MIN_WATCH_MS) failures = 0;
      } catch (error) {
        if (signal.aborted) break;
        if (!(error instanceof KeelsonError)) throw error;
        // A server restored from a backup never reaches the old version, so every failure leads to a new list.
        this.#resourceVersion = undefined;
        if (!hasReason(error, 'Expired', 'Gone')) this.#setStale(error);
        failure = error;
      }
      await pause(pauseMs(failures++, failure), signal);
    }
    return [...this.#known.values()];
  }

  async #list(): Promise<string> {
    const { namespace, signal, onUpsert, onDelete } = this.#options;
    const list = await this.#reader.list(this.#type, { namespace, signal, retryMs: 0 });
    const before = this.#known;
    this.#known = new Map(list.items.map((object) => [keyIn(object), identityIn(object)]));
    for (const [key, identity] of before) {
      if (!this.#known.has(key)) onDelete?.(identity);
    }
    for (const object of list.items) {
      const seen = before.get(keyIn(object));
      if (!seen || seen.metadata.resourceVersion !== object.metadata.resourceVersion) onUpsert(object);
    }
    this.#resourceVersion = list.resourceVersion;
    this.#options.onListed?.();
    return list.resourceVersion;
  }

  async #watch(resourceVersion: string): Promise<void> {
    const { namespace, signal, onUpsert, onDelete } = this.#options;
    const onOpen = (): void => this.#setStale(undefined);
    const options = { namespace, signal, resourceVersion, retryMs: 0, onOpen };
    for await (const { type, object } of this.#reader.watch(this.#type, options)) {
      this.#resourceVersion = object.metadata.resourceVersion;
      if (type === 'DELETED') {
        this.#known.delete(keyIn(object));
        onDelete?.(identityIn(object));
      } else if (type !== 'BOOKMARK') {
        this.#known.set(keyIn(object), identityIn(object));
        onUpsert(object);
      }
    }
  }

  #setStale(cause: KeelsonError | undefined): void {
    if (cause || this.#isStale) this.#options.onStale?.(cause);
    this.#isStale = cause !== undefined;
  }
}

function pauseMs(failures: number, error: KeelsonError | undefined): number {
  if (!error) return backoffMs(failures, MAX_PAUSE_MS.transient);
  if (!(error instanceof ClusterError && error.transient)) return backoffMs(failures, MAX_PAUSE_MS.lasting);
  return Math.max(error.retryAfterMs ?? 0, backoffMs(failures, MAX_PAUSE_MS.transient));
}

function keyIn({ metadata }: KubeObject): string {
  return `${metadata.namespace ?? ''}/${metadata.name}`;
}

function identityIn({
  apiVersion,
  kind,
  metadata: { namespace, name, resourceVersion },
}: KubeObject): KubeObject {
  return { apiVersion, kind, metadata: { namespace, name, resourceVersion } };
}
