import type { FieldSource } from '../core/devfile/flatten/explain.js';
import type { Problem } from '../core/objects/errors.js';
import { describeOrigin } from '../core/objects/origin.js';
import { formatProblem } from './problems.js';
import { formatTable } from './table.js';
import { count, printable } from './text.js';
import { theme } from './theme.js';

const VALUE_WIDTH = 40;

export function formatExplanation(fields: readonly FieldSource[]): string {
  const rows = fields.map(({ field, value, at, setBy }) => {
    const text = JSON.stringify(value);
    const shown = text.length > VALUE_WIDTH ? `${text.slice(0, VALUE_WIDTH - 1)}…` : text;
    const source = at ? theme.name(printable(describeOrigin(at))) : theme.faint(`(${setBy})`);
    return [printable(field), printable(shown), source];
  });
  return formatTable([['FIELD', 'VALUE', 'SET BY'].map((title) => theme.strong(title)), ...rows]);
}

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
