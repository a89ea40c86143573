import { type App, describeApp } from '../../core/ledger/app.js';
import { groupBy } from '../../core/objects/collections.js';
import { describeOrigin } from '../../core/objects/origin.js';
import type { Change, Placed, PlanSummary } from '../../core/plan/summary.js';
import { ACTION_MARKS, formatAction, formatFields } from '../fields.js';
import { printable } from '../text.js';
import type { Theme } from '../theme.js';

export function formatPlan(plan: PlanSummary, place: { app: App; context: string }, theme: Theme): string {
  const title = `Plan for ${theme.strong(describeApp(place.app))} on cluster "${printable(place.context)}":`;
  const kept = plan.kept.map((object) => theme.faint(`= keep    ${describePlaced(object)}${noteOf(object)}`));
  const changes = plan.changes.flatMap((change) => changeLines(change, theme));
  return [title, ...[...changes, ...kept].map((line) => `  ${line}`), tally(plan)].join('\n');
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
  return [`${headline}  ${origin}`.trimEnd(), ...fields.map((line) => `    ${line}`)];
}
