import type { KubeConfig } from '@kubernetes/client-node';
import { groupOf, type KubeObject } from '../objects/object.js';
import { backoffMs, pause } from './backoff.js';
import type { ApiResource } from './discovery.js';
import { hasReason } from './errors.js';
import { collectionPath, objectPath } from './paths.js';
import { type ClusterName, Reader } from './reader.js';
import type { ApiRequest, Transport } from './transport.js';
import type {
  ApplyOptions,
  ClusterReader,
  DeleteOptions,
  ObjectRef,
  ObjectType,
  PatchOptions,
  WriteOptions,
} from './types.js';

export const FIELD_MANAGER = 'keelson';

/** Discovery learns of a CustomResourceDefinition a moment after it is established. */
const NEW_KIND_LOOKUPS = 5;

/**
 * Each write gives the object as the server then has it. A write whose reply was lost is sent again, so
 * `create` can meet `AlreadyExists`, and `update` a `Conflict`, that it caused itself.
 */
interface ClusterWriter {
  /** Server-side apply. A field that the kind does not have is an error. */
  apply(object: KubeObject, options?: ApplyOptions): Promise<KubeObject>;
  create(object: KubeObject, options?: WriteOptions): Promise<KubeObject>;
  /** Replaces the object, provided that it still has the `metadata.resourceVersion` given. */
  update(object: KubeObject, options?: WriteOptions): Promise<KubeObject>;
  /** A JSON merge patch. */
  patch(ref: ObjectRef, patch: unknown, options?: PatchOptions): Promise<KubeObject>;
  /** False when it was gone already. */
  delete(ref: ObjectRef, options?: DeleteOptions): Promise<boolean>;
  /** For `Exec` and `PortForward` of @kubernetes/client-node. Ask again for each use, since credentials expire. */
  kubeConfig(): Promise<KubeConfig>;
}

export type Cluster = ClusterReader & ClusterWriter;

export function refOf({ apiVersion, kind, metadata }: KubeObject): ObjectRef {
  return { apiVersion, kind, namespace: metadata.namespace, name: metadata.name ?? '' };
}

export class Writer extends Reader implements Cluster {
  readonly #transport: Transport;

  constructor(transport: Transport, name: ClusterName) {
    super(transport, name);
    this.#transport = transport;
  }

  async apply(object: KubeObject, options: ApplyOptions = {}): Promise<KubeObject> {
    const path = await this.#pathOf(refOf(object), options);
    const contentType = 'application/apply-patch+yaml';
    const query = { force: options.force };
    return this.#write({ method: 'PATCH', path, query, contentType, body: object }, options);
  }

  async create(object: KubeObject, options: WriteOptions = {}): Promise<KubeObject> {
    const resource = await this.#writableKind(object, options);
    const path = collectionPath(resource, object.metadata.namespace || this.namespace);
    return this.#write({ method: 'POST', path, body: object }, options);
  }

  async update(object: KubeObject, options: WriteOptions = {}): Promise<KubeObject> {
    const path = await this.#pathOf(refOf(object), options);
    return this.#write({ method: 'PUT', path, body: object }, options);
  }

  async patch(ref: ObjectRef, patch: unknown, options: PatchOptions = {}): Promise<KubeObject> {
    const whole = await this.#pathOf(ref, options);
    const path = options.subresource ? `${whole}/${options.subresource}` : whole;
    const contentType = 'application/merge-patch+json';
    return this.#write({ method: 'PATCH', path, contentType, body: patch }, options);
  }

  async delete(ref: ObjectRef, options: DeleteOptions = {}): Promise<boolean> {
    const { preconditions, signal, retryMs, beforeAttempt } = options;
    const discovery = await this.discover({ signal, retryMs });
    try {
      // An object outlives the API version that it was made with.
      const resource = discovery.find(ref) ?? discovery.preferred(groupOf(ref.apiVersion), ref.kind);
      const path = objectPath(resource ?? discovery.require(ref), ref.namespace || this.namespace, ref.name);
      const body = { preconditions, propagationPolicy: 'Background' };
      await this.#transport.json({ method: 'DELETE', path, body, signal, retryMs, beforeAttempt });
      return true;
    } catch (error) {
      if (hasReason(error, 'NotFound', 'UnknownKind')) return false;
      throw error;
    }
  }

  kubeConfig(): Promise<KubeConfig> {
    return this.#transport.kubeConfig();
  }

  #write(request: ApiRequest, options: WriteOptions): Promise<KubeObject> {
    const { dryRun, fieldManager = FIELD_MANAGER, signal, retryMs, onWarning, beforeAttempt } = options;
    const fieldValidation = options.strict ? 'Strict' : undefined;
    const query = { ...request.query, fieldManager, fieldValidation, dryRun: dryRun ? 'All' : undefined };
    return this.#transport.json<KubeObject>({ ...request, query, signal, retryMs, onWarning, beforeAttempt });
  }

  async #pathOf(ref: ObjectRef, options: WriteOptions): Promise<string> {
    return objectPath(await this.#writableKind(ref, options), ref.namespace || this.namespace, ref.name);
  }

  /** A real write waits briefly for an unknown kind, since this very run may just have defined it. */
  async #writableKind(type: ObjectType, { dryRun, signal, retryMs }: WriteOptions): Promise<ApiResource> {
    let discovery = await this.discover({ signal, retryMs });
    if (dryRun) return discovery.require(type);
    for (let lookups = 0; lookups < NEW_KIND_LOOKUPS && !discovery.find(type); lookups++) {
      await pause(backoffMs(lookups), signal);
      discovery = await this.discover({ fresh: true, signal, retryMs });
    }
    return discovery.require(type);
  }
}
