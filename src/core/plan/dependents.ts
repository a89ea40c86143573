import { hasReason } from '../cluster/errors.js';
import type { ClusterReader, ListOptions, ObjectType } from '../cluster/types.js';
import { usersOf } from '../graph/analyses/users.js';
import { Graph } from '../graph/store/graph.js';
import { countAt } from '../health/status.js';
import { type Address, isNamespace } from '../ledger/address.js';
import type { Clusters } from '../ledger/session.js';
import { listAt, stringAt } from '../objects/data.js';
import { groupOf, type KubeObject, nameOf, type OwnerReference } from '../objects/object.js';
import { isBuiltIn } from './normalize.js';

const CLAIM = { apiVersion: 'v1', kind: 'PersistentVolumeClaim' } as const;
const POD = { apiVersion: 'v1', kind: 'Pod' } as const;
const JOB = { apiVersion: 'batch/v1', kind: 'Job' } as const;
const RETENTION = ['spec', 'persistentVolumeClaimRetentionPolicy'];

/** A live object, with the UIDs of its owners, of their owners, and so on. */
interface Owned {
  readonly object: KubeObject;
  readonly owners: ReadonlySet<string | undefined>;
}

/** Finds the objects that controllers have made, and that the deletion of an object would destroy or break. */
export class Dependents {
  readonly #clusters: Clusters;
  readonly #lists = new Map<string, Promise<Owned[] | undefined>>();
  readonly #graphs = new Map<string, Promise<Graph>>();
  readonly #owners = new Map<string | undefined, Promise<KubeObject | undefined>>();

  constructor(clusters: Clusters) {
    this.#clusters = clusters;
  }

  /** The names of the claims that would be deleted along with an object. */
  async claimsOf(address: Address, live: KubeObject): Promise<string[]> {
    if (!address.namespace && isBuiltIn(address.group) && !isNamespace(address)) return [];
    const namespace = isNamespace(address) ? address.name : address.namespace;
    const claims = await this.#list(CLAIM, address.cluster, { namespace, metadataOnly: true });
    // The StatefulSet controller may not yet have made itself their owner.
    const deletesClaims = stringAt(live, [...RETENTION, 'whenDeleted']) === 'Delete';
    const expected = deletesClaims ? claimNames(live) : [];
    if (!claims) return expected;
    const goesWithIt = ({ object, owners }: Owned): boolean =>
      isNamespace(address) ||
      expected.includes(nameOf(object)) ||
      (owners.has(live.metadata.uid) && !isEphemeral(object));
    return claims.filter(goesWithIt).map(({ object }) => nameOf(object));
  }

  /**
   * Names an unfinished Job, or with `includePods` also a Pod, that needs the object, and that was made from an
   * earlier template of one of the `remaining` UIDs.
   */
  async userOf(
    address: Address,
    live: KubeObject,
    { remaining, includePods }: { remaining: ReadonlySet<string | undefined>; includePods: boolean },
  ): Promise<string | undefined> {
    const key = `${address.cluster} ${address.namespace}`;
    let graph = this.#graphs.get(key);
    if (!graph) {
      graph = this.#graphOfUsers(address, includePods ? [JOB, POD] : [JOB], remaining);
      this.#graphs.set(key, graph);
    }
    const users = await graph;
    const user = usersOf(users, users.addressOf(live)).find(({ optional }) => !optional)?.referrer;
    return user && `${user.kind}/${user.name}`;
  }

  async #graphOfUsers(
    { cluster, namespace }: Address,
    types: readonly ObjectType[],
    remaining: ReadonlySet<string | undefined>,
  ): Promise<Graph> {
    const graph = new Graph();
    for (const type of types) {
      for (const { object, owners } of (await this.#list(type, cluster, { namespace })) ?? []) {
        const stays = [...owners].some((uid) => remaining.has(uid));
        if (!stays || object.metadata.deletionTimestamp) continue;
        // The graph lets an owner's template stand for what was made from it, but here the two may differ.
        const metadata = { ...object.metadata, ownerReferences: undefined };
        graph.upsert({ object: { ...object, metadata }, origin: {} }, { live: true });
      }
    }
    return graph;
  }

  /** Undefined if the user may not list them. */
  #list(type: ObjectType, clusterName: string, options: ListOptions): Promise<Owned[] | undefined> {
    const key = `${clusterName} ${type.kind} ${options.namespace}`;
    const read = async (): Promise<Owned[] | undefined> => {
      const cluster = await this.#clusters.get(clusterName);
      const list = await unlessForbidden(cluster.list(type, options));
      const withOwners = list?.items.map(async (object) => {
        return { object, owners: await this.#ownersOf(object, cluster) };
      });
      return withOwners && Promise.all(withOwners);
    };
    if (!this.#lists.has(key)) this.#lists.set(key, read());
    return this.#lists.get(key) as Promise<Owned[] | undefined>;
  }

  async #ownersOf(object: KubeObject, cluster: ClusterReader): Promise<Set<string | undefined>> {
    const uids = new Set<string | undefined>();
    const queue: OwnerReference[] = [...(object.metadata.ownerReferences ?? [])];
    for (const reference of queue) {
      if (uids.has(reference.uid)) continue;
      uids.add(reference.uid);
      const ref = { ...reference, namespace: object.metadata.namespace };
      if (!this.#owners.has(reference.uid))
        this.#owners.set(reference.uid, unlessForbidden(cluster.get(ref)));
      const owner = await this.#owners.get(reference.uid);
      queue.push(...(owner?.metadata.ownerReferences ?? []));
    }
    return uids;
  }
}

/** The names of the claims that a StatefulSet deletes when an update takes Pods away. */
export function claimsLostByScaling(live: KubeObject, updated: KubeObject): string[] {
  if (stringAt(updated, [...RETENTION, 'whenScaled']) !== 'Delete') return [];
  const remaining = new Set(claimNames(updated));
  return claimNames(live).filter((name) => !remaining.has(name));
}

function claimNames(statefulSet: KubeObject): string[] {
  if (statefulSet.kind !== 'StatefulSet' || groupOf(statefulSet.apiVersion) !== 'apps') return [];
  const start = countAt(statefulSet, 'spec', 'ordinals', 'start') ?? 0;
  const length = countAt(statefulSet, 'spec', 'replicas') ?? 1;
  return listAt(statefulSet, ['spec', 'volumeClaimTemplates']).flatMap((template) => {
    const prefix = `${stringAt(template, ['metadata', 'name'])}-${nameOf(statefulSet)}`;
    return Array.from({ length }, (_, index) => `${prefix}-${start + index}`);
  });
}

/** The claim of an ephemeral volume goes with each Pod, and so holds nothing that is meant to last. */
function isEphemeral(claim: KubeObject): boolean {
  return claim.metadata.ownerReferences?.every(({ kind }) => kind === 'Pod') ?? false;
}

async function unlessForbidden<T>(request: Promise<T>): Promise<T | undefined> {
  try {
    return await request;
  } catch (error) {
    if (hasReason(error, 'Forbidden')) return undefined;
    throw error;
  }
}
