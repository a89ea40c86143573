import type { WorkflowStep } from '../oam/application/model.js';
import { checkExpression, type PathCheck } from '../oam/expressions.js';
import type { Problem } from '../objects/errors.js';
import { didYouMean } from '../objects/suggest.js';

const SCOPE = ['status', 'inputs', 'parameter', 'context'];

/** What KubeVela tells a condition of each step. */
const STATUS_FIELDS = [
  'phase',
  'reason',
  'message',
  'succeeded',
  'failed',
  'skipped',
  'timeout',
  'failedAfterRetries',
  'terminate',
] as const;

export type StepStatus = Record<(typeof STATUS_FIELDS)[number], string | boolean>;

/** Finds the mistakes in a step's `if` that would otherwise show only once earlier steps have been applied. */
export function checkCondition(step: WorkflowStep, stepNames: readonly string[]): Problem[] {
  const inputNames = step.inputs.map(({ from }) => from);
  const checkPath: PathCheck = ([root = '', name, field]) => {
    if (stepNames.includes(root) && !SCOPE.includes(root)) {
      return { reason: `"${root}" is not declared.`, next: `Write status["${root}"].` };
    }
    if (root === 'inputs') return unlisted(name, inputNames, 'input of this step');
    if (root !== 'status') return unlisted(root, SCOPE, 'name that a condition can read');
    return unknownStep(name, stepNames) ?? unlisted(field, STATUS_FIELDS, "field of a step's status");
  };
  return checkExpression(step.if ?? '', () => step.locate(['if']), checkPath);
}

function unknownStep(name: string | undefined, stepNames: readonly string[]): ReturnType<PathCheck> {
  const fault = unlisted(name, stepNames, 'step of this workflow');
  // CUE reads `status.a-b` as a subtraction.
  const hyphenated = fault && stepNames.find((each) => each.startsWith(`${name}-`));
  return hyphenated ? { ...fault, next: `Write status["${hyphenated}"].` } : fault;
}

function unlisted(word: string | undefined, known: readonly string[], what: string): ReturnType<PathCheck> {
  if (word === undefined || known.includes(word)) return undefined;
  const choices = known.length > 0 ? `Use one of: ${known.join(', ')}.` : 'Add it.';
  return { reason: `"${word}" is no ${what}.`, next: didYouMean(word, known) ?? choices };
}
