import { isDeepStrictEqual } from 'node:util';
import { pollUntil } from '../cluster/poll.js';
import { countAt } from '../health/status.js';
import { type App, describeApp, isOwnedBy, ownerOf } from '../ledger/app.js';
import { WorkError } from '../objects/errors.js';
import type { KubeObject } from '../objects/object.js';
import { isClusterDefault } from '../plan/cluster-defaults.js';
import {
  AS_UPDATE,
  basedOn,
  createObject,
  type ObjectAccess,
  overwrite,
  retryOnConflict,
  withLatest,
} from '../plan/conditional-write.js';
import { objectToSend } from '../plan/keep-live.js';
import { managedFieldsOf, withKeelsonAsSoleOwner } from '../plan/managed-fields.js';
import { mergeOverLive, PLAIN_MERGE, patchFor } from '../plan/merge.js';
import { hasRepeatedKeys } from '../plan/normalize.js';
import { isSharedBy, join } from '../plan/sharing.js';
import { isOutdatedAndUnready, POD } from '../plan/stalled-rollouts.js';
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
  if (operation.stuckPods) await deleteStuckPods(cluster, operation, written, context);
  if (!policy.shared || isSharedBy(written, app)) return written;
  return (await withLatest(cluster, address, (live) => join(cluster, address, live, app))) ?? written;
}

/** Each write is on condition that the object is as it was last seen, since others do not wait for this run. */
async function apply(cluster: ObjectAccess, operation: Operation, app: App): Promise<KubeObject> {
  const { desired, action, merge } = operation;
  const { address, policy } = desired;
  const seen = action === 'update' ? operation.live : undefined;
  const written = await retryOnConflict(cluster, address, seen, async (live) => {
    if (!live) return createObject(cluster, desired.object);
    checkOwner(live, operation, app);
    return update(cluster, operation, live);
  });
  const hasSecondManager = seen && (merge || policy.overwrite) && !hasRepeatedKeys(desired.object);
  if (!hasSecondManager) return written;
  await retryOnConflict(cluster, address, written, async (live) => {
    if (!live) return;
    const managedFields = withKeelsonAsSoleOwner(managedFieldsOf(live));
    await cluster.patch(address, {
      metadata: { resourceVersion: live.metadata.resourceVersion, managedFields },
    });
  });
  return written;
}

/** The content changes in one write, so a workload rolls out once. An apply after it only makes Keelson the manager. */
async function update(cluster: ObjectAccess, operation: Operation, live: KubeObject): Promise<KubeObject> {
  const { address, policy } = operation.desired;
  const object = objectToSend(operation, live);
  const canApply = !hasRepeatedKeys(object);
  if (canApply && !policy.overwrite && !operation.merge)
    return cluster.apply(basedOn(object, live), { force: true });
  const { resourceVersion } = live.metadata;
  const patch = (): unknown =>
    patchFor(mergeOverLive(object, live, operation.merge ?? PLAIN_MERGE), live, resourceVersion);
  const changed = await (policy.overwrite
    ? overwrite(cluster, object, live)
    : cluster.patch(address, patch(), AS_UPDATE));
  if (!canApply) return changed;
  // A controller may answer the change at once. That must not repeat the merge, whose paths no longer hold.
  const metadata = { ...object.metadata, uid: changed.metadata.uid };
  return cluster.apply({ ...object, metadata }, { force: true });
}

/** Refuses an object that somebody else has created or taken since the plan saw it. */
function checkOwner(live: KubeObject, { live: planned }: Operation, app: App): void {
  const owner = ownerOf(live);
  const isAsPlanned =
    planned && planned.metadata.uid === live.metadata.uid && isDeepStrictEqual(owner, ownerOf(planned));
  // A new namespace gets its default ServiceAccount at the same time as the sources bring theirs.
  if (isOwnedBy(live, app) || isAsPlanned || (!owner && isClusterDefault(live))) return;
  const who = owner ? `App ${describeApp(owner)}` : 'Somebody else';
  throw new WorkError(`${who} has created or taken it since the plan was made.`, {
    code: owner ? 'up/owned-elsewhere' : 'up/unowned',
    next: 'Run the command again for a new plan.',
  });
}

/** Waits until the controller has seen the new template, since it would else make each Pod again from the old one. */
async function deleteStuckPods(
  cluster: ObjectAccess,
  { desired: { address }, stuckPods = [] }: Operation,
  written: KubeObject,
  { session, timeoutMs }: WriteContext,
): Promise<void> {
  let statefulSet = written;
  async function isObserved(): Promise<boolean> {
    statefulSet = (await cluster.get(address)) ?? written;
    const observed = countAt(statefulSet, 'status', 'observedGeneration') ?? 0;
    return observed >= (countAt(written, 'metadata', 'generation') ?? 0);
  }
  if (!(await pollUntil(isObserved, timeoutMs, session.signal))) return;
  for (const name of stuckPods) {
    const ref = { ...POD, namespace: address.namespace, name };
    await retryOnConflict(cluster, ref, await cluster.get(ref), async (pod) => {
      if (!pod || !isOutdatedAndUnready(pod, statefulSet)) return;
      await cluster.delete(ref, { preconditions: { uid: pod.metadata.uid } });
    });
  }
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
