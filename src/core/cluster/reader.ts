import { valueAt } from '../objects/data.js';
import { type KubeObject, nameOf } from '../objects/object.js';
import type { ApiResource, Discovery } from './discovery.js';
import { hasReason, refusal } from './errors.js';
import { collectionPath, objectPath } from './paths.js';
import { discover } from './read-discovery.js';
import type { Transport } from './transport.js';
import type {
  CallOptions,
  ClusterReader,
  ListOptions,
  LogLine,
  LogOptions,
  ObjectList,
  ObjectRef,
  ObjectType,
  WatchEvent,
  WatchOptions,
} from './types.js';

const PAGE_SIZE = 500;
/** Shorter than the transport's idle timeout, because not every API sends bookmarks. */
const WATCH_SECONDS = 75;
const METADATA_ONLY = 'application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1,application/json';

interface Page {
  items: KubeObject[] | null;
  metadata?: { continue?: string; resourceVersion?: string };
}

export type ClusterName = Pick<ClusterReader, 'context' | 'server' | 'namespace'>;

export class Reader implements ClusterReader {
  readonly context: string;
  readonly server: string;
  readonly namespace: string;
  readonly #transport: Transport;
  #discovery?: Discovery;
  #discovering?: Promise<Discovery>;

  constructor(transport: Transport, name: ClusterName) {
    this.#transport = transport;
    this.context = name.context;
    this.server = name.server;
    this.namespace = name.namespace;
  }

  async discover({ fresh, ...options }: CallOptions & { fresh?: boolean } = {}): Promise<Discovery> {
    if (this.#discovery && !fresh) return this.#discovery;
    this.#discovering ??= discover(this.#transport, options).finally(() => {
      this.#discovering = undefined;
    });
    this.#discovery = await this.#discovering;
    return this.#discovery;
  }

  async get(ref: ObjectRef, options: CallOptions = {}): Promise<KubeObject | undefined> {
    try {
      const resource = await this.#resourceOf(ref, options);
      const path = objectPath(resource, ref.namespace || this.namespace, ref.name);
      return await this.#transport.json<KubeObject>({ ...options, path });
    } catch (error) {
      if (hasReason(error, 'NotFound', 'UnknownKind')) return undefined;
      throw error;
    }
  }

  async list(type: ObjectType | ApiResource, options: ListOptions = {}): Promise<ObjectList> {
    const resource = await this.#resourceOf(type, options);
    try {
      return await this.#readPages(resource, options, PAGE_SIZE);
    } catch (error) {
      if (!hasReason(error, 'Expired', 'Gone')) throw error;
      // The snapshot that the pages came from has expired, which cannot happen to a list in one piece.
      return this.#readPages(resource, options);
    }
  }

  async *watch(type: ObjectType | ApiResource, options: WatchOptions): AsyncGenerator<WatchEvent> {
    const resource = await this.#resourceOf(type, options);
    const { namespace, resourceVersion, signal, retryMs } = options;
    const query = { watch: true, resourceVersion, allowWatchBookmarks: true, timeoutSeconds: WATCH_SECONDS };
    const request = { path: collectionPath(resource, namespace), query, signal, retryMs };
    type Line = WatchEvent | { type: 'ERROR'; object: unknown };
    for await (const line of this.#transport.jsonLines<Line>(request, options.onOpen)) {
      if (line.type === 'ERROR') {
        throw refusal(this.context, Number(valueAt(line.object, ['code'])), line.object);
      }
      yield { type: line.type, object: withType(line.object, resource) };
    }
  }

  async *log(pod: KubeObject, { signal, retryMs, ...options }: LogOptions): AsyncGenerator<LogLine> {
    const resource = await this.#resourceOf(pod, { signal, retryMs });
    const path = `${objectPath(resource, pod.metadata.namespace || this.namespace, nameOf(pod))}/log`;
    const request = { path, query: { ...options, timestamps: true }, accept: '*/*', signal, retryMs };
    for await (const line of this.#transport.lines(request)) {
      // A line without a time is the kubelet's own remark that the log is gone.
      const [prefix = '', time = ''] = /^(\d{4}-\d\d-\d\dT\S+) /.exec(line) ?? [];
      yield { time, text: line.slice(prefix.length) };
    }
  }

  document(path: string, options: CallOptions = {}): Promise<unknown> {
    return this.#transport.json({ ...options, path });
  }

  async #resourceOf(type: ObjectType | ApiResource, { signal, retryMs }: CallOptions): Promise<ApiResource> {
    return 'plural' in type ? type : (await this.discover({ signal, retryMs })).require(type);
  }

  async #readPages(resource: ApiResource, options: ListOptions, limit?: number): Promise<ObjectList> {
    const { namespace, labelSelector, fieldSelector, metadataOnly, signal, retryMs } = options;
    const path = collectionPath(resource, namespace);
    const accept = metadataOnly ? METADATA_ONLY : undefined;
    const items: KubeObject[] = [];
    let page: Page | undefined;
    do {
      const query = { labelSelector, fieldSelector, limit, continue: page?.metadata?.continue };
      page = await this.#transport.json<Page>({ path, query, accept, signal, retryMs });
      for (const item of page.items ?? []) items.push(withType(item, resource));
    } while (page.metadata?.continue);
    return { items, resourceVersion: page.metadata?.resourceVersion ?? '' };
  }
}

/** The items of a built-in list name no type, and metadata-only ones name PartialObjectMetadata. */
function withType(item: KubeObject, { apiVersion, kind }: ApiResource): KubeObject {
  const { apiVersion: _apiVersion, kind: _kind, ...fields } = item;
  return { apiVersion, kind, ...fields };
}
