import type { Problem } from '../../core/objects/errors.js';
import { formatProblem } from '../problems.js';
import { count } from '../text.js';
import { theme } from '../theme.js';

export function formatValidation(problems: readonly Problem[], files: number): string {
  const errors = problems.filter(({ severity }) => severity === 'error').length;
  const warnings = problems.length - errors;
  const verdict =
    errors > 0
      ? theme.error(`Checked ${count(files, 'devfile')}: ${count(errors, 'error')}`)
      : theme.success(`${count(files, 'devfile is', 'devfiles are')} valid`);
  const summary = warnings > 0 ? `${verdict}, with ${count(warnings, 'warning')}.` : `${verdict}.`;
  return [...problems.map((problem) => formatProblem(problem, theme)), summary].join('\n');
}
