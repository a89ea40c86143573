import type { Cluster } from '../../cluster/types.js';
import { FIELD_MANAGER } from '../../cluster/writer.js';
import { listAt, stringAt } from '../../objects/data.js';
import { WorkError } from '../../objects/errors.js';
import type { KubeObject } from '../../objects/object.js';
import type { Address } from '../address.js';
import type { Lease } from '../lease.js';
import { readObject, withLatest } from '../live.js';
import { overwrite } from '../overwrite.js';
import { withLiveValues } from '../plan/keep-live.js';
import type { Step } from '../plan/types.js';
import type { Session } from '../session.js';
import { isSharedBy, join } from '../sharing.js';
import { pollUntil } from '../time.js';

/** What the executor needs in order to change a cluster. */
export interface Mandate {
  readonly session: Session;
  readonly lease: Lease;
  /** For each wait. */
  readonly timeoutMs: number;
  /** Whether to wait for health, and for deletions to end. */
  readonly wait: boolean;
}

/** Carries out one step, and gives the object as the server then has it. */
export async function write(step: Step, mandate: Mandate): Promise<KubeObject> {
  const { address, handling, object } = step.target;
  const { clusters, app } = mandate.session;
  const cluster = await clusters.get(address.cluster);
  if (step.live && step.action !== 'update') await makeWay(cluster, step, step.live, mandate);
  const overwrites = handling.overwrite && step.action === 'update' && !step.isGuest;
  // The apply that follows changes no field, but has them all credited to Keelson as usual.
  if (overwrites) {
    await withLatest(cluster, address, (live) =>
      overwrite(cluster, withLiveValues(object, live, step.keptLive), live),
    );
  }
  const written = step.isGuest && step.live ? step.live : await apply(cluster, step);
  if (step.isAdopted || overwrites)
    await withLatest(cluster, address, (live) => dismissManagers(cluster, address, live));
  if (!handling.shared || isSharedBy(written, app)) return written;
  return (await withLatest(cluster, address, (live) => join(cluster, address, live, app))) ?? written;
}

/** Kept fields are read again, since an autoscaler does not stand still while a plan is being confirmed. */
async function apply(cluster: Cluster, { target, keptLive, action }: Step): Promise<KubeObject> {
  const applyOver = (live: KubeObject): Promise<KubeObject> => {
    const object = withLiveValues(target.object, live, keptLive);
    const metadata = { ...object.metadata, resourceVersion: live.metadata.resourceVersion };
    return cluster.apply({ ...object, metadata }, { force: true });
  };
  const keepsFields = action === 'update' && keptLive.length > 0;
  const applied = keepsFields ? await withLatest(cluster, target.address, applyOver) : undefined;
  return applied ?? cluster.apply(target.object, { force: true });
}

/** While kubectl or Helm is still credited with a field, taking it out of the source would not remove it. */
function dismissManagers(cluster: Cluster, address: Address, live: KubeObject): Promise<KubeObject> {
  const managedFields = listAt(live, ['metadata', 'managedFields']).filter(
    (entry) => stringAt(entry, ['manager']) === FIELD_MANAGER || stringAt(entry, ['subresource']),
  );
  return cluster.patch(address, {
    metadata: { resourceVersion: live.metadata.resourceVersion, managedFields },
  });
}

async function makeWay(cluster: Cluster, { target }: Step, old: KubeObject, mandate: Mandate): Promise<void> {
  const { session, timeoutMs, lease } = mandate;
  const { uid, finalizers } = old.metadata;
  if (!old.metadata.deletionTimestamp) await cluster.delete(target.address, { preconditions: { uid } });
  const isGone = async (): Promise<boolean> =>
    (await readObject(session.clusters, target.address))?.metadata.uid !== uid;
  if (!(await pollUntil(isGone, timeoutMs, session.signal))) {
    throw new WorkError(`The old object is still being deleted after ${timeoutMs / 1000} s.`, {
      code: 'up/timeout',
      next: `See what holds up its finalizers (${finalizers ?? 'none listed'}), then run \`keelson up\` again.`,
    });
  }
  await lease.confirm();
}
