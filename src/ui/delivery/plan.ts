import { type App, describeApp } from '../../core/ledger/app.js';
import { groupBy } from '../../core/objects/collections.js';
import { describeOrigin } from '../../core/objects/origin.js';
import { shortList } from '../../core/objects/wording.js';
import { writeYamlStream } from '../../core/objects/yaml/write.js';
import type { Change, Placed, PlanSummary } from '../../core/plan/summary.js';
import { ACTION_MARKS, formatAction, formatFields } from '../fields.js';
import { formatTable } from '../table.js';
import { printable } from '../text.js';
import type { Theme } from '../theme.js';
import { stepLines } from './steps.js';

/** A plan that is longer than a screen opens with a summary. */
const LARGE_PLAN_LINES = 40;

export function formatPlan(plan: PlanSummary, place: { app: App; context: string }, theme: Theme): string {
  const isPreview = plan.changes.some(({ owner }) => owner);
  const what = isPreview ? 'Preview' : `Plan for ${theme.strong(describeApp(place.app))}`;
  const title = `${what} on cluster "${printable(place.context)}":`;
  const kept = plan.kept.map((object) => theme.faint(`= keep    ${describePlaced(object)}${noteOf(object)}`));
  const changes = plan.changes.flatMap((change) => changeLines(change, theme));
  const skipped = (plan.skipped ?? []).map((hook) =>
    theme.faint(`= skip    ${describePlaced(hook)} (a test or skipped hook)`),
  );
  const lines = [...changes, ...kept, ...skipped].map((line) => `  ${line}`);
  const overview = lines.length > LARGE_PLAN_LINES ? [tally(plan), formatKinds(plan.changes, theme), ''] : [];
  return [
    title,
    ...overview,
    ...lines,
    ...stepLines(plan.steps, theme),
    tally(plan),
    ...previewLines(plan),
  ].join('\n');
}

function previewLines({ changes }: PlanSummary): string[] {
  const owners = [...new Set(changes.flatMap(({ owner }) => owner ?? []))];
  if (owners.length === 0) return [];
  return [
    `These objects belong to ${printable(shortList(owners, 3))}.`,
    'The preview does not show what their owner would prune, and `keelson up` refuses them without --adopt.',
  ];
}

/** A table of how many objects of each kind change in each way. */
function formatKinds(changes: readonly Change[], theme: Theme): string {
  const actions = Object.keys(ACTION_MARKS);
  const changing = changes.filter(({ action }) => action !== 'unchanged');
  const rows = Array.from(
    groupBy(changing, ({ id }) => id.split('/')[1] ?? ''),
    ([kind, ofKind]) => {
      const counts = actions.map((action) => ofKind.filter((change) => change.action === action).length);
      return [`  ${printable(kind)}`, ...counts.map((number) => String(number || ''))];
    },
  );
  const header = ['  kind', ...actions].map((title) => theme.faint(title.toUpperCase()));
  return formatTable([header, ...rows]);
}

export function describePlaced({ id, cluster }: Placed): string {
  return printable(cluster ? `${cluster}:${id}` : id);
}

function tally({ changes, partial }: PlanSummary): string {
  const byAction = groupBy(changes, ({ action }): string => action);
  const parts = Object.keys(ACTION_MARKS).flatMap((action) => {
    const ofAction = byAction.get(action);
    return ofAction ? [`${ofAction.length} to ${action}`] : [];
  });
  if (parts.length === 0) parts.push(partial ? 'No changes so far' : 'No changes');
  const unchanged = byAction.get('unchanged');
  if (unchanged) parts.push(`${unchanged.length} unchanged`);
  return `${parts.join(', ')}.${partial ? ' The rest is known only during the run.' : ''}`;
}

export function noteOf({ note }: { note?: string }): string {
  return note ? ` (${printable(note)})` : '';
}

function changeLines(change: Change, theme: Theme): string[] {
  if (change.action === 'unchanged') return [];
  const origin = theme.faint(printable(describeOrigin(change.at ?? {})));
  const headline = `${formatAction(change.action, theme)} ${describePlaced(change)}${noteOf(change)}`;
  const fields = formatFields(change.fields ?? [], theme);
  const content = change.object ? writeYamlStream([change.object]).trimEnd().split('\n').map(printable) : [];
  return [`${headline}  ${origin}`.trimEnd(), ...[...fields, ...content].map((line) => `    ${line}`)];
}
