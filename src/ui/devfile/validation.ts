import type { Validation } from '../../core/devfile/validate.js';
import { formatProblem } from '../problems.js';
import { count } from '../text.js';
import { theme } from '../theme.js';

export function formatValidation({ problems, isComplete }: Validation, files: number): string {
  const errors = problems.filter(({ severity }) => severity === 'error').length;
  const warnings = problems.length - errors;
  const verdict =
    errors > 0
      ? theme.error(`Checked ${count(files, 'devfile')}: ${count(errors, 'error')}`)
      : theme.success(`${count(files, 'devfile is', 'devfiles are')} valid`);
  const summary = warnings > 0 ? `${verdict}, with ${count(warnings, 'warning')}.` : `${verdict}.`;
  const lines = [...problems.map((problem) => formatProblem(problem, theme)), summary];
  if (!isComplete) lines.push('Once these are mended, the rules between the parts are checked too.');
  return lines.join('\n');
}
