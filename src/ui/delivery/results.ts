import { describeApp } from '../../core/ledger/app.js';
import type { DownResult } from '../../core/release/down.js';
import type { ShipResult } from '../../core/release/ship.js';
import type { AppStatus, ObjectStatus, RevisionSummary } from '../../core/release/status.js';
import { formatTable } from '../table.js';
import { count, printable } from '../text.js';
import { theme } from '../theme.js';
import { describePlaced, noteOf } from './plan.js';

const MEANINGS = {
  healthy: 'success',
  progressing: 'warning',
  terminating: 'warning',
  missing: 'error',
  unknown: 'error',
  succeeded: 'success',
  applied: 'warning',
  running: 'warning',
  suspended: 'warning',
  interrupted: 'error',
  failed: 'error',
  removed: 'faint',
} as const;

function coloured(state: keyof typeof MEANINGS): string {
  return theme[MEANINGS[state]](state);
}

export function formatUp({ app, revision, outcome, note }: ShipResult): string {
  const name = theme.strong(describeApp(app));
  const remark = noteOf({ note });
  if (outcome === 'succeeded') return `${name} is at revision ${revision}${remark}.`;
  if (outcome === 'applied')
    return `${name} is at revision ${revision}${remark}. Its health was not checked.`;
  return `${name} is suspended in revision ${revision}${remark}. Go on with \`keelson up --resume\`.`;
}

export function formatDown({ app, kept }: DownResult): string {
  const left = kept.length > 0 ? `, except for the ${count(kept.length, 'object')} that the plan keeps` : '';
  return `${theme.strong(describeApp(app))} is removed${left}.`;
}

export function formatStatus({ app, latest, objects }: AppStatus): string {
  const revision = latest
    ? `revision ${latest.revision}, ${coloured(latest.status)}${noteOf(latest)}`
    : 'no revision';
  const header = ['OBJECT', 'HEALTH', 'MESSAGE'].map((title) => theme.faint(title));
  const rows = objects.map((object) => [
    describePlaced(object),
    coloured(object.state),
    printable(remarksOn(object)),
  ]);
  return `${theme.strong(describeApp(app))}: ${revision}\n\n${formatTable([header, ...rows])}`;
}

function remarksOn({ message, details = {}, retired }: ObjectStatus): string {
  const facts = Object.entries(details).map(([name, value]) => `${name}: ${value}`);
  return [retired ? 'no longer in the sources' : '', message, ...facts].filter(Boolean).join('; ');
}

export function formatHistory(revisions: readonly RevisionSummary[]): string {
  const header = ['REVISION', 'TIME', 'STATUS', 'OBJECTS', 'COMMIT', 'NOTE'].map((title) =>
    theme.faint(title),
  );
  const rows = revisions.map(
    ({ revision, time, status, objects, note, message, commit = '', images = {} }) => {
      const overrides = Object.entries(images).map(([name, image]) => `${name}=${image}`);
      return [
        String(revision),
        printable(time.replace(/\.\d+Z$/, 'Z')),
        coloured(status),
        String(objects),
        printable(commit.replace(/^(\w{7})\w+/, '$1')),
        printable([message, ...overrides, note].filter(Boolean).join('; ')),
      ];
    },
  );
  return formatTable([header, ...rows]);
}
