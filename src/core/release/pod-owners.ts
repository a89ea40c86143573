import { POD } from '../cluster/containers.js';
import { hasReason } from '../cluster/errors.js';
import type { ClusterReader } from '../cluster/types.js';
import { type Address, addressKey } from '../ledger/address.js';
import type { Entry } from '../ledger/format.js';
import { groupOf, type KubeObject, nameOf, type OwnerReference } from '../objects/object.js';

/** A Pod, its ReplicaSet, its Deployment and an operator's resource make four. Owners can also form a circle. */
const MAX_OWNERS = 6;

/** Finds which of an app's objects a Pod belongs to. It follows owners, since labels can match others' Pods. */
export class PodOwners {
  readonly #cluster: ClusterReader;
  readonly #clusterName: string;
  readonly #owners = new Map<string | undefined, Promise<KubeObject | undefined>>();

  constructor(cluster: ClusterReader, clusterName: string) {
    this.#cluster = cluster;
    this.#clusterName = clusterName;
  }

  async entryOf(pod: KubeObject, entries: ReadonlyMap<string, Entry>): Promise<Entry | undefined> {
    const { namespace = '' } = pod.metadata;
    const listed = ({
      apiVersion,
      kind,
      name,
    }: Pick<Address, 'apiVersion' | 'kind' | 'name'>): Entry | undefined =>
      entries.get(
        addressKey({ cluster: this.#clusterName, group: groupOf(apiVersion), kind, namespace, name }),
      );

    let entry = listed({ ...POD, name: nameOf(pod) });
    let object: KubeObject | undefined = pod;
    for (let depth = 0; !entry && object && depth < MAX_OWNERS; depth++) {
      const owner: OwnerReference | undefined = object.metadata.ownerReferences?.find(
        (each) => each.controller,
      );
      entry = owner && listed(owner);
      object = owner && !entry ? await this.#read(owner, namespace) : undefined;
    }
    return entry;
  }

  #read({ apiVersion, kind, name, uid }: OwnerReference, namespace: string): Promise<KubeObject | undefined> {
    const owner =
      this.#owners.get(uid) ??
      this.#cluster.get({ apiVersion, kind, namespace, name }).catch((error: unknown) => {
        this.#owners.delete(uid);
        // The namespace may hold other teams' workloads, of kinds that this user may not read.
        if (hasReason(error, 'Forbidden') && kind !== 'ReplicaSet') return undefined;
        throw error;
      });
    this.#owners.set(uid, owner);
    return owner;
  }
}
