import type { Lease } from '../ledger/lease.js';
import type { Session } from '../ledger/session.js';
import type { ObjectAccess } from '../plan/conditional-write.js';

/** What the executor needs in order to change a cluster. */
export interface WriteContext {
  readonly session: Session;
  readonly lease: Lease;
  /** For each wait. */
  readonly timeoutMs: number;
  /** Whether to wait for health, and for deletions to end. */
  readonly wait: boolean;
}

/** A cluster that takes writes only while the lease is held. Retries count too, since they can outlast it. */
export async function leasedAccess({ session, lease }: WriteContext, name: string): Promise<ObjectAccess> {
  const cluster = await session.clusters.get(name);
  const beforeAttempt = (): Promise<void> => lease.confirm();
  return {
    get: (ref) => cluster.get(ref),
    apply: (object, options) => cluster.apply(object, { ...options, beforeAttempt }),
    create: (object, options) => cluster.create(object, { ...options, beforeAttempt }),
    update: (object, options) => cluster.update(object, { ...options, beforeAttempt }),
    patch: (ref, patch, options) => cluster.patch(ref, patch, { ...options, beforeAttempt }),
    delete: (ref, options) => cluster.delete(ref, { ...options, beforeAttempt }),
  };
}
