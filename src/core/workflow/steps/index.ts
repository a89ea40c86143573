import { propertiesField } from '../../oam/application/field.js';
import type { WorkflowStep } from '../../oam/application/model.js';
import type { Problem } from '../../objects/errors.js';
import { didYouMean } from '../../objects/suggest.js';
import type { Action, StepType, WorkflowContext } from '../action.js';
import { applyComponent, deploy } from './components.js';
import { dependsOnApp } from './depends-on-app.js';
import { applyObject, exportToConfig, exportToSecret } from './objects.js';
import { readObject, suspend } from './waits.js';

const NOTHING: Action = { perform: async () => undefined };

const STEP_TYPES = new Map<string, StepType>([
  ['apply-component', applyComponent],
  ['apply-object', applyObject],
  ['depends-on-app', dependsOnApp],
  ['deploy', deploy],
  ['export2config', exportToConfig],
  ['export2secret', exportToSecret],
  ['read-object', readObject],
  // The scheduler runs its sub-steps.
  ['step-group', () => NOTHING],
  ['suspend', suspend],
]);

/** The action is sound only if no error was added to `problems`. */
export function readAction(step: WorkflowStep, context: WorkflowContext, problems: Problem[]): Action {
  const read = STEP_TYPES.get(step.type);
  if (read) return read(propertiesField(step, problems), { ...context, step, problems });
  const types = [...STEP_TYPES.keys()];
  problems.push({
    severity: 'error',
    code: 'workflow/unsupported-step',
    message: `Step "${step.name}" has the type "${step.type}", which Keelson cannot run.`,
    at: step.locate(['type']),
    next:
      didYouMean(step.type, types) ??
      `Use one of ${types.join(', ')}, or leave the workflow to KubeVela with \`keelson up --controller\`.`,
  });
  return NOTHING;
}
