import { EVENT, involvedUid } from '../../cluster/events.js';
import type { ObjectCache } from '../../cluster/object-cache.js';
import type { ClusterReader, ObjectType } from '../../cluster/types.js';
import type { OwnedObjects } from '../../health/workload-pods.js';
import { groupBy } from '../../objects/collections.js';
import type { KubeObject } from '../../objects/object.js';

type Index = ReadonlyMap<string | undefined, KubeObject[]>;

/** The cached objects of one namespace at one moment, indexed so that many workloads can look up their own. */
export class NamespaceView {
  readonly #cache: ObjectCache;
  readonly #cluster: ClusterReader;
  readonly #namespace: string;
  readonly #indexes = new Map<string, Promise<Index>>();

  constructor(cache: ObjectCache, cluster: ClusterReader, namespace: string) {
    this.#cache = cache;
    this.#cluster = cluster;
    this.#namespace = namespace;
  }

  readonly ownedBy: OwnedObjects = (type, uid) => this.#lookUp(type, controllerUid, uid);

  async eventsAbout({ metadata }: KubeObject): Promise<readonly KubeObject[]> {
    // The Events of a cluster-scoped object could only be found by watching those of every namespace.
    return this.#namespace ? this.#lookUp(EVENT, involvedUid, metadata.uid) : [];
  }

  async #lookUp(
    type: ObjectType,
    keyOf: (object: KubeObject) => string | undefined,
    uid: string | undefined,
  ): Promise<KubeObject[]> {
    const index =
      this.#indexes.get(type.kind) ??
      this.#cache.list(this.#cluster, type, this.#namespace).then((objects = []) => groupBy(objects, keyOf));
    this.#indexes.set(type.kind, index);
    return (await index).get(uid) ?? [];
  }
}

function controllerUid({ metadata }: KubeObject): string | undefined {
  return metadata.ownerReferences?.find(({ controller }) => controller)?.uid;
}
