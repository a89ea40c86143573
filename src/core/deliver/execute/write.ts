import { isDeepStrictEqual } from 'node:util';
import { FIELD_MANAGER } from '../../cluster/writer.js';
import { listAt, stringAt } from '../../objects/data.js';
import { WorkError } from '../../objects/errors.js';
import type { KubeObject } from '../../objects/object.js';
import { type Address, isFurniture } from '../address.js';
import { type App, describeApp, isOwnedBy, ownerOf } from '../app.js';
import { basedOn, fromSeen, type ObjectAccess, withLatest } from '../live.js';
import { overwrite } from '../overwrite.js';
import { withLiveValues } from '../plan/keep-live.js';
import type { Step } from '../plan/types.js';
import { isSharedBy, join } from '../sharing.js';
import { pollUntil } from '../time.js';
import { leasedAccess, type Mandate } from './mandate.js';

/** Carries out one step, and gives the object as the server then has it. */
export async function write(step: Step, mandate: Mandate): Promise<KubeObject> {
  const { address, handling } = step.target;
  const { app } = mandate.session;
  const cluster = await leasedAccess(mandate, address.cluster);
  if (step.live && step.action !== 'update') await makeWay(cluster, step, step.live, mandate);
  const written = step.isGuest && step.live ? step.live : await apply(cluster, step, app);
  if (!handling.shared || isSharedBy(written, app)) return written;
  return (await withLatest(cluster, address, (live) => join(cluster, address, live, app))) ?? written;
}

/** Each write is on condition that the object is as it was last seen, since others do not wait for this run. */
async function apply(cluster: ObjectAccess, step: Step, app: App): Promise<KubeObject> {
  const { target, action, keptLive, isAdopted } = step;
  const { address } = target;
  const overwrites = target.handling.overwrite && action === 'update';
  const applied = await fromSeen(
    cluster,
    address,
    action === 'update' ? step.live : undefined,
    async (live) => {
      if (live) checkOwner(live, step, app);
      const object = live ? withLiveValues(target.object, live, keptLive) : target.object;
      // After an overwrite the apply changes no field, but has them all credited to Keelson as usual.
      const base = live && overwrites ? await overwrite(cluster, object, live) : live;
      return cluster.apply(basedOn(object, base), { force: true });
    },
  );
  if (isAdopted || overwrites) {
    await fromSeen(
      cluster,
      address,
      applied,
      async (live) => live && dismissManagers(cluster, address, live),
    );
  }
  return applied;
}

/** Refuses an object that somebody else has created or taken since the plan saw it. */
function checkOwner(live: KubeObject, { target, live: planned }: Step, app: App): void {
  const owner = ownerOf(live);
  const isAsPlanned =
    planned && planned.metadata.uid === live.metadata.uid && isDeepStrictEqual(owner, ownerOf(planned));
  // A new namespace gets its default ServiceAccount at the same time as the sources bring theirs.
  if (isOwnedBy(live, app) || isAsPlanned || (!owner && isFurniture(target.address))) return;
  const who = owner ? `App ${describeApp(owner)}` : 'Somebody else';
  throw new WorkError(`${who} has created or taken it since the plan was made.`, {
    code: owner ? 'up/owned-elsewhere' : 'up/unowned',
    next: 'Run the command again for a new plan.',
  });
}

/** While kubectl or Helm is still credited with a field, taking it out of the source would not remove it. */
function dismissManagers(cluster: ObjectAccess, address: Address, live: KubeObject): Promise<KubeObject> {
  const managedFields = listAt(live, ['metadata', 'managedFields']).filter(
    (entry) => stringAt(entry, ['manager']) === FIELD_MANAGER || stringAt(entry, ['subresource']),
  );
  return cluster.patch(address, {
    metadata: { resourceVersion: live.metadata.resourceVersion, managedFields },
  });
}

async function makeWay(cluster: ObjectAccess, step: Step, old: KubeObject, mandate: Mandate): Promise<void> {
  const { session, timeoutMs } = mandate;
  const { address } = step.target;
  const { uid, finalizers } = old.metadata;
  await fromSeen(cluster, address, old, async (live) => {
    if (!live || live.metadata.uid !== uid || live.metadata.deletionTimestamp) return;
    checkOwner(live, step, session.app);
    await cluster.delete(address, { preconditions: { uid, resourceVersion: live.metadata.resourceVersion } });
  });
  const isGone = async (): Promise<boolean> => (await cluster.get(address))?.metadata.uid !== uid;
  if (await pollUntil(isGone, timeoutMs, session.signal)) return;
  throw new WorkError(`The old object is still being deleted after ${timeoutMs / 1000} s.`, {
    code: 'up/timeout',
    next: `See what holds up its finalizers (${finalizers ?? 'none listed'}), then run \`keelson up\` again.`,
  });
}
