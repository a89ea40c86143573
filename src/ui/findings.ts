import type { CheckResult } from '../core/checks/types.js';
import { formatProblem } from './problems.js';
import { count } from './text.js';
import { theme } from './theme.js';

export function formatFindings({ findings, summary }: CheckResult): string {
  const errors = findings.filter(({ severity }) => severity === 'error').length;
  const warnings = findings.length - errors;
  const verdict =
    errors > 0 ? theme.error(`✗ ${count(errors, 'error')}`) : theme.success('✓ Nothing is broken');
  const also = warnings > 0 ? `, ${theme.warning(count(warnings, 'warning'))}` : '';
  const lines = [
    `${verdict}${also} (${count(summary.objects, 'object')}, ${count(summary.references, 'reference')}).`,
  ];
  if (summary.unknown > 0 && !findings.some(({ code }) => code === 'graph/unknown')) {
    const unknown = count(summary.unknown, 'reference leads', 'references lead');
    lines.push(theme.faint(`${unknown} outside what was read; --show-unknown lists them.`));
  }
  return [...findings.map((finding) => `${formatProblem(finding, theme)}\n`), ...lines].join('\n');
}
