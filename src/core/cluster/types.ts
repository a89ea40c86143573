import type { KubeObject } from '../objects/object.js';
import type { ApiResource, Discovery } from './discovery.js';

export interface ConnectOptions {
  /** Default: the files in `$KUBECONFIG`, else `~/.kube/config`, else the Pod's own service account. */
  kubeconfig?: string;
  /** Default: the kubeconfig's current context. */
  context?: string;
  /** The folder of the Pod's own token, authority and namespace. Default: where Kubernetes mounts them. */
  serviceAccount?: string;
  /** Aborts every request of this connection. */
  signal?: AbortSignal;
}

export interface CallOptions {
  signal?: AbortSignal;
  /** How long to go on retrying 429, 5xx and lost connections. Default: 30 s. */
  retryMs?: number;
}

export interface ObjectType {
  readonly apiVersion: string;
  readonly kind: string;
}

export interface ObjectRef extends ObjectType {
  /** Ignored for a cluster-scoped kind. Default: the context's namespace. */
  readonly namespace?: string;
  readonly name: string;
}

export interface ListOptions extends CallOptions {
  /** Absent or empty for all namespaces. */
  namespace?: string;
  labelSelector?: string;
  fieldSelector?: string;
  /** Leaves out everything but `apiVersion`, `kind` and `metadata`. */
  metadataOnly?: boolean;
}

export interface ObjectList {
  items: KubeObject[];
  /** Where a watch that continues this list starts. */
  resourceVersion: string;
}

export interface WatchOptions extends CallOptions {
  /** Absent or empty for all namespaces. */
  namespace?: string;
  resourceVersion: string;
  /** Called once the server has accepted the watch. */
  onOpen?: () => void;
}

export interface WatchEvent {
  type: 'ADDED' | 'MODIFIED' | 'DELETED' | 'BOOKMARK';
  object: KubeObject;
}

export interface LogOptions extends CallOptions {
  container: string;
  /** Keeps the log open until the container ends. */
  follow?: boolean;
  /** Reads the log of the container's run before its latest restart. */
  previous?: boolean;
  tailLines?: number;
  /** An RFC 3339 time, which the server rounds down to a second. */
  sinceTime?: string;
}

export interface LogLine {
  /** When the node received the line, in RFC 3339 with nanoseconds. */
  time: string;
  text: string;
}

/** Has no write verb, so code that is given one cannot change a cluster. Secrets come with their values. */
export interface ClusterReader {
  readonly context: string;
  readonly server: string;
  /** The context's namespace, or `default`. */
  readonly namespace: string;
  /** Read once and remembered, unless `fresh`. */
  discover(options?: CallOptions & { fresh?: boolean }): Promise<Discovery>;
  /** Undefined when the object, or its whole kind, does not exist. */
  get(ref: ObjectRef, options?: CallOptions): Promise<KubeObject | undefined>;
  /** Reads every page. A kind that the cluster does not serve is an error with the reason `UnknownKind`. */
  list(type: ObjectType | ApiResource, options?: ListOptions): Promise<ObjectList>;
  /** One watch request, which the server ends after about a minute. `runInformer` keeps one going. */
  watch(type: ObjectType | ApiResource, options: WatchOptions): AsyncIterable<WatchEvent>;
  /** A container's log as it was written. To show one, use `lastLogLines` or `LogStreams`, which redact it. */
  log(pod: KubeObject, options: LogOptions): AsyncIterable<LogLine>;
  /** Any JSON document of the server, such as `/version`, `/openapi/v2` or `/openapi/v3/apis/apps/v1`. */
  document(path: string, options?: CallOptions): Promise<unknown>;
}

export interface WriteOptions extends CallOptions {
  /** The server validates, defaults and admits the change, but stores nothing. */
  dryRun?: boolean;
  /** Awaited before the request is sent, and before each retry. It stops the write by throwing. */
  beforeAttempt?: () => Promise<void>;
  /** A field that the kind does not have is an error, as it always is for `apply`. */
  strict?: boolean;
  /** Default: `keelson`. */
  fieldManager?: string;
  /** Given what the server warns of, such as a deprecated API or a Pod that its security level forbids. */
  onWarning?: (message: string) => void;
}

export interface ApplyOptions extends WriteOptions {
  /** Takes over fields that another manager owns, instead of failing with a conflict. */
  force?: boolean;
}

export interface PatchOptions extends WriteOptions {
  subresource?: string;
}

export interface DeleteOptions extends CallOptions, Pick<WriteOptions, 'beforeAttempt'> {
  /** The deletion fails with the reason `Conflict` unless the object still has these. */
  preconditions?: { uid?: string; resourceVersion?: string };
}
