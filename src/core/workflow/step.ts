import type { Problem } from '../objects/errors.js';

/** One step of a release, as plain data. Built-in steps and those of an OAM workflow have the same form. */
export interface Step {
  /** Unique within the release. */
  readonly id: string;
  readonly name: string;
  readonly type: string;
  /** A step with sub-steps ends when they all have. */
  readonly subSteps?: readonly Step[];
  /** The sub-steps run at the same time, unless one needs another. By default each waits for the one before. */
  readonly isParallel?: boolean;
  /** The ids of the steps that must succeed first. */
  readonly needs?: readonly string[];
  /** Without a condition, a step is skipped once an earlier one has failed. */
  readonly if?: string;
  readonly timeoutMs?: number;
  /** What it does outside the cluster, such as an HTTP request. The plan shows this. */
  readonly effect?: string;
}

export interface StepState {
  /** A step that has not started has no state. `held` is for a group in which a step is suspended. */
  readonly phase: 'suspended' | 'held' | 'succeeded' | 'failed' | 'skipped';
  /** When its timeout, or its group's, ends, in milliseconds since the epoch. */
  readonly deadline?: number;
  readonly problems?: readonly Problem[];
}

/** Does the work of the steps that the scheduler starts. */
export interface StepRunner {
  /** Is called only for a step whose `if` is not `always`. */
  meetsCondition(step: Step): boolean;
  /** Fails by throwing a `KeelsonError`. A group is performed once its sub-steps have succeeded. */
  perform(step: Step, deadline?: number): Promise<'succeeded' | 'suspended'>;
  onChange(step: Step, state: StepState): void;
}

/** Where one step stands among the others. */
export interface Position {
  readonly group?: Step;
  /** In a list that runs step by step, the one before it. */
  readonly previous?: Step;
  readonly needs: readonly Step[];
}

/** Every step in order, each group followed by its sub-steps. */
export function flattenSteps(steps: readonly Step[]): Step[] {
  return steps.flatMap((step) => [step, ...flattenSteps(step.subSteps ?? [])]);
}

/** The positions of steps that run one after another, and of their sub-steps. */
export function positionsOf(steps: readonly Step[]): Map<Step, Position> {
  const byId = new Map(flattenSteps(steps).map((step) => [step.id, step]));
  const positions = new Map<Step, Position>();
  function place(list: readonly Step[], group?: Step): void {
    for (const [index, step] of list.entries()) {
      const previous = group?.isParallel ? undefined : list[index - 1];
      const needs = (step.needs ?? []).flatMap((id) => byId.get(id) ?? []);
      positions.set(step, { group, previous, needs });
      place(step.subSteps ?? [], step);
    }
  }
  place(steps);
  return positions;
}

/** The steps that must have ended, in any way, before this one starts. */
export function awaitedBy({ previous, needs }: Position): Step[] {
  return previous ? [previous, ...needs] : [...needs];
}
