import { UserError } from '../objects/errors.js';
import { addressKey, namespaceAddress } from './address.js';
import { type App, describeApp } from './app.js';
import { failIfErrors } from './errors.js';
import { executeRevision } from './execute/revision.js';
import { awaitHealth } from './health/wait.js';
import { Lease } from './lease.js';
import type { Revision, RevisionStatus } from './ledger/format.js';
import { isLatestSuccess, type PlanOptions, planRelease, type ReleasePlan } from './plan/plan.js';
import { hasWrites, type PlanSummary, summarise } from './plan/summary.js';
import type { Plan } from './plan/types.js';
import type { Release } from './release.js';
import type { Session } from './session.js';

export interface RunOptions extends PlanOptions {
  wait: boolean;
  timeoutMs: number;
  /** Is given each plan, refused or not. */
  show: (plan: PlanSummary) => void;
  /** Is asked before the first write, and declines by throwing. */
  confirm: () => Promise<void>;
}

export interface UpOptions extends RunOptions {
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
  const { wait, timeoutMs } = options;
  async function shownPlan(): Promise<ReleasePlan> {
    const plan = await planRelease(session, release, options);
    if (options.resume) checkResumable(app, plan);
    options.show(summarise(plan));
    failIfErrors(plan.findings);
    return plan;
  }

  const first = await shownPlan();
  const settled = !release.script || release.script.isForeseen ? settledRevision(first) : undefined;
  if (!settled || options.prepare) await options.confirm();
  await options.prepare?.();
  if (settled) {
    const targets = first.steps.map(({ target }) => target);
    if (wait) await awaitHealth(session, targets, release.checks, timeoutMs);
    return { app, revision: settled.number, status: settled.status, ...summarise(first) };
  }
  if (first.needsNamespace) await createNamespace(session, first);

  return Lease.during(session, timeoutMs, async (lease) => {
    const isOutdated = lease.wasContested || (await first.ledger.isStale());
    const plan = isOutdated ? await shownPlan() : first;
    if (isOutdated) await options.confirm();
    const { revision, done } = await executeRevision(
      release,
      plan,
      { session, lease, wait, timeoutMs },
      options,
    );
    const { number, status, note } = revision;
    return { app, revision: number, status, note, ...summarise({ ...done, findings: plan.findings }) };
  });
}

/** The latest revision, if it is this very release and not even the ledger needs a write. */
function settledRevision(plan: ReleasePlan): Revision | undefined {
  const isIdle = !hasWrites(plan) && plan.removals.every(({ fate }) => fate === 'keep');
  return isIdle && isLatestSuccess(plan) ? plan.ledger.latest : undefined;
}

/** The one write that precedes the ledger. If the app has this namespace, its labels say so from the start. */
async function createNamespace({ app, clusters }: Session, { steps }: Plan): Promise<void> {
  const key = addressKey(namespaceAddress(app.namespace));
  const bare = { apiVersion: 'v1', kind: 'Namespace', metadata: { name: app.namespace } };
  await clusters.home.apply(steps.find(({ target }) => target.key === key)?.target.object ?? bare);
}

function checkResumable(app: App, { ledger, digest }: ReleasePlan): void {
  if (ledger.suspension && ledger.latest?.digest === digest) return;
  const message = ledger.suspension
    ? `The sources of ${describeApp(app)} have changed since its run was suspended.`
    : `${describeApp(app)} has no suspended run.`;
  throw new UserError(message, { code: 'up/nothing-to-resume', next: 'Run `keelson up` without --resume.' });
}
