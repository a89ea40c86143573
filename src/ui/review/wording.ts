import type { NotChecked } from '../../core/checks/types.js';
import { describeOrigin } from '../../core/objects/origin.js';
import { shortList } from '../../core/objects/wording.js';
import type { Report } from '../../core/review/report.js';
import type { BaseName, EnvironmentStatus, NewFinding } from '../../core/review/types.js';
import { NOT_COMPARED } from '../../core/review/unseen.js';
import { count } from '../text.js';
import { type Group, type Groups, withBraces } from './groups.js';

// The sentences that the terminal and Markdown share. They hold users' text, which the caller must escape.

export const STATUS_NOTES: Readonly<Record<EnvironmentStatus, string | undefined>> = {
  compared: undefined,
  skipped: undefined,
  new: '(new)',
  removed: '(removed)',
  broken: '(does not render)',
  'broken-at-base': '(did not render at the base, so the changes are not known)',
};

export function describeBase({ name, commit }: BaseName): string {
  return commit && !commit.startsWith(name) ? `${name} (${commit.slice(0, 7)})` : name;
}

export function hasErrors({ findings }: Report): boolean {
  return findings.some(({ severity }) => severity === 'error');
}

/** `1 new error, 2 dangerous changes, 5 changed objects`. What several environments share counts once. */
export function tally(report: Report, { findings, dangers, notChecked }: Groups): string {
  const errors = findings.filter(({ first }) => first.severity === 'error').length;
  const amounts: [number, string][] = [
    [errors, 'new error'],
    [findings.length - errors, 'new warning'],
    [dangers.length, 'dangerous change'],
    [new Set(report.restarts.map(({ id }) => id)).size, 'restart'],
    [new Set(report.changes.map(({ id }) => id)).size, 'changed object'],
  ];
  const parts = amounts.filter(([amount]) => amount > 0).map(([amount, noun]) => count(amount, noun));
  const notCompared = notChecked.filter(isNotCompared).length;
  if (notCompared > 0) parts.push(`${count(notCompared, 'part')} not rendered`);
  return parts.join(', ') || (isIncomplete(report) ? 'No changes in what could be compared' : 'No changes');
}

export function isNotCompared({ first }: Group<NotChecked>): boolean {
  return first.code === NOT_COMPARED;
}

/** Whether the change may do more than the review shows. */
export function isIncomplete({ environments, notChecked }: Report): boolean {
  return (
    environments.some(({ baseProblems }) => baseProblems) ||
    notChecked.some(({ code }) => code === NOT_COMPARED)
  );
}

export function inEnvironments({ environments }: Group<unknown>): string {
  return environments.length > 0 ? `in ${shortList(withBraces(environments), 3)}` : '';
}

export function describeCause({ cause, referrerAt }: NewFinding): string {
  if (!cause) return '';
  if (cause.action === 'delete') return `This change deletes ${cause.id}.`;
  return `The change to ${cause.id} breaks the reference at ${describeOrigin(referrerAt ?? {})}.`;
}

export function describeNotChecked(group: Group<NotChecked>): string {
  const objects = [...new Set(group.all.flatMap((each) => each.objects))];
  return `${group.first.message}${objects.length > 0 ? ` This concerns ${shortList(objects, 3)}.` : ''}`;
}

/** What is counted rather than shown. */
export function footnotes({ changes, oldFindings, environments }: Report): string[] {
  const updates = changes.filter(({ action }) => action === 'update');
  const folded = updates.reduce((sum, change) => sum + change.folded, 0);
  const onlyFolded = new Set(updates.filter(({ fields }) => fields.length === 0).map(({ id }) => id)).size;
  const skipped = environments.filter(({ status }) => status === 'skipped').length;
  const note = (amount: number, singular: string, plural: string, rest: string): string[] =>
    amount > 0 ? [`${count(amount, singular, plural)} ${rest}`] : [];
  return [
    ...note(
      folded,
      'changed field is',
      'changed fields are',
      'folded, such as version labels and checksums.',
    ),
    ...note(onlyFolded, 'object has', 'objects have', 'no other change.'),
    ...note(oldFindings, 'finding was', 'findings were', 'there before; see `keelson check`.'),
    ...note(skipped, 'environment is', 'environments are', 'untouched.'),
  ];
}
