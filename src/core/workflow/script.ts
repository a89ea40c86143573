import { failIfErrors } from '../objects/errors.js';
import type { DesiredResource } from '../plan/desired.js';
import type { Run, Suspended } from '../plan/release.js';
import type { Batch } from './action.js';
import { Execution, type PendingApproval, type SavedExecution } from './execution.js';
import type { Program } from './program.js';

/** Asks a person yes or no. When `signal` aborts, the question is withdrawn, which counts as no. */
export type Ask = (question: string, signal?: AbortSignal) => Promise<boolean>;

/** The ledger's format covers this: a change here needs a new `LEDGER_FORMAT`. */
interface SavedRun {
  workflows: SavedExecution[];
}

/** Applies the objects that belong to no step, runs each workflow in turn, and waits for what no step has waited for. */
export async function runWorkflows(
  outsideSteps: Batch,
  programs: readonly Program[],
  given: Run,
  ask?: Ask,
): Promise<Suspended | undefined> {
  const unwatched = new Map<string, DesiredResource>();
  const run: Run = {
    ...given,
    async apply(objects, checks) {
      const resources = await given.apply(objects, checks);
      for (const desired of resources) unwatched.set(desired.key, desired);
      return resources;
    },
    awaitHealth(resources, timeoutMs) {
      for (const { key } of resources) unwatched.delete(key);
      return given.awaitHealth(resources, timeoutMs);
    },
  };
  await run.apply(outsideSteps.objects, outsideSteps.checks);

  const resumed = run.resumedState as SavedRun | undefined;
  const workflows: SavedExecution[] = [];
  for (const [index, program] of programs.entries()) {
    const execution = new Execution(program, run, resumed?.workflows[index]);
    const pending = await advanceWithApprovals(execution, run, ask);
    failIfErrors(execution.problems);
    workflows.push(execution.saved);
    if (pending.length > 0) return { reason: pending.map(describe).join('; '), state: { workflows } };
  }
  if (run.wait) await given.awaitHealth([...unwatched.values()]);
  return undefined;
}

/** Asks only while nothing else runs, so that the question has the terminal to itself. */
async function advanceWithApprovals(execution: Execution, run: Run, ask?: Ask): Promise<PendingApproval[]> {
  for (;;) {
    const pending = await execution.advance();
    const [first] = pending;
    if (!first || !ask) return pending;
    const answer = await askInTime(first, ask);
    run.session.signal.throwIfAborted();
    if (answer === false) return pending;
    if (answer) execution.approve(first.step);
  }
}

/** Undefined if the step's timeout ends first. */
async function askInTime(approval: PendingApproval, ask: Ask): Promise<boolean | undefined> {
  const { deadline } = approval;
  // One more millisecond, so that the step finds its deadline passed.
  const leftMs = deadline && Math.max(0, Math.ceil(deadline - Date.now())) + 1;
  const expiry = leftMs ? AbortSignal.timeout(leftMs) : undefined;
  const answer = await ask(`Suspended at ${describe(approval)}. Go on?`, expiry);
  return expiry?.aborted ? undefined : answer;
}

function describe({ step, message }: PendingApproval): string {
  return message ? `step "${step.name}": ${message.replace(/\.$/, '')}` : `step "${step.name}"`;
}
