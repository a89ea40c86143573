import { hasReason } from '../cluster/errors.js';
import type { ClusterReader } from '../cluster/types.js';

/** What tells one cluster from another. A context's name does not, since it can be pointed anywhere. */
export interface ClusterIdentity {
  readonly server: string;
  /** The UID of the namespace `kube-system`, which lives as long as the cluster. Absent if the user may not read it. */
  readonly uid?: string;
}

export async function identifyCluster(cluster: ClusterReader): Promise<ClusterIdentity> {
  const { server } = cluster;
  try {
    const namespace = await cluster.get({ apiVersion: 'v1', kind: 'Namespace', name: 'kube-system' });
    return { server, uid: namespace?.metadata.uid };
  } catch (error) {
    if (hasReason(error, 'Forbidden')) return { server };
    throw error;
  }
}

/** One cluster can have several addresses, and a rebuilt one can keep its address, so the UID decides where it is known. */
export function isSameCluster(first: ClusterIdentity, second: ClusterIdentity): boolean {
  return first.uid && second.uid ? first.uid === second.uid : first.server === second.server;
}
