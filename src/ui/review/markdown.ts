import type { Finding, NotChecked } from '../../core/checks/types.js';
import { toMermaid } from '../../core/graph/formats/mermaid.js';
import { groupBy } from '../../core/objects/collections.js';
import { describeOrigin, type Origin } from '../../core/objects/origin.js';
import { shortList } from '../../core/objects/wording.js';
import { impactPicture } from '../../core/review/picture.js';
import { type Report, reportOf } from '../../core/review/report.js';
import type {
  Change,
  Danger,
  EnvironmentReview,
  NewFinding,
  Restart,
  Review,
} from '../../core/review/types.js';
import { count } from '../text.js';
import { shownChanges } from './changes.js';
import { code, codeBlock, htmlCode, prose } from './escape.js';
import { type Block, fitSections, type Section } from './fit.js';
import { dependentsOf, type Group, type Groups, groupsOf, idsOf, withBraces } from './groups.js';
import {
  describeBase,
  describeCause,
  describeNotChecked,
  footnotes,
  hasErrors,
  isIncomplete,
  isNotCompared,
  STATUS_NOTES,
  tally,
} from './wording.js';

/** GitHub takes 65,536 characters in a comment. The rest is left for a marker or a line that CI adds. */
const MAX_LENGTH = 65_000;

/** Up to this many lines of changes in all, the reader need not unfold them. */
const UNFOLDED_LINES = 30;
const IDS_IN_HEADLINE = 3;
const MAX_NOT_CHECKED = 20;

const SUMMARY_TABLE = `| Environment | New findings | Dangers | Restarts | Created | Updated | Deleted |
|---|--:|--:|--:|--:|--:|--:|`;
const RESTART_TABLE = '| Workload | For a change of | Needed by |\n|---|---|---|';

/** The review as a comment for a pull request. */
export function toMarkdown(review: Review): string {
  const report = reportOf(review);
  const groups = groupsOf(report);
  const notes = [`Compared with ${describeBase(report.base)}.`, ...footnotes(report)];
  const opening = `## ${signOf(report)} Keelson: ${tally(report, groups)}\n\n${prose(notes.join(' '))}`;
  const sections: Section[] = [
    { rank: 3, noun: 'table row', table: SUMMARY_TABLE, blocks: summaryRows(review.environments) },
    { rank: 3, noun: 'note', blocks: baseFailures(report) },
    { rank: 1, noun: 'finding', title: 'What breaks', blocks: groups.findings.map(findingItem) },
    { rank: 5, noun: 'fixed finding', title: 'What is fixed', blocks: groups.fixed.map(fixedItem) },
    { rank: 2, noun: 'danger', title: 'What is dangerous', blocks: groups.dangers.map(dangerItem) },
    {
      rank: 4,
      noun: 'restart',
      title: 'What restarts',
      table: RESTART_TABLE,
      blocks: groups.restarts.map(restartRow),
    },
    { rank: 6, noun: 'change', title: 'What changes', blocks: changeBlocks(groups) },
    {
      rank: 3,
      noun: 'note',
      title: 'What was not rendered',
      blocks: groups.notChecked.filter(isNotCompared).map(notCheckedItem),
    },
    { rank: 7, noun: 'picture', blocks: pictureBlocks(review.environments) },
    { rank: 3, noun: 'note', blocks: notCheckedBlocks(groups) },
  ];
  return fitSections(opening, sections, MAX_LENGTH);
}

function signOf(report: Report): string {
  if (hasErrors(report)) return '❌';
  return isIncomplete(report) || report.findings.length + report.dangers.length > 0 ? '⚠️' : '✅';
}

/** Environments with the same figures share a row. */
function summaryRows(environments: readonly EnvironmentReview[]): Block[] {
  const shown = environments.filter(
    ({ status, changes, findings }) => STATUS_NOTES[status] || changes.length + findings.length > 0,
  );
  const rows = groupBy(
    shown,
    (each) => `${STATUS_NOTES[each.status] ?? ''} | ${figuresOf(each).join(' | ')}`,
  );
  return [...rows].map(([rest, alike]) => {
    const names = codeList(withBraces(alike.map(({ name }) => name)), 5);
    return { text: `| ${names} ${rest.trimStart()} |` };
  });
}

function figuresOf({ findings, dangers, restarts, changes }: EnvironmentReview): (number | string)[] {
  const byAction = ['create', 'update', 'delete'].map((action) =>
    changes.filter((change) => change.action === action),
  );
  return [findings, dangers, restarts, ...byAction].map(({ length }) => length || '–');
}

function baseFailures({ environments }: Report): Block[] {
  const failed = environments.filter(({ baseProblems }) => baseProblems);
  return [...groupBy(failed, ({ baseProblems }) => baseProblems?.[0]?.message)].map(([message, alike]) => {
    const names = shortList(withBraces(alike.map(({ name }) => name)).map(code), 3);
    return { text: `- At the base, ${names} failed: ${prose(message ?? '')}` };
  });
}

