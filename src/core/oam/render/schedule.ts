import type { Problem } from '../../objects/errors.js';
import type { Application, Input, Placement, WorkflowStep } from '../application/model.js';
import { allSteps } from '../application/workflow.js';
import { describeLabels, placementsOf, type SelectClusters } from '../policies/placements.js';

/** A component in one cluster and namespace, and the last step that applies it there. */
export interface Scheduled {
  readonly placement: Placement;
  readonly step: WorkflowStep;
}

/** With no cluster to ask, a label selector stands for the clusters that it would match. */
const selectorAsCluster: SelectClusters = (labels) => [describeLabels(labels)];

/** Where the components are once every step of the workflow has run. */
export function schedule(application: Application, problems: Problem[]): Scheduled[] {
  const scheduled = new Map<string, Scheduled>();
  for (const step of allSteps(application.workflow)) {
    for (const placement of placementsOf(step, application, selectorAsCluster, problems)) {
      const { cluster, namespace = application.namespace, component, replicaKey } = placement;
      scheduled.set(JSON.stringify([cluster, namespace, component.name, replicaKey]), { placement, step });
    }
  }
  return [...scheduled.values()];
}

/** The inputs whose values the component needs before it can be rendered. */
export function awaitedInputs({ placement, step }: Scheduled): Input[] {
  const inputs = [...placement.component.inputs, ...(step.type === 'apply-component' ? step.inputs : [])];
  return inputs.filter(({ parameterKey }) => parameterKey);
}
