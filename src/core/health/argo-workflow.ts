import { stringAt } from '../objects/data.js';
import type { KubeObject } from '../objects/object.js';
import { conventionalHealth } from './conventions.js';
import { COMPLETED, explanationOf, failed, type Health, type HealthContext, progressing } from './status.js';

/** An Argo Workflow reports its result in its phase, and in no condition. */
export function argoWorkflowHealth(workflow: KubeObject, context: HealthContext): Health {
  const phase = stringAt(workflow, ['status', 'phase']);
  if (!phase) return conventionalHealth(workflow, context);
  if (phase === 'Succeeded') return COMPLETED;
  return phase === 'Failed' || phase === 'Error'
    ? failed(explanationOf(workflow.status) || phase)
    : progressing(phase);
}
