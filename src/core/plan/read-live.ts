import { hasReason } from '../cluster/errors.js';
import type { ObjectType } from '../cluster/types.js';
import type { Cluster } from '../cluster/writer.js';
import { type Address, addressKey } from '../ledger/address.js';
import { LEDGER_LABEL } from '../ledger/format.js';
import type { Clusters } from '../ledger/session.js';
import { groupBy } from '../objects/collections.js';
import { concurrently } from '../objects/concurrency.js';
import { type KubeObject, nameOf } from '../objects/object.js';

/** From this many objects of one kind in one namespace, one list costs less than a request for each. */
const MIN_OBJECTS_TO_LIST = 8;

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
    const listed =
      group.length >= MIN_OBJECTS_TO_LIST ? await listByName(clusters, group[0] as Address) : undefined;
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
