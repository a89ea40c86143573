import type { Address } from '../ledger/address.js';
import { type ClusterIdentity, identifyCluster, isSameCluster } from '../ledger/cluster-identity.js';
import type { Entry } from '../ledger/format.js';
import type { Clusters } from '../ledger/session.js';
import type { Problem } from '../objects/errors.js';
import { HOME_CLUSTER } from '../objects/resource.js';
import type { Consent, Operation } from './types.js';

/** Which cluster each context among the addresses leads to. The home cluster needs no check: it holds the ledger. */
export async function identifyOthers(
  clusters: Clusters,
  addresses: readonly Address[],
): Promise<Map<string, ClusterIdentity>> {
  const identities = new Map<string, ClusterIdentity>();
  for (const name of new Set(addresses.map(({ cluster }) => cluster))) {
    if (name !== HOME_CLUSTER) identities.set(name, await identifyCluster(await clusters.get(name)));
  }
  return identities;
}

/** The problem with an entry whose context now leads to another cluster than the one that has its object. */
export function reusedContext(entry: Entry | undefined, current?: ClusterIdentity): Problem | undefined {
  if (!entry?.clusterIdentity || !current || isSameCluster(entry.clusterIdentity, current)) return undefined;
  return {
    severity: 'error',
    code: 'ledger/other-cluster',
    message: `The context "${entry.address.cluster}" leads to another cluster than the one at ${entry.clusterIdentity.server}, where this app has objects.`,
    next: 'Point the context back at that cluster. If it is gone for good, add --force to forget the objects there.',
  };
}

/** Shipping an object to the new cluster would overwrite the only record of the one in the old cluster. */
export function reusedContexts(
  operations: readonly Operation[],
  entries: ReadonlyMap<string, Entry>,
  { force }: Consent,
): Problem[] {
  return operations.flatMap(({ desired, clusterIdentity }) => {
    const problem = reusedContext(entries.get(desired.key), clusterIdentity);
    if (!problem) return [];
    return force ? { ...problem, severity: 'warning', next: undefined } : problem;
  });
}
