import type { CheckResult, Finding, NotChecked } from '../core/checks/types.js';
import { groupBy } from '../core/objects/collections.js';
import { describeOrigin } from '../core/objects/origin.js';
import { shortList } from '../core/objects/wording.js';
import { formatProblem } from './problems.js';
import { count, printable } from './text.js';
import { theme } from './theme.js';

const UNKNOWN_REFERENCE = 'graph/unknown';
const MOST_NOTES = 10;
const MOST_ENVIRONMENTS_LISTED = 5;

export function formatFindings(result: CheckResult): string {
  // A mistake in a base shows in every overlay, and is printed once.
  const groups = [
    ...groupBy(result.findings, ({ severity, message, at }) =>
      JSON.stringify([severity, message, at]),
    ).values(),
  ];
  const distinct = groups.flatMap(([first]) => first ?? []);
  return [
    ...groups.flatMap(formatGroup),
    verdictOf(distinct, result),
    ...notesOf(result).map((note) => theme.faint(note)),
  ].join('\n');
}

function formatGroup(findings: readonly Finding[]): string[] {
  const [first] = findings;
  if (!first) return [];
  const environments = [...new Set(findings.flatMap(({ environment }) => environment ?? []))];
  const where = environments.length > 0 ? ` (in ${shortList(environments, MOST_ENVIRONMENTS_LISTED)})` : '';
  return [formatProblem(first, theme), theme.faint(`  ${printable(first.code + where)}`), ''];
}

function verdictOf(findings: readonly Finding[], { summary, silenced }: CheckResult): string {
  const errors = findings.filter(({ severity }) => severity === 'error').length;
  const warnings = findings.length - errors;
  const counts = [
    errors > 0 ? theme.error(`✗ ${count(errors, 'error')}`) : theme.success('✓ Nothing is broken'),
  ];
  if (warnings > 0) counts.push(theme.warning(count(warnings, 'warning')));
  if (silenced.length > 0) counts.push(`${silenced.length} silenced`);
  const scope = [count(summary.objects, 'object'), count(summary.references, 'reference')];
  if (summary.environments) scope.unshift(count(summary.environments, 'environment'));
  return `${counts.join(', ')} (${scope.join(', ')}).`;
}

/** Says what was not checked, once for all environments. */
function notesOf({ findings, notChecked, summary }: CheckResult): string[] {
  const others = notChecked.filter(({ code }) => code !== UNKNOWN_REFERENCE);
  const groups = [...groupBy(others, describeNotChecked)];
  const notes = groups.slice(0, MOST_NOTES).map(([text, entries]) => {
    const objects = new Set(entries.flatMap((entry) => entry.objects)).size;
    return `Not checked: ${printable(text)}${objects > 0 ? ` (${count(objects, 'object')})` : ''}`;
  });
  if (groups.length > MOST_NOTES)
    notes.push(`Not checked: ${groups.length - MOST_NOTES} more, which --json lists.`);
  if (summary.unknown > 0 && !findings.some(({ code }) => code === UNKNOWN_REFERENCE)) {
    const unknown = count(summary.unknown, 'reference leads', 'references lead');
    notes.push(`${unknown} outside what was read; --show-unknown lists them.`);
  }
  return notes;
}

function describeNotChecked({ at, message, next }: NotChecked): string {
  return [at && `${describeOrigin(at)}:`, message, next].filter(Boolean).join(' ');
}
