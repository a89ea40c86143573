import { propertiesField } from '../../oam/application/field.js';
import type { WorkflowStep } from '../../oam/application/model.js';
import type { Catalog } from '../../oam/definitions/catalog.js';
import { parseType } from '../../oam/definitions/versions.js';
import { hasAutoUpdate } from '../../oam/render/context.js';
import type { Problem } from '../../objects/errors.js';
import { didYouMean } from '../../objects/suggest.js';
import type { Action, StepType, WorkflowContext } from '../action.js';
import { applyObject } from './apply-object.js';
import { applyComponent, applyRemaining, deploy, deployToEnv } from './components.js';
import { dependsOnApp } from './depends-on-app.js';
import { suspend } from './suspend.js';
import { templateStep } from './template.js';

const NOTHING: Action = { perform: async () => undefined };

/**
 * These step types are written in code, and their files in templates/definitions/steps only describe their
 * properties. All other types are templates.
 */
const CODED_TYPES = new Map<string, StepType>([
  ['apply-application', applyRemaining],
  ['apply-application-in-parallel', applyRemaining],
  ['apply-component', applyComponent],
  ['apply-object', applyObject],
  ['apply-remaining', applyRemaining],
  ['depends-on-app', dependsOnApp],
  ['deploy', deploy],
  ['deploy2env', deployToEnv],
  // The scheduler runs its sub-steps.
  ['step-group', () => NOTHING],
  ['suspend', suspend],
]);

/** The action is sound only if no error was added to `problems`. */
export function readAction(step: WorkflowStep, shared: WorkflowContext, problems: Problem[]): Action {
  const { definitions } = shared.oamApp;
  const autoUpdate = hasAutoUpdate(shared.oamApp.context);
  const context = { ...shared, step, problems };
  if (!definitions.find('workflow-step', step.type, { autoUpdate })) {
    problems.push(unknownType(step, definitions));
    return NOTHING;
  }
  const definition = definitions.resolve('workflow-step', step, problems, { autoUpdate });
  const coded = CODED_TYPES.get(parseType(step.type).name);
  if (coded) return coded(propertiesField(step, problems), context);
  return (definition && templateStep(definition, context)) ?? NOTHING;
}

function unknownType({ name, type, locate }: WorkflowStep, definitions: Catalog): Problem {
  const suggestion = didYouMean(type, definitions.names('workflow-step'));
  const advice =
    'Add its WorkflowStepDefinition with --definitions, or leave the workflow to KubeVela with `keelson up --controller`.';
  return {
    severity: 'error',
    code: 'workflow/unsupported-step',
    message: `Step "${name}" has the type "${type}", which Keelson cannot run.`,
    at: locate(['type']),
    next: suggestion ? `${suggestion} ${advice}` : advice,
  };
}
