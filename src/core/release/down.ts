import { Approval, type RunOptions } from '../apply/approval.js';
import { attemptRevision, saveLedger } from '../apply/attempt.js';
import type { WriteContext } from '../apply/context.js';
import { execute } from '../apply/executor.js';
import { Hooks } from '../apply/hooks.js';
import { awaitGone, removeAll, stillThere } from '../apply/remove.js';
import { addressKey, describeAddress, namespaceAddress } from '../ledger/address.js';
import type { App } from '../ledger/app.js';
import type { Ledger } from '../ledger/ledger.js';
import type { Session } from '../ledger/session.js';
import { failIfErrors, type Problem, WorkError } from '../objects/errors.js';
import { type DownPlan, type DownPlanOptions, planRemovalOfApp, removalsOfStep } from '../plan/down.js';
import type { PlanOptions } from '../plan/plan.js';
import { unreadableProblems } from '../plan/removals.js';
import type { PlanStep } from '../plan/steps.js';
import { type PlanSummary, summarise } from '../plan/summary.js';
import type { Plan, Removal } from '../plan/types.js';
import { failingAs } from './outcome.js';

interface DownOptions extends RunOptions, DownPlanOptions {
  /** Is given the ledger each time that it is read, and refuses by throwing. */
  check?: (ledger: Ledger) => void;
}

export interface DownResult extends PlanSummary {
  app: App;
}

/** The digest of a revision that has no objects. */
const EMPTY_DIGEST = '';

/** Removes all that the ledger lists. The ledger itself stays for as long as it lists anything. */
export function down(session: Session, options: DownOptions): Promise<DownResult> {
  async function makePlan(): Promise<DownPlan> {
    const plan = await planRemovalOfApp(session, options);
    options.check?.(plan.ledger);
    return plan;
  }

  return failingAs('refused', async () => {
    const approval = new Approval(makePlan, options);
    const first = await makePlan();
    approval.show(first);
    const plan = await approval.carryOut(session, await approval.confirm(first), async (current, context) => {
      await failingAs('failed', () => removeApp(current, context, options));
      return current;
    });
    await failingAs('failed', () => confirmGone(session, plan, options));
    return { app: session.app, ...summarise(plan) };
  });
}

/** Says what `down` would do, and writes nothing. */
export async function planDown(session: Session, options: PlanOptions): Promise<PlanSummary> {
  return summarise(await planRemovalOfApp(session, options));
}

async function confirmGone(
  session: Session,
  { removals }: Plan,
  { wait, timeoutMs }: RunOptions,
): Promise<void> {
  failIfErrors(unreadableProblems(removals, 'error'));
  const namespace = appNamespaceAmong(removals, session.app);
  if (!namespace || !wait) return;
  const lingering = await awaitGone(session, [namespace], timeoutMs);
  failIfErrors([...lingering].map(({ entry }) => stillThere(entry.address, timeoutMs)));
}

async function removeApp(plan: DownPlan, context: WriteContext, options: DownOptions): Promise<void> {
  const { ledger, removals, steps } = plan;
  const { session } = context;
  const namespace = appNamespaceAmong(removals, session.app);
  const revision = ledger.beginRevision(EMPTY_DIGEST, 0);
  const hooks = new Hooks(context, ledger, revision, options);
  ledger.checks = [];
  ledger.suspension = undefined;
  await saveLedger(ledger, context);

  async function perform(step: PlanStep): Promise<void> {
    if (step.type === 'hooks') {
      return hooks.run(step.name, step.resources).catch((error) => warnIfForced(error, session, options));
    }
    const due = await removalsOfStep(step, plan, session, options);
    await removeAll(
      due.filter((removal) => removal !== namespace),
      ledger.entries,
      context,
    );
  }

  await attemptRevision(ledger, revision, context, async () => {
    await execute(steps, { perform, signal: session.signal });
    // Snapshots hold the app's Secrets, which must not outlive it.
    ledger.revisions = [{ ...revision, status: 'removed', hooksDone: undefined }];
  });
  if (namespace) {
    // This takes the ledger and the lease with it, so it comes last.
    await session.clusters.home.delete(namespace.entry.address, {
      preconditions: { uid: namespace.live?.metadata.uid },
    });
    session.report({ type: 'done', id: describeAddress(namespace.entry.address), outcome: 'deleted' });
  }
  if (namespace || ledger.entries.size === 0) await ledger.destroy();
}

/** A broken delete hook must not make an app impossible to remove. */
function warnIfForced(error: unknown, session: Session, { consent }: PlanOptions): void {
  if (!(error instanceof WorkError) || session.signal.aborted) throw error;
  const next = 'Run `keelson down` again, or add --force to go on without this hook.';
  if (!consent.force) failIfErrors(error.problems.map((problem) => ({ ...problem, next })));
  const problems = error.problems.map(
    (problem): Problem => ({ ...problem, severity: 'warning', next: undefined }),
  );
  session.report({ type: 'warnings', problems });
}

function appNamespaceAmong(removals: readonly Removal[], app: App): Removal | undefined {
  const key = addressKey(namespaceAddress(app.namespace));
  return removals.find(({ entry, action }) => action === 'delete' && addressKey(entry.address) === key);
}
