import { hasReason } from '../cluster/errors.js';
import type { Cluster, ObjectRef, ObjectType } from '../cluster/types.js';
import { groupBy } from '../objects/collections.js';
import { type KubeObject, nameOf } from '../objects/object.js';
import { type Address, addressKey } from './address.js';
import { concurrently } from './concurrency.js';
import { LEDGER_LABEL } from './ledger/format.js';
import type { Clusters } from './session.js';

/** From this many objects of one kind in one namespace, one list costs less than a request for each. */
const WORTH_A_LIST = 8;
const CONFLICT_ATTEMPTS = 10;

/** What it takes to change single objects. */
export type ObjectAccess = Pick<Cluster, 'get' | 'apply' | 'update' | 'patch' | 'delete'>;

/** The objects at these addresses that exist, by `addressKey`. */
export async function readObjects(
  clusters: Clusters,
  addresses: readonly Address[],
): Promise<Map<string, KubeObject>> {
  const found = new Map<string, KubeObject>();
  const groups = groupBy(addresses, ({ cluster, apiVersion, kind, namespace }) =>
    [cluster, apiVersion, kind, namespace].join(' '),
  );
  const unlisted = await concurrently(groups.values(), async (group) => {
    const listed = group.length >= WORTH_A_LIST ? await listByName(clusters, group[0] as Address) : undefined;
    if (!listed) return group;
    for (const address of group) {
      const object = listed.get(address.name);
      if (object) found.set(addressKey(address), object);
    }
    return [];
  });
  await concurrently(unlisted.flat(), async (address) => {
    const object = await readObject(clusters, address);
    if (object) found.set(addressKey(address), object);
  });
  return found;
}

async function readObject(clusters: Clusters, address: Address): Promise<KubeObject | undefined> {
  const cluster = await clusters.get(address.cluster);
  return cluster.get({ ...address, apiVersion: (await servedType(cluster, address)).apiVersion });
}

/** Undefined where objects can only be asked for by name. */
async function listByName(
  clusters: Clusters,
  address: Address,
): Promise<Map<string, KubeObject> | undefined> {
  const cluster = await clusters.get(address.cluster);
  try {
    const options = { namespace: address.namespace, labelSelector: `!${LEDGER_LABEL}` };
    const { items } = await cluster.list(await servedType(cluster, address), options);
    return new Map(items.map((item) => [nameOf(item), item]));
  } catch (error) {
    if (hasReason(error, 'Forbidden', 'UnknownKind', 'NotFound', 'MethodNotAllowed')) return undefined;
    throw error;
  }
}

/** An object outlives the API version that it was made with. */
async function servedType(cluster: Cluster, address: Address): Promise<ObjectType> {
  const discovery = await cluster.discover();
  return discovery.find(address) ?? discovery.preferred(address.group, address.kind) ?? address;
}

/**
 * Gives `write` the object as it was last seen, undefined if absent. If the write meets a conflict, because
 * somebody else wrote in between, reads the object and tries again.
 */
export async function fromSeen<T>(
  cluster: ObjectAccess,
  ref: ObjectRef,
  seen: KubeObject | undefined,
  write: (live: KubeObject | undefined) => Promise<T>,
): Promise<T> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await write(attempt === 1 ? seen : await cluster.get(ref));
    } catch (error) {
      if (!hasReason(error, 'Conflict') || attempt === CONFLICT_ATTEMPTS) throw error;
    }
  }
}

/** As `fromSeen`, for an object that has yet to be read. Undefined if it is gone. */
export async function withLatest(
  cluster: ObjectAccess,
  ref: ObjectRef,
  write: (live: KubeObject) => Promise<KubeObject>,
): Promise<KubeObject | undefined> {
  return fromSeen(cluster, ref, await cluster.get(ref), async (live) => live && write(live));
}

/** No object has this version, and the server ignores it in one that it creates. */
const NO_VERSION = '1';

/** The object, such that applying it is a conflict unless the live one is still `seen`, or still absent. */
export function basedOn(object: KubeObject, seen: KubeObject | undefined): KubeObject {
  const resourceVersion = seen?.metadata.resourceVersion ?? NO_VERSION;
  return { ...object, metadata: { ...object.metadata, resourceVersion } };
}
