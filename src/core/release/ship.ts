import { Approval, type RunOptions } from '../apply/approval.js';
import type { WriteContext } from '../apply/context.js';
import { executeRevision, type RevisionOptions } from '../apply/revision.js';
import { awaitHealth } from '../apply/wait/wait.js';
import { hasReason } from '../cluster/errors.js';
import { addressKey, bareObject, namespaceAddress } from '../ledger/address.js';
import { type App, describeApp } from '../ledger/app.js';
import type { Revision, RevisionStatus } from '../ledger/format.js';
import { Ledger } from '../ledger/ledger.js';
import type { Session } from '../ledger/session.js';
import { UserError } from '../objects/errors.js';
import { basedOn } from '../plan/conditional-write.js';
import { isShipped, planRelease, type ReleasePlan } from '../plan/plan.js';
import { type Release, workflowsToRun } from '../plan/release.js';
import { hasWrites, type PlanSummary, summarise } from '../plan/summary.js';
import type { Operation, Plan } from '../plan/types.js';
import type { Run } from '../workflow/run.js';
import { failingAs, type SuccessOutcome } from './outcome.js';
import { status } from './status.js';

export interface ShipOptions extends RunOptions, RevisionOptions {
  /** Runs once the plan is confirmed, before anything is written to a cluster. */
  prepare?: () => Promise<void>;
  /** Is given each plan that is made, and refuses it by throwing. */
  check?: (plan: ReleasePlan) => void | Promise<void>;
  /** Is told of the plan that is about to be carried out. */
  onStart?: (plan: ReleasePlan) => void;
}

export interface ShipResult extends PlanSummary {
  app: App;
  outcome: SuccessOutcome;
  revision: number;
  status: RevisionStatus;
  note?: string;
}

/** Plans a release, has the plan confirmed, and carries it out. Both `up` and `rollback` do this. */
export function ship(session: Session, release: Release, options: ShipOptions): Promise<ShipResult> {
  async function makePlan(): Promise<ReleasePlan> {
    const plan = await planRelease(session, release, options);
    if (options.resume) checkResumable(session.app, plan);
    await options.check?.(plan);
    return plan;
  }

  return failingAs('refused', async () => {
    const approval = new Approval(makePlan, options);
    let plan = await makePlan();
    approval.show(plan);
    if (options.prepare || !settledRevision(plan, options)) plan = await approval.confirm(plan);
    if (options.prepare) {
      await options.prepare();
      plan = await approval.renew(plan);
    }
    const settled = settledRevision(plan, options);
    if (settled) return failingAs('failed', () => verify(session, plan, settled, options));
    if (plan.needsNamespace) await createNamespace(session, plan);
    return approval.carryOut(session, plan, (current, context) =>
      failingAs('failed', () => carryOut(current, context, options)),
    );
  });
}

async function carryOut(plan: ReleasePlan, context: WriteContext, options: ShipOptions): Promise<ShipResult> {
  const { session } = context;
  options.onStart?.(plan);
  const { revision, done } = await executeRevision(plan, context, {
    ...options,
    healthOfApp: (app) => healthOfApp({ ...session, app }),
  });
  return resultOf(session.app, revision, done, options);
}

/** With nothing to write, a run still says whether the app is healthy. */
async function verify(
  session: Session,
  plan: ReleasePlan,
  revision: Revision,
  options: ShipOptions,
): Promise<ShipResult> {
  const resources = plan.operations.map(({ desired }) => desired);
  if (options.wait) await awaitHealth(session, resources, plan.release.healthChecks, options.timeoutMs);
  return { ...resultOf(session.app, revision, plan, options), note: undefined };
}

function resultOf(
  app: App,
  { number, status, note }: Revision,
  plan: Plan,
  { wait }: ShipOptions,
): ShipResult {
  const ending = wait ? 'succeeded' : 'applied';
  const outcome = status === 'suspended' ? status : ending;
  return { app, outcome, revision: number, status, note, ...summarise(plan) };
}

async function healthOfApp(session: Session): ReturnType<Run['healthOfApp']> {
  if (!(await Ledger.open(session)).exists) return 'absent';
  return (await status(session)).healthy ? 'healthy' : 'unhealthy';
}

/** The latest revision, if it is this release and nothing needs to be written, not even the ledger. */
function settledRevision(plan: ReleasePlan, { wait }: ShipOptions): Revision | undefined {
  const { operations, removals, ledger, release } = plan;
  const mustRunWorkflow = workflowsToRun(release).some(({ isCertain }) => !isCertain);
  const mustRecordHealth = wait && ledger.latest?.unverified;
  if (mustRunWorkflow || mustRecordHealth || hasWrites(plan) || !isShipped(plan)) return undefined;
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
    // Another run has created it first. Its owner is checked when its operation is carried out.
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
