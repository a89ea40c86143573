import { findCycle } from '../oam/application/dependencies.js';
import type { Component, Input, WorkflowStep } from '../oam/application/model.js';
import { groupBy } from '../objects/collections.js';
import type { Problem } from '../objects/errors.js';
import { didYouMean } from '../objects/suggest.js';
import { awaitedBy, positionsOf, type Step } from './step.js';

/** The components that a step applies. */
type ComponentsOf = (step: WorkflowStep) => readonly Component[];

/** Finds the steps that must succeed before a step: by `dependsOn` and `inputs`, its own and its components'. */
export function needsFinder(
  steps: readonly WorkflowStep[],
  componentsOf: ComponentsOf,
  problems: Problem[],
): (step: WorkflowStep) => WorkflowStep[] {
  const named = new Map(steps.map((step) => [step.name, step]));
  const rank = new Map(steps.map((step, index) => [step, index]));
  const appliers = indexBy(steps, (step) => componentsOf(step).map(({ name }) => name));
  const producers = indexBy(steps, (step) =>
    [step, ...componentsOf(step)].flatMap(({ outputs }) => outputs.map(({ name }) => name)),
  );

  /**
   * The steps that provide it, or none if this step provides it itself. If several do, those written before this step
   * are meant.
   */
  function providers(step: WorkflowStep, candidates: readonly WorkflowStep[]): readonly WorkflowStep[] {
    if (candidates.includes(step)) return [];
    const earlier = candidates.filter((other) => (rank.get(other) ?? 0) < (rank.get(step) ?? 0));
    return earlier.length > 0 ? earlier : candidates;
  }

  return (step) => {
    const needs: WorkflowStep[] = [];
    for (const [index, name] of step.dependsOn.entries()) {
      const found = named.get(name);
      if (found) needs.push(found);
      else problems.push(unknownStep(step, index, [...named.keys()]));
    }
    for (const component of componentsOf(step)) {
      for (const name of component.dependsOn) {
        if (!appliers.has(name)) problems.push(neverApplied(component, name));
        needs.push(...providers(step, appliers.get(name) ?? []));
      }
    }
    for (const input of [step, ...componentsOf(step)].flatMap(({ inputs }) => inputs)) {
      if (!producers.has(input.from)) problems.push(noProducer(input));
      needs.push(...providers(step, producers.get(input.from) ?? []));
    }
    return [...new Set(needs)];
  };
}

function indexBy(
  steps: readonly WorkflowStep[],
  namesOf: (step: WorkflowStep) => string[],
): Map<string, WorkflowStep[]> {
  const pairs = steps.flatMap((step) => namesOf(step).map((name) => ({ name, step })));
  const groups = groupBy(pairs, ({ name }) => name);
  return new Map(Array.from(groups, ([name, group]) => [name, group.map(({ step }) => step)]));
}

/** Reports steps that wait for each other. A sub-step waits for what its group does, and a group for its sub-steps. */
export function findDeadlock(root: Step, writtenAs: (id: string) => WorkflowStep | undefined): Problem[] {
  const positions = positionsOf([root]);
  const edges = Array.from(positions, ([step, position]) => {
    const outer = position.group && positions.get(position.group);
    const awaited = [...awaitedBy(position), ...(outer ? awaitedBy(outer) : []), ...(step.subSteps ?? [])];
    return [step.id, awaited.map(({ id }) => id)] as const;
  });
  const cycle = findCycle(new Map(edges)).flatMap((id) => writtenAs(id) ?? []);
  const [first] = cycle;
  if (!first) return [];
  const names = [...cycle, first].map(({ name }) => name);
  return [
    {
      severity: 'error',
      code: 'workflow/cycle',
      message: `These steps wait for each other: ${names.join(' → ')}.`,
      at: first.locate(),
      next: 'Remove a dependsOn entry or an input. Unless the mode is DAG, each step also waits for the one before it.',
    },
  ];
}

function unknownStep(step: WorkflowStep, index: number, names: readonly string[]): Problem {
  const name = step.dependsOn[index] ?? '';
  return {
    severity: 'error',
    code: 'workflow/unknown-step',
    message: `Step "${step.name}" depends on "${name}", which is no step of this workflow.`,
    at: step.locate(['dependsOn', index]),
    next: didYouMean(name, names) ?? 'Add that step, or remove it from dependsOn.',
  };
}

function noProducer({ from, locate }: Input): Problem {
  return {
    severity: 'error',
    code: 'workflow/no-producer',
    message: `The output "${from}" belongs to a component that no step applies.`,
    at: locate(['from']),
    next: 'Add a step that applies it.',
  };
}

function neverApplied(component: Component, name: string): Problem {
  return {
    severity: 'warning',
    code: 'workflow/never-applied',
    message: `Component "${component.name}" will not wait for "${name}", which no step applies.`,
    at: component.locate(['dependsOn']),
    next: 'Add a step that applies it, or remove it from dependsOn.',
  };
}
