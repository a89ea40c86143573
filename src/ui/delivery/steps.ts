import { shortList } from '../../core/objects/wording.js';
import type { StepSummary } from '../../core/plan/summary.js';
import { count, printable } from '../text.js';
import type { Theme } from '../theme.js';

/** Every run has these, so a plan with no others does not list its steps. */
const USUAL_STEPS = ['apply', 'wait', 'prune'];
const HOOKS_NAMED = 8;

export function stepLines(steps: readonly StepSummary[], theme: Theme): string[] {
  if (steps.every(({ name, type }) => name === type && USUAL_STEPS.includes(type))) return [];
  return ['Steps:', ...steps.flatMap((step, index) => linesOf(step, `  ${index + 1}. `, theme))];
}

function linesOf(step: StepSummary, prefix: string, theme: Theme): string[] {
  const condition = step.if ? theme.faint(`, ${printable(describeCondition(step.if))}`) : '';
  const effect = step.effect ? theme.warning(`: ${printable(step.effect)}`) : '';
  const indent = `${' '.repeat(prefix.length)}- `;
  return [
    `${prefix}${printable(describeStep(step))}${condition}${effect}`,
    ...(step.subSteps ?? []).flatMap((subStep) => linesOf(subStep, indent, theme)),
  ];
}

function describeStep({ name, type, objects }: StepSummary): string {
  const ids = (objects ?? []).map(({ id }) => id);
  if (type === 'hooks') return `run the ${name} hooks: ${shortList(ids, HOOKS_NAMED)}`;
  if (objects) return `${name}: ${count(objects.length, 'object')}`;
  return type === 'wait' || type.startsWith('prune') ? name : `${name} (${type})`;
}

function describeCondition(condition: string): string {
  if (condition === 'always') return 'even after a failure';
  return condition === 'failed' ? 'only after a failure' : `if ${condition}`;
}
