import { isOwnedBy } from '../ledger/app.js';
import type { Revision, Snapshot } from '../ledger/format.js';
import type { PlanOptions, ReleasePlan } from '../plan/plan.js';
import { workflowsToRun } from '../plan/release.js';
import type { PlanStep } from '../plan/steps.js';
import type { Plan } from '../plan/types.js';
import type { Run } from '../workflow/run.js';
import type { SavedWorkflow, WorkflowRun } from '../workflow/workflow-run.js';
import { attemptRevision, NOTE_LENGTH } from './attempt.js';
import { Batches } from './batches.js';
import type { WriteContext } from './context.js';
import { type Ask, execute } from './executor.js';
import { Hooks } from './hooks.js';
import { Shipped } from './shipped.js';

export interface RevisionOptions extends PlanOptions {
  /** Go on with the suspended run. */
  resume?: boolean;
  /** Why this revision is shipped, for the history. */
  message?: string;
  ask?: Ask;
}

/** The ledger stores this while a run is suspended. */
interface SavedRun {
  workflows: SavedWorkflow[];
}

/** Carries out the steps of a confirmed plan as one revision, and records how that ended. */
export async function executeRevision(
  plan: ReleasePlan,
  context: WriteContext,
  options: RevisionOptions & Pick<Run, 'healthOfApp'>,
): Promise<{ revision: Revision; done: Plan }> {
  const { ledger, release } = plan;
  const { session, wait } = context;
  const suspension = options.resume ? ledger.suspension : undefined;
  const shipped = suspension
    ? await Shipped.from(await ledger.readSnapshot(suspension.shipped), session)
    : new Shipped(await earlierResponses(plan));
  const revision = beginRevision(plan, options.message);
  const batches = new Batches(context, plan, options, shipped);
  const hooks = new Hooks(context, ledger, revision, options);
  const run = runForWorkflows(context, revision, batches, { ...options, responses: shipped.responses });
  const saved = suspension?.state as SavedRun | undefined;
  const workflows: WorkflowRun[] = [];
  for (const [index, workflow] of workflowsToRun(release).entries()) {
    // It brings the CUE evaluator, which most apps do without.
    const { WorkflowRun } = await import('../workflow/workflow-run.js');
    workflows.push(new WorkflowRun(workflow, run, saved?.workflows[index]));
  }

  async function perform(step: PlanStep, hasFailed: boolean): Promise<void> {
    if (step.type === 'apply') await batches.applyPlanned(step.resources);
    if (step.type === 'hooks') await hooks.run(step.name, step.resources, plan.configurationHooks);
    if (step.type === 'wait' && (wait || step.isRequired)) await batches.awaitTheRest();
    if (step.type === 'prune') await (hasFailed ? batches.pruneAfterFailure() : recordAndPrune());
  }

  /** The snapshot comes first: a revision whose prune fails is running all the same, and can be restored. */
  async function recordAndPrune(): Promise<void> {
    const wasVerified = revision.snapshot !== undefined && !revision.unverified;
    revision.snapshot = await ledger.writeSnapshot(shipped.snapshot(plan.hooks));
    revision.unverified = wait || wasVerified ? undefined : true;
    revision.objects = shipped.addresses.length;
    await batches.prune();
  }

  await attemptRevision(ledger, revision, context, async () => {
    const pending = await execute(plan.steps, {
      perform,
      workflows,
      ask: options.ask,
      signal: session.signal,
    });
    revision.status = revision.unverified ? 'applied' : 'succeeded';
    if (pending.length === 0) return;
    const reasons = pending.map(({ description }) => description);
    revision.status = 'suspended';
    revision.note = reasons.join('; ').slice(0, NOTE_LENGTH);
    const state: SavedRun = { workflows: workflows.map((workflow) => workflow.saved) };
    ledger.suspension = { state, shipped: await ledger.writeSnapshot(shipped.snapshot([])) };
  });
  return { revision, done: batches.done };
}

/** What the workflow's requests got in an earlier run of this revision. */
async function earlierResponses({ ledger, release, digest }: ReleasePlan): Promise<Snapshot['responses']> {
  const snapshot = ledger.latest?.digest === digest ? ledger.latest.snapshot : undefined;
  if (!snapshot || workflowsToRun(release).length === 0) return undefined;
  return (await ledger.readSnapshot(snapshot)).responses;
}

function beginRevision(plan: ReleasePlan, message?: string): Revision {
  const { ledger, release, digest, operations, hooks } = plan;
  const { restores, workflows = [], commit, images } = release;
  if (!restores) {
    const limits = workflows.flatMap(({ context }) => context.policies.revisionsKept ?? []);
    ledger.revisionsKept = limits.length > 0 ? Math.max(...limits) : undefined;
  }
  ledger.suspension = undefined;
  const note = restores && `rolled back to revision ${restores.number}`;
  const revision = ledger.beginRevision(digest, operations.length, note);
  ledger.sealFor([...operations.map(({ desired }) => desired), ...hooks]);
  // A repair of drift keeps the record of how the revision first came about.
  if (!revision.snapshot) Object.assign(revision, { commit, images: restores?.images ?? images });
  revision.restores = restores?.number;
  revision.message = message ?? revision.message;
  return revision;
}

function runForWorkflows(
  { session, wait, timeoutMs }: WriteContext,
  revision: Revision,
  batches: Batches,
  { healthOfApp, responses }: Pick<Run, 'healthOfApp' | 'responses'>,
): Run {
  return {
    revision: revision.number,
    isRepeat: revision.snapshot !== undefined,
    wait,
    timeoutMs,
    signal: session.signal,
    responses,
    note: (message) => session.report({ type: 'note', message }),
    cluster: (name) => session.clusters.get(name),
    apply: (batch) => batches.apply(batch),
    remove: (cluster, objects) => batches.remove(cluster, objects),
    awaitHealth: (resources, limitMs) => batches.awaitHealth(resources, limitMs),
    owns: (live) => isOwnedBy(live, session.app),
    healthOfApp,
  };
}
