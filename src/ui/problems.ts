import type { Problem } from '../core/objects/errors.js';
import { describeOrigin } from '../core/objects/origin.js';
import { printNote } from './output.js';
import { printable, printableLines } from './text.js';
import { stderrTheme, type Theme } from './theme.js';

/** `file:line:column: error: What is wrong.`, the form that editors and CI systems link. */
export function formatProblem(problem: Omit<Problem, 'code'>, theme: Theme): string {
  const place = problem.at ? printable(describeOrigin(problem.at)) : '';
  const prefix = place ? `${theme.strong(place)}: ` : '';
  const severity = theme[problem.severity](problem.severity);
  const headline = `${prefix}${severity}: ${printableLines(problem.message, '  ')}`;
  if (!problem.next) return headline;
  return `${headline}\n  ${theme.faint('Next:')} ${printableLines(problem.next, '  ')}`;
}

export function printProblems(problems: readonly Problem[]): void {
  if (problems.length > 0)
    printNote(problems.map((problem) => formatProblem(problem, stderrTheme)).join('\n'));
}
