import { failIfErrors, type Problem } from '../objects/errors.js';
import type { PlanStep } from '../plan/steps.js';
import type { Step, StepRunner, StepState } from '../workflow/step.js';
import type { PendingApproval, WorkflowRun } from '../workflow/workflow-run.js';
import { runSteps } from './scheduler.js';

/** Asks a person yes or no. When `signal` aborts, the question is withdrawn, which counts as no. */
export type Ask = (question: string, signal?: AbortSignal) => Promise<boolean>;

interface ExecutorOptions {
  /** Does the work of a step of the plan. The steps within a workflow are left to that workflow. */
  perform(step: PlanStep, hasFailed: boolean): Promise<void>;
  workflows?: readonly WorkflowRun[];
  /** Without it, a step that needs approval ends the run as suspended. */
  ask?: Ask;
  signal: AbortSignal;
}

/** Runs the steps of a plan. Throws the problems of all that failed, or gives the steps that still wait for approval. */
export async function execute(
  steps: readonly PlanStep[],
  options: ExecutorOptions,
): Promise<PendingApproval[]> {
  const { workflows = [], ask, signal } = options;
  const states = new Map(workflows.flatMap((workflow) => workflow.states));
  const runner = runnerOf(states, options);
  let pending: PendingApproval[];
  // A question is asked only while nothing else runs, so that it has the terminal to itself.
  do {
    await runSteps(steps, states, runner, signal);
    pending = workflows.flatMap((workflow) => workflow.pending);
  } while (ask && pending[0] && (await mayGoOn(pending[0], ask, signal)));

  const problemsOf = ({ id }: Step): readonly Problem[] => states.get(id)?.problems ?? [];
  failIfErrors([...workflows.flatMap(({ problems }) => problems), ...steps.flatMap(problemsOf)]);
  return pending;
}

function runnerOf(
  states: ReadonlyMap<string, StepState>,
  { perform, workflows }: ExecutorOptions,
): StepRunner {
  const workflowOf = ({ id }: Step): WorkflowRun | undefined =>
    workflows?.find(({ workflow }) => workflow.steps.has(id));
  const hasFailed = (): boolean => [...states.values()].some(({ phase }) => phase === 'failed');
  return {
    // The only condition that a built-in step can have is `failed`.
    meetsCondition: (step) => workflowOf(step)?.meetsCondition(step) ?? hasFailed(),
    async perform(step, deadline) {
      const workflow = workflowOf(step);
      if (workflow) return workflow.perform(step, deadline);
      await perform(step as PlanStep, hasFailed());
      return 'succeeded';
    },
    onChange: (step, state) => workflowOf(step)?.onChange(step, state),
  };
}

/**
 * Asks whether a suspended step may go on. Also true if the step times out first, since it must then run in order to
 * fail.
 */
async function mayGoOn(approval: PendingApproval, ask: Ask, signal: AbortSignal): Promise<boolean> {
  const { description, deadline } = approval;
  // One more millisecond, so that the step finds its deadline passed.
  const leftMs = deadline && Math.max(0, Math.ceil(deadline - Date.now())) + 1;
  const expiry = leftMs ? AbortSignal.timeout(leftMs) : undefined;
  const answer = await ask(`Suspended at ${description}. Go on?`, expiry);
  signal.throwIfAborted();
  if (expiry?.aborted) return true;
  if (answer) approval.approve();
  return answer;
}
