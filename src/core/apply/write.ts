import { isDeepStrictEqual } from 'node:util';
import { pollUntil } from '../cluster/poll.js';
import { FIELD_MANAGER } from '../cluster/writer.js';
import { type Address, isClusterDefault } from '../ledger/address.js';
import { type App, describeApp, isOwnedBy, ownerOf } from '../ledger/app.js';
import { listAt, stringAt } from '../objects/data.js';
import { WorkError } from '../objects/errors.js';
import type { KubeObject } from '../objects/object.js';
import {
  basedOn,
  type ObjectAccess,
  overwrite,
  retryOnConflict,
  withLatest,
} from '../plan/conditional-write.js';
import { withLiveValues } from '../plan/keep-live.js';
import { isSharedBy, join } from '../plan/sharing.js';
import type { Operation } from '../plan/types.js';
import { leasedAccess, type WriteContext } from './context.js';

/** Carries out one operation, and gives the object as the server then has it. */
export async function write(operation: Operation, context: WriteContext): Promise<KubeObject> {
  const { desired, action, live: planned, isGuest } = operation;
  const { address, policy } = desired;
  const { app } = context.session;
  const cluster = await leasedAccess(context, address.cluster);
  if (planned && action !== 'update') await deleteOldObject(cluster, operation, planned, context);
  const written = isGuest && planned ? planned : await apply(cluster, operation, app);
  if (!policy.shared || isSharedBy(written, app)) return written;
  return (await withLatest(cluster, address, (live) => join(cluster, address, live, app))) ?? written;
}

/** Each write is on condition that the object is as it was last seen, since others do not wait for this run. */
async function apply(cluster: ObjectAccess, operation: Operation, app: App): Promise<KubeObject> {
  const { desired, action, keptLive, isAdopted } = operation;
  const { address } = desired;
  const overwrites = desired.policy.overwrite && action === 'update';
  const seen = action === 'update' ? operation.live : undefined;
  const applied = await retryOnConflict(cluster, address, seen, async (live) => {
    if (live) checkOwner(live, operation, app);
    const object = live ? withLiveValues(desired.object, live, keptLive) : desired.object;
    // After an overwrite the apply changes no field, but makes Keelson the manager of them all.
    const base = live && overwrites ? await overwrite(cluster, object, live) : live;
    return cluster.apply(basedOn(object, base), { force: true });
  });
  if (isAdopted || overwrites) {
    await retryOnConflict(cluster, address, applied, async (live) => {
      if (live) await dropOtherManagers(cluster, address, live);
    });
  }
  return applied;
}

/** Refuses an object that somebody else has created or taken since the plan saw it. */
function checkOwner(live: KubeObject, { desired, live: planned }: Operation, app: App): void {
  const owner = ownerOf(live);
  const isAsPlanned =
    planned && planned.metadata.uid === live.metadata.uid && isDeepStrictEqual(owner, ownerOf(planned));
  // A new namespace gets its default ServiceAccount at the same time as the sources bring theirs.
  if (isOwnedBy(live, app) || isAsPlanned || (!owner && isClusterDefault(desired.address))) return;
  const who = owner ? `App ${describeApp(owner)}` : 'Somebody else';
  throw new WorkError(`${who} has created or taken it since the plan was made.`, {
    code: owner ? 'up/owned-elsewhere' : 'up/unowned',
    next: 'Run the command again for a new plan.',
  });
}

/** While kubectl or Helm is still a manager of a field, taking it out of the source would not remove it. */
function dropOtherManagers(cluster: ObjectAccess, address: Address, live: KubeObject): Promise<KubeObject> {
  const managedFields = listAt(live, ['metadata', 'managedFields']).filter(
    (entry) => stringAt(entry, ['manager']) === FIELD_MANAGER || stringAt(entry, ['subresource']),
  );
  return cluster.patch(address, {
    metadata: { resourceVersion: live.metadata.resourceVersion, managedFields },
  });
}

async function deleteOldObject(
  cluster: ObjectAccess,
  operation: Operation,
  old: KubeObject,
  context: WriteContext,
): Promise<void> {
  const { session, timeoutMs } = context;
  const { address } = operation.desired;
  const { uid, finalizers } = old.metadata;
  await retryOnConflict(cluster, address, old, async (live) => {
    if (!live || live.metadata.uid !== uid || live.metadata.deletionTimestamp) return;
    checkOwner(live, operation, session.app);
    await cluster.delete(address, { preconditions: { uid, resourceVersion: live.metadata.resourceVersion } });
  });
  const isGone = async (): Promise<boolean> => (await cluster.get(address))?.metadata.uid !== uid;
  if (await pollUntil(isGone, timeoutMs, session.signal)) return;
  throw new WorkError(`The old object is still being deleted after ${timeoutMs / 1000} s.`, {
    code: 'up/timeout',
    next: `See what holds up its finalizers (${finalizers ?? 'none listed'}), then run \`keelson up\` again.`,
  });
}
