import type { WorkflowStep } from '../../oam/application/model.js';
import { cannotRun } from '../../oam/definitions/catalog.js';
import type { Definition } from '../../oam/definitions/definition.js';
import type { Problem } from '../../objects/errors.js';
import type { Action, StepContext } from '../action.js';
import { performTemplate } from '../template/perform.js';
import { previewTemplate } from '../template/preview.js';
import { StepTemplate } from '../template/step-template.js';

/** A step whose type is a CUE template. Undefined when an error was added to the problems. */
export function templateStep(definition: Definition, context: StepContext): Action | undefined {
  const { step, problems } = context;
  try {
    const template = StepTemplate.read(definition, context);
    if (!template) return undefined;
    const outline = previewTemplate(template);
    // A step that takes inputs has its own warning.
    if (outline.lateResources?.length && !step.lateProperties) problems.push(appliesLate(step));
    return { ...outline, perform: (run) => performTemplate(template, run) };
  } catch (error) {
    problems.push(cannotRun(definition, step, error));
    return undefined;
  }
}

function appliesLate({ name, locate }: WorkflowStep): Problem {
  return {
    severity: 'warning',
    code: 'workflow/late-objects',
    message: `Step "${name}" may apply objects that are known only during \`up\`.`,
    at: locate(),
  };
}
