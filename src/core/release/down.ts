import { Approval, type RunOptions } from '../apply/approval.js';
import { savingLedger, type WriteContext } from '../apply/context.js';
import { execute } from '../apply/executor.js';
import { Hooks } from '../apply/hooks.js';
import { awaitGone, removeAll, stillThere } from '../apply/remove.js';
import { recordFailure } from '../apply/revision.js';
import { addressKey, describeAddress, namespaceAddress } from '../ledger/address.js';
import type { App } from '../ledger/app.js';
import type { Entry } from '../ledger/format.js';
import { Ledger } from '../ledger/ledger.js';
import type { Session } from '../ledger/session.js';
import { failIfErrors, type Problem, WorkError } from '../objects/errors.js';
import { hookOf } from '../objects/hooks.js';
import { type DesiredResource, toDesiredResources } from '../plan/desired.js';
import { hooksByEvent, isTask } from '../plan/hooks.js';
import { assessImpact } from '../plan/impact/assess.js';
import { isBuiltIn } from '../plan/normalize.js';
import type { PlanOptions } from '../plan/plan.js';
import { planRemovals, unreadableProblems } from '../plan/removals.js';
import { type PlanStep, removalSteps } from '../plan/steps.js';
import { type PlanSummary, summarise } from '../plan/summary.js';
import type { Plan, Removal } from '../plan/types.js';
import { failingAs } from './outcome.js';
import { resourcesOf } from './rollback.js';

export interface DownOptions extends RunOptions {
  /** The keys of the ledger entries to leave as they are. The app is then not deleted, so no delete hook runs. */
  spared?: ReadonlySet<string>;
  /** Is given the ledger each time that it is read, and refuses by throwing. */
  check?: (ledger: Ledger) => void;
}

export interface DownResult extends PlanSummary {
  app: App;
}

interface DownPlan extends Plan {
  readonly ledger: Ledger;
}

/** The digest of a revision that has no objects. */
const EMPTY_DIGEST = '';

/** Removes all that the ledger lists. The ledger itself stays for as long as it lists anything. */
export function down(session: Session, options: DownOptions): Promise<DownResult> {
  async function makePlan(): Promise<DownPlan> {
    const plan = await planRemovalOfApp(session, options, options.spared);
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

async function planRemovalOfApp(
  session: Session,
  options: PlanOptions,
  spared?: ReadonlySet<string>,
): Promise<DownPlan> {
  const ledger = await Ledger.openExisting(session);
  const staying = spared?.size ? [...spared].flatMap((key) => ledger.entries.get(key) ?? []) : undefined;
  const entries = ledger.entriesExcept(spared ?? new Set());
  const removals = await planRemovals(entries, { session, consent: options.consent, staying });
  const findings = await assessImpact(session, { operations: [], removals }, options);
  const hooks = spared ? [] : await storedHooks(session, ledger);
  const steps = removalSteps(hooksByEvent(hooks, ['pre-delete', 'post-delete']));
  return { operations: [], removals, steps, hooks: [], findings, ledger };
}

/** The hooks of the last revision that was shipped to its end. */
async function storedHooks(session: Session, ledger: Ledger): Promise<DesiredResource[]> {
  const blob = ledger.revisions.findLast(({ snapshot }) => snapshot)?.snapshot;
  if (!blob) return [];
  const resources = resourcesOf(await ledger.readSnapshot(blob));
  return toDesiredResources(
    session,
    resources.filter(({ source }) => hookOf(source.object)),
  );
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
  const { session, lease } = context;
  const namespace = appNamespaceAmong(removals, session.app);
  const revision = ledger.beginRevision(EMPTY_DIGEST, 0);
  const hooks = new Hooks(context, ledger, revision, options);
  ledger.checks = [];
  ledger.suspension = undefined;
  await ledger.save();

  async function perform(step: PlanStep): Promise<void> {
    if (step.type === 'hooks') {
      return hooks.run(step.name, step.resources).catch((error) => warnIfForced(error, session, options));
    }
    const left = await removalsLeft(plan, session, options);
    const due = left.filter(
      (removal) => removal !== namespace && stepThatRemoves(removal.entry, steps) === step.type,
    );
    await removeAll(due, ledger.entries, context);
  }

  await savingLedger(ledger, lease, async () => {
    await execute(steps, { perform, signal: session.signal }).catch((error) => {
      recordFailure(revision, error, session.signal);
      throw error;
    });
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

/** The planned removals that are still to be made, and those of the hooks that have been created since the plan. */
async function removalsLeft(
  { ledger, removals }: DownPlan,
  session: Session,
  { consent, spared }: DownOptions,
): Promise<Removal[]> {
  const planned = removals.filter(({ entry }) => ledger.entries.get(addressKey(entry.address)) === entry);
  const known = new Set(planned.map(({ entry }) => entry));
  const created = ledger.entriesExcept(spared ?? new Set()).filter((entry) => !known.has(entry));
  return [...planned, ...(await planRemovals(created, { session, consent }))];
}

/** Post-delete hooks outlast the prune, and so do the hooks that they may need, such as a Secret from the install. */
function stepThatRemoves({ hook, address }: Entry, steps: readonly PlanStep[]): PlanStep['type'] {
  const last = steps.find(({ name }) => name === 'post-delete');
  if (!hook || last?.type !== 'hooks') return 'prune';
  const isPostDelete = last.resources.some(({ key }) => key === addressKey(address));
  const mayBeNeeded = isBuiltIn(address.group) && !isTask(address);
  return isPostDelete || mayBeNeeded ? 'prune-hooks' : 'prune';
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
