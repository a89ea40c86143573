import type { ListedApp } from '../../core/release/list.js';
import { formatTable } from '../table.js';
import { printable } from '../text.js';
import { theme } from '../theme.js';

/** `namespace` is undefined when all were searched. */
export function formatApps(apps: readonly ListedApp[], namespace: string | undefined): string {
  if (apps.length === 0 && !namespace) return 'The cluster has no apps.';
  if (apps.length === 0)
    return `There are no apps in "${printable(namespace ?? '')}". Add -A to look in every namespace.`;
  const header = ['NAMESPACE', 'NAME', 'REVISION', 'STATUS', 'OBJECTS', 'TIME'];
  const rows = apps.map(({ namespace, name, revision = '', status = 'unknown', objects = '', time = '' }) => {
    const cells = [namespace, name, revision, status, objects, time.replace(/\.\d+Z$/, 'Z')];
    return cells.map((cell) => printable(String(cell)));
  });
  return formatTable([header.map((title) => theme.faint(title)), ...rows]);
}