function findingItem(group: Group<NewFinding>): Block {
  const { first } = group;
  return item(
    first.severity === 'error' ? '❌' : '⚠️',
    `${first.message} ${describeCause(first)}`,
    group,
    first,
  );
}

function fixedItem(group: Group<Finding>): Block {
  return item('✅', group.first.message, group);
}

function dangerItem(group: Group<Danger>): Block {
  return item('⚠️', group.first.message, group, group.first);
}

function restartRow(group: Group<Restart>): Block {
  const { reasons, downtime } = group.first;
  const dependents = dependentsOf(group);
  const environments = environmentList(group);
  const workload = [
    codeList(idsOf(group), 3),
    downtime && '⚠️ Its old Pods stop before the new ones start.',
    environments && `<sub>in ${environments}</sub>`,
  ];
  const cells = [workload.filter(Boolean).join('<br>'), codeList(reasons, 4), codeList(dependents, 4) || '–'];
  return { text: `| ${cells.join(' | ')} |` };
}

function item(
  sign: string,
  message: string,
  group: Group<unknown>,
  details: { at?: Origin; next?: string } = {},
): Block {
  const origin = describeOrigin({ ...details.at, column: undefined });
  const environments = shortList(withBraces(group.environments).map(code), 3);
  const place = [origin && `at ${code(origin)}`, environments && `in ${environments}`]
    .filter(Boolean)
    .join(' ');
  const lines = [
    `- ${sign} ${prose(message)}`,
    place && `<sub>${place}</sub>`,
    details.next && `Next: ${prose(details.next)}`,
  ];
  return { text: lines.filter(Boolean).join('<br>') };
}

function changeBlocks({ changes }: Groups): Block[] {
  const shown = shownChanges(changes);
  const isShort = shown.reduce((sum, { lines }) => sum + lines.length, 0) <= UNFOLDED_LINES;
  return shown.map(({ group, lines }) => {
    const headline = headlineOf(group);
    const text = `<p>${headline}</p>\n`;
    if (lines.length === 0) return { text };
    // GitHub colours a line that starts with "!" as changed, and has no colour for "~".
    const diff = lines.map(({ sign, text }) => `${sign === '~' ? '!' : sign} ${text}`).join('\n');
    const others = idsOf(group).slice(IDS_IN_HEADLINE).map(code).join(', ');
    const body = [codeBlock('diff', diff), others && `The other objects are ${others}.`];
    return { text, detailed: details(headline, body.filter(Boolean).join('\n\n'), isShort) };
  });
}

function headlineOf(group: Group<Change>): string {
  const files = codeList([...new Set(group.all.flatMap(({ at }) => at.file ?? []))], 2);
  const environments = environmentList(group);
  const place = [files && `from ${files}`, environments && `in ${environments}`].filter(Boolean).join(' ');
  const headline = `<b>${group.first.action}</b> ${codeList(idsOf(group), IDS_IN_HEADLINE)}`;
  return place ? `${headline} <sub>${place}</sub>` : headline;
}

function environmentList({ environments }: Group<unknown>): string {
  return codeList(withBraces(environments), 3);
}

function codeList(texts: readonly string[], most: number): string {
  return shortList(texts.map(htmlCode), most);
}

/** Draws only the environment that fares worst, since the others mostly look the same. */
function pictureBlocks(environments: readonly EnvironmentReview[]): Block[] {
  const [worst] = environments.toSorted(
    (a, b) =>
      b.findings.length - a.findings.length ||
      b.dangers.length - a.dangers.length ||
      b.restarts.length - a.restarts.length,
  );
  const picture = worst && impactPicture(worst);
  if (!picture || picture.edges.length === 0) return [];
  const title = environments.length > 1 ? `The impact in ${htmlCode(worst.name)}` : 'The impact';
  return [{ text: details(title, codeBlock('mermaid', toMermaid(picture)), worst.findings.length > 0) }];
}

function notCheckedItem(group: Group<NotChecked>): Block {
  return item('❔', describeNotChecked(group), group);
}

function notCheckedBlocks(groups: Groups): Block[] {
  const notChecked = groups.notChecked.filter((group) => !isNotCompared(group));
  if (notChecked.length === 0) return [];
  const items = notChecked.slice(0, MAX_NOT_CHECKED).map((group) => notCheckedItem(group).text);
  if (notChecked.length > items.length) items.push(`- and ${notChecked.length - items.length} more`);
  const title = `${count(notChecked.length, 'thing was', 'things were')} not checked`;
  return [{ text: details(title, items.join('\n'), false) }];
}

function details(summary: string, body: string, isOpen: boolean): string {
  return `<details${isOpen ? ' open' : ''}><summary>${summary}</summary>\n\n${body}\n\n</details>\n`;
}
