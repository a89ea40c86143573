import type { Problem } from '../../core/objects/errors.js';
import { describeOrigin } from '../../core/objects/origin.js';
import { shortList } from '../../core/objects/wording.js';
import type { Report } from '../../core/review/report.js';
import type { Restart } from '../../core/review/types.js';
import { formatAction, formatLine } from '../fields.js';
import { formatProblem } from '../problems.js';
import { printable, printableLines } from '../text.js';
import type { Theme } from '../theme.js';
import { type ShownChange, shownChanges } from './changes.js';
import { dependentsOf, type Group, groupsOf, idsOf } from './groups.js';
import {
  describeBase,
  describeCause,
  describeNotChecked,
  footnotes,
  hasErrors,
  inEnvironments,
  isIncomplete,
  STATUS_NOTES,
  tally,
} from './wording.js';

export function formatReview(report: Report, theme: Theme): string {
  const groups = groupsOf(report);
  const where = (group: Group<unknown>): string => theme.faint(printable(inEnvironments(group)));
  const line = (text: string, group: Group<unknown>): string =>
    `${printableLines(text, '  ')} ${where(group)}`.trimEnd();
  const problem = (shown: Omit<Problem, 'code'>, group: Group<unknown>, cause = ''): string => {
    const message = [shown.message, cause, group.environments.length > 0 && `(${inEnvironments(group)})`];
    return formatProblem({ ...shown, message: message.filter(Boolean).join(' ') }, theme);
  };
  const sections: Record<string, string[]> = {
    Environments: environmentLines(report, theme),
    'What breaks': groups.findings.map((group) => problem(group.first, group, describeCause(group.first))),
    'What is fixed': groups.fixed.map((group) => line(group.first.message, group)),
    'What is dangerous': groups.dangers.map((group) =>
      problem({ ...group.first, severity: 'warning' }, group),
    ),
    'What restarts': groups.restarts.map((group) => line(describeRestart(group), group)),
    'What changes': shownChanges(groups.changes).flatMap((change) => changeLines(change, theme)),
    'What was not checked': groups.notChecked.map((group) => line(describeNotChecked(group), group)),
  };
  const blocks = Object.entries(sections)
    .filter(([, lines]) => lines.length > 0)
    .map(([title, lines]) => [theme.strong(title), ...lines].join('\n').replaceAll('\n', '\n  '));
  const summary = `${tally(report, groups)}, compared with ${printable(describeBase(report.base))}.`;
  const passed = isIncomplete(report) ? theme.warning(`? ${summary}`) : theme.success(`✓ ${summary}`);
  const verdict = hasErrors(report) ? theme.error(`✗ ${summary}`) : passed;
  const closing = [verdict, ...footnotes(report).map((note) => theme.faint(note))].join('\n');
  return [...blocks, closing].join('\n\n');
}

function environmentLines({ environments }: Report, theme: Theme): string[] {
  return environments.flatMap(({ name, status, baseProblems = [] }) => {
    const note = STATUS_NOTES[status];
    const reasons = baseProblems.map(({ message }) => theme.faint(`  ${printableLines(message, '  ')}`));
    return note ? [`${theme.name(printable(name))} ${note}`, ...reasons] : [];
  });
}

function describeRestart(group: Group<Restart>): string {
  const { reasons, downtime } = group.first;
  const dependents = dependentsOf(group);
  return [
    `${shortList(idsOf(group), 3)} restarts for a change of ${shortList(reasons, 4)}.`,
    downtime ? 'Its old Pods stop before the new ones start.' : '',
    dependents.length > 0 ? `It is needed by ${shortList(dependents, 4)}.` : '',
  ]
    .filter(Boolean)
    .join(' ');
}

function changeLines({ group, lines }: ShownChange, theme: Theme): string[] {
  const { action, at } = group.first;
  const isOneFile = group.all.every((change) => change.at.file === at.file);
  const place = [isOneFile && describeOrigin(at), inEnvironments(group)].filter(Boolean).join(' ');
  const headline = `${formatAction(action, theme)} ${printable(idsOf(group).join(', '))}  ${theme.faint(printable(place))}`;
  return [headline.trimEnd(), ...lines.map((line) => `    ${formatLine(line, theme)}`)];
}
