import { memoised } from '../objects/collections.js';
import { allEnded } from '../objects/concurrency.js';
import { KeelsonError } from '../objects/errors.js';
import {
  awaitedBy,
  type Position,
  positionsOf,
  type Step,
  type StepRunner,
  type StepState,
} from '../workflow/step.js';

/**
 * Runs each step as soon as it may, until all have ended or wait for a suspended one. `states`, by step id,
 * is brought up to date, and a later call goes on from it.
 */
export async function runSteps(
  steps: readonly Step[],
  states: Map<string, StepState>,
  runner: StepRunner,
  signal: AbortSignal,
): Promise<void> {
  const positions = positionsOf(steps);
  const positionOf = (step: Step): Position => positions.get(step) as Position;
  const phaseOf = (step: Step): StepState['phase'] | undefined => states.get(step.id)?.phase;
  const hasEnded = (step: Step): boolean => ['succeeded', 'failed', 'skipped'].includes(phaseOf(step) ?? '');

  function record(step: Step, state: StepState): void {
    states.set(step.id, state);
    runner.onChange(step, state);
  }

  async function orFail<T>(step: Step, work: () => Promise<T>): Promise<T | undefined> {
    try {
      return await work();
    } catch (error) {
      signal.throwIfAborted();
      if (!(error instanceof KeelsonError)) throw error;
      record(step, { phase: 'failed', problems: error.problems });
      return undefined;
    }
  }

  function shouldRun(step: Step): boolean {
    if (step.if) return step.if === 'always' || runner.meetsCondition(step);
    for (let earlier = positionOf(step).previous; earlier; earlier = positionOf(earlier).previous) {
      if (phaseOf(earlier) === 'failed') return false;
    }
    return positionOf(step).needs.every((needed) => phaseOf(needed) === 'succeeded');
  }

  /** Waits for the step's turn. Undefined if it is not to run now. */
  const admit: (step: Step) => Promise<{ deadline?: number } | undefined> = memoised(async (step) => {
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
    return states.get(step.id) ?? orFail(step, async () => begin(step, outer.deadline));
  });

  function begin(step: Step, outerDeadline?: number): { deadline?: number } | undefined {
    if (!shouldRun(step)) {
      record(step, { phase: 'skipped' });
      return undefined;
    }
    const { timeoutMs } = step;
    if (timeoutMs === undefined) return { deadline: outerDeadline };
    return { deadline: Math.min(Date.now() + timeoutMs, outerDeadline ?? Number.POSITIVE_INFINITY) };
  }

  const settle: (step: Step) => Promise<void> = memoised(async (step) => {
    const { subSteps = [] } = step;
    const admission = await admit(step);
    await allEnded(subSteps.map(settle));
    if (!admission) return;
    const { deadline } = admission;
    const phases = subSteps.map(phaseOf);
    if (!subSteps.every(hasEnded)) return record(step, { phase: 'held', deadline });
    if (phases.includes('failed')) return record(step, { phase: 'failed' });
    if (phases.length > 0 && !phases.includes('succeeded')) return record(step, { phase: 'skipped' });
    await orFail(step, async () => record(step, { phase: await runner.perform(step, deadline), deadline }));
  });

  await allEnded([...positions.keys()].map(settle));
}
