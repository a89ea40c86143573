import { Approval, type RunOptions } from '../apply/approval.js';
import { executeRevision } from '../apply/revision.js';
import { awaitHealth } from '../apply/wait/wait.js';
import { hasReason } from '../cluster/errors.js';
import { addressKey, bareObject, namespaceAddress } from '../ledger/address.js';
import { type App, describeApp } from '../ledger/app.js';
import type { Revision, RevisionStatus } from '../ledger/format.js';
import type { Session } from '../ledger/session.js';
import { UserError } from '../objects/errors.js';
import { basedOn } from '../plan/conditional-write.js';
import { isLatestSuccess, planRelease, type ReleasePlan } from '../plan/plan.js';
import type { Release } from '../plan/release.js';
import { hasWrites, type PlanSummary, summarise } from '../plan/summary.js';
import type { Operation, Plan } from '../plan/types.js';

interface UpOptions extends RunOptions {
  resume?: boolean;
  /** Runs once the plan is confirmed, before anything is written to a cluster. */
  prepare?: () => Promise<void>;
}

export interface UpResult extends PlanSummary {
  app: App;
  revision: number;
  status: RevisionStatus;
  note?: string;
}

/** Plans a release, has the plan confirmed, and ships it. */
export async function up(session: Session, release: Release, options: UpOptions): Promise<UpResult> {
  const { app } = session;
  async function makePlan(): Promise<ReleasePlan> {
    const plan = await planRelease(session, release, options);
    if (options.resume) checkResumable(app, plan);
    return plan;
  }

  const approval = new Approval(makePlan, options);
  let plan = await makePlan();
  approval.show(plan);
  if (options.prepare || !settledRevision(release, plan)) plan = await approval.confirm(plan);
  if (options.prepare) {
    await options.prepare();
    plan = await approval.renew(plan);
  }
  const settled = settledRevision(release, plan);
  if (settled) {
    const resources = plan.operations.map(({ desired }) => desired);
    if (options.wait) await awaitHealth(session, resources, release.checks, options.timeoutMs);
    return { app, revision: settled.number, status: settled.status, ...summarise(plan) };
  }
  if (plan.needsNamespace) await createNamespace(session, plan);

  return approval.carryOut(session, plan, async (current, context) => {
    const { revision, done } = await executeRevision(release, current, context, options);
    const { number, status, note } = revision;
    return { app, revision: number, status, note, ...summarise(done) };
  });
}

/** The latest revision, if it is this very release and not even the ledger needs a write. */
function settledRevision({ script }: Release, plan: ReleasePlan): Revision | undefined {
  const { operations, removals, ledger } = plan;
  const mustRunScript = script !== undefined && !script.isForeseen;
  if (mustRunScript || hasWrites(plan) || !isLatestSuccess(plan)) return undefined;
  // An object that was made again, as by a restore from backup, would not be pruned under its old UID.
  const isListed = ({ desired, live }: Operation): boolean =>
    desired.policy.readOnly || ledger.entries.get(desired.key)?.uid === live?.metadata.uid;
  const isLedgerCurrent = operations.every(isListed) && removals.every(({ action }) => action === 'keep');
  return isLedgerCurrent ? ledger.latest : undefined;
}

/** The one write that precedes the ledger. If the app has this namespace, its labels say so from the start. */
async function createNamespace({ app, clusters }: Session, { operations }: Plan): Promise<void> {
  const address = namespaceAddress(app.namespace);
  const own = operations.find(({ desired }) => desired.key === addressKey(address));
  const namespace = own?.desired.object ?? bareObject(address);
  await clusters.home.apply(basedOn(namespace, undefined)).catch((error: unknown) => {
    // Another run was quicker. Whose namespace it is, is judged when its operation comes.
    if (!hasReason(error, 'Conflict')) throw error;
  });
}

function checkResumable(app: App, { ledger, digest }: ReleasePlan): void {
  if (ledger.suspension && ledger.latest?.digest === digest) return;
  const message = ledger.suspension
    ? `The sources of ${describeApp(app)} have changed since its run was suspended.`
    : `${describeApp(app)} has no suspended run.`;
  throw new UserError(message, { code: 'up/nothing-to-resume', next: 'Run `keelson up` without --resume.' });
}
