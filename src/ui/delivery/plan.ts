import { diffLines } from 'diff';
import type { FieldChange } from '../../core/diff/fields.js';
import { type App, describeApp } from '../../core/ledger/app.js';
import { groupBy } from '../../core/objects/collections.js';
import { stringifyJson } from '../../core/objects/json.js';
import { describeOrigin } from '../../core/objects/origin.js';
import type { Change, Placed, PlanSummary } from '../../core/plan/summary.js';
import { printable } from '../text.js';
import type { Theme } from '../theme.js';

const MARKS = {
  create: { sign: '+', meaning: 'success' },
  update: { sign: '~', meaning: 'changed' },
  replace: { sign: '!', meaning: 'error' },
  delete: { sign: '-', meaning: 'error' },
} as const;

/** `--json` has values whole. */
const VALUE_LENGTH = 200;
/** A text diff takes time quadratic in the number of edits. Past this many lines, only their size is shown. */
const MAX_EDITED_LINES = 1000;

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
  const parts = Object.keys(MARKS).flatMap((action) => {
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
  const { sign, meaning } = MARKS[change.action];
  const origin = theme.faint(printable(describeOrigin(change.at ?? {})));
  const headline = `${theme[meaning](`${sign} ${change.action.padEnd(7)}`)} ${describePlaced(change)}${noteOf(change)}`;
  const fields = (change.fields ?? []).flatMap((field) => fieldLines(field, theme));
  return [`${headline}  ${origin}`.trimEnd(), ...fields.map((line) => `    ${line}`)];
}

function fieldLines({ path, before, after }: FieldChange, theme: Theme): string[] {
  const field = printable(path);
  if (before === undefined) return [theme.success(`+ ${field}: ${formatValue(after)}`)];
  if (after === undefined) return [theme.error(`- ${field}: ${formatValue(before)}`)];
  const isText =
    typeof before === 'string' && typeof after === 'string' && `${before}${after}`.includes('\n');
  if (isText) return [`~ ${field}:`, ...textLines(before, after, theme)];
  return [`~ ${field}: ${theme.error(formatValue(before))} -> ${theme.success(formatValue(after))}`];
}

function textLines(before: string, after: string, theme: Theme): string[] {
  const parts = diffLines(before, after, { maxEditLength: MAX_EDITED_LINES });
  if (!parts) return [theme.faint(`    more than ${MAX_EDITED_LINES} lines differ`)];
  return parts.flatMap(({ added, removed, value }) => {
    const lines = value.replace(/\n$/, '').replaceAll('\t', '  ').split('\n').map(printable);
    if (added) return lines.map((line) => theme.success(`    + ${line}`));
    return removed ? lines.map((line) => theme.error(`    - ${line}`)) : [];
  });
}

function formatValue(value: unknown): string {
  const text = printable(stringifyJson(value));
  return text.length > VALUE_LENGTH ? `${text.slice(0, VALUE_LENGTH)}…` : text;
}
