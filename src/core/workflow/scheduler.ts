import type { WorkflowStep } from '../oam/application/model.js';
import { memoised } from '../objects/collections.js';
import { allEnded } from '../objects/concurrency.js';
import { KeelsonError, type Problem } from '../objects/errors.js';
import { awaitedBy, type Order, type Position } from './order.js';

export interface StepState {
  /** A step that has not started has no state. `held` is for a group in which a step is suspended. */
  readonly phase: 'suspended' | 'held' | 'succeeded' | 'failed' | 'skipped';
  /** When its timeout, or its group's, ends: milliseconds since the epoch. */
  readonly deadline?: number;
  readonly problems?: readonly Problem[];
}

/** What the scheduler leaves to others: all that depends on a step's type, or on CUE. */
export interface StepExecutor {
  timeoutMsOf(step: WorkflowStep): number | undefined;
  /** Is asked only of a step that has an `if`. */
  meetsCondition(step: WorkflowStep): boolean;
  /** Fails by throwing a `UserError`. A group is performed once its sub-steps have succeeded. */
  perform(step: WorkflowStep, deadline?: number): Promise<'succeeded' | 'suspended'>;
  onChange(step: WorkflowStep, state: StepState): void;
}

/**
 * Runs each step as soon as it may, until all have ended or wait for a suspended one. `states`, by step name,
 * is brought up to date, and a later call goes on from it.
 */
export async function runSteps(
  order: Order,
  states: Map<string, StepState>,
  executor: StepExecutor,
  signal: AbortSignal,
): Promise<void> {
  const positionOf = (step: WorkflowStep): Position => order.get(step) as Position;
  const phaseOf = (step: WorkflowStep): StepState['phase'] | undefined => states.get(step.name)?.phase;
  const hasEnded = (step: WorkflowStep): boolean =>
    ['succeeded', 'failed', 'skipped'].includes(phaseOf(step) ?? '');

  function record(step: WorkflowStep, state: StepState): void {
    states.set(step.name, state);
    executor.onChange(step, state);
  }

  async function orFail<T>(step: WorkflowStep, work: () => Promise<T>): Promise<T | undefined> {
    try {
      return await work();
    } catch (error) {
      signal.throwIfAborted();
      if (!(error instanceof KeelsonError)) throw error;
      record(step, { phase: 'failed', problems: error.problems });
      return undefined;
    }
  }

  function shouldRun(step: WorkflowStep): boolean {
    if (step.if) return step.if === 'always' || executor.meetsCondition(step);
    for (let earlier = positionOf(step).previous; earlier; earlier = positionOf(earlier).previous) {
      if (phaseOf(earlier) === 'failed') return false;
    }
    return positionOf(step).needs.every((needed) => phaseOf(needed) === 'succeeded');
  }

  /** Waits for the step's turn. Undefined if it is not to run now. */
  const admit: (step: WorkflowStep) => Promise<{ deadline?: number } | undefined> = memoised(async (step) => {
    if (hasEnded(step)) return undefined;
    const position = positionOf(step);
    const outer = position.group ? await admit(position.group) : {};
    if (!outer) {
      if (position.group && hasEnded(position.group)) record(step, { phase: 'skipped' });
      return undefined;
    }
    await Promise.all(awaitedBy(position).map(settle));
    signal.throwIfAborted();
    if (!awaitedBy(position).every(hasEnded)) return undefined;
    return states.get(step.name) ?? orFail(step, async () => begin(step, outer.deadline));
  });

  function begin(step: WorkflowStep, outerDeadline?: number): { deadline?: number } | undefined {
    if (!shouldRun(step)) {
      record(step, { phase: 'skipped' });
      return undefined;
    }
    const timeoutMs = executor.timeoutMsOf(step);
    if (timeoutMs === undefined) return { deadline: outerDeadline };
    return { deadline: Math.min(Date.now() + timeoutMs, outerDeadline ?? Number.POSITIVE_INFINITY) };
  }

  const settle: (step: WorkflowStep) => Promise<void> = memoised(async (step) => {
    const admission = await admit(step);
    await allEnded(step.subSteps.map(settle));
    if (!admission) return;
    const { deadline } = admission;
    const phases = step.subSteps.map(phaseOf);
    if (!step.subSteps.every(hasEnded)) return record(step, { phase: 'held', deadline });
    if (phases.includes('failed')) return record(step, { phase: 'failed' });
    if (phases.length > 0 && !phases.includes('succeeded')) return record(step, { phase: 'skipped' });
    await orFail(step, async () => record(step, { phase: await executor.perform(step, deadline), deadline }));
  });

  await allEnded([...order.keys()].map(settle));
}
