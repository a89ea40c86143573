import type { Problem } from '../../objects/errors.js';
import type { Application, Component, Input, Placement, WorkflowStep } from '../application/model.js';
import { allSteps } from '../application/workflow.js';
import { describeLabels, placementsOf, type SelectClusters } from '../policies/placements.js';

/** A component at a place, and the last step that applies it there. */
export interface Scheduled {
  readonly placement: Placement;
  readonly step: WorkflowStep;
}

/** With no cluster to ask, a label selector stands for the clusters that it would match. */
const selectorAsCluster: SelectClusters = (labels) => [describeLabels(labels)];

/** Where the components are once every step of the workflow has run. */
export function schedule(application: Application, problems: Problem[]): Scheduled[] {
  const { components, workflow } = application;
  const scheduled = new Map<string, Scheduled>();
  for (const step of allSteps(workflow)) {
    for (const placement of placementsOf(step, application, selectorAsCluster, problems)) {
      const { cluster, namespace = application.namespace, component, replicaKey } = placement;
      scheduled.set(JSON.stringify([cluster, namespace, component.name, replicaKey]), { placement, step });
    }
  }
  // A deploy step starts from all components, and leaves one out only where its policies say so.
  if (allSteps(workflow).every(({ type }) => type !== 'deploy')) {
    const applied = new Set([...scheduled.values()].map(({ placement }) => placement.component));
    problems.push(...components.filter((component) => !applied.has(component)).map(neverApplied));
  }
  return [...scheduled.values()];
}

/** The inputs whose values the component needs before it can be rendered. */
export function awaitedInputs({ placement, step }: Scheduled): Input[] {
  const inputs = [...placement.component.inputs, ...(step.type === 'apply-component' ? step.inputs : [])];
  return inputs.filter(({ parameterKey }) => parameterKey);
}

function neverApplied({ name, locate }: Component): Problem {
  return {
    severity: 'warning',
    code: 'oam/never-applied',
    message: `No deploy or apply-component step applies component "${name}", so it has no objects.`,
    at: locate(),
    next: 'Add such a step to the workflow, or remove the component.',
  };
}
