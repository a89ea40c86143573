import { uniqueBy } from '../../objects/collections.js';
import { parseKubePath } from '../../objects/field-path.js';
import { shortList } from '../../objects/wording.js';
import { readersOf } from '../restarts.js';
import type { Restart } from '../types.js';
import type { DangerRule } from './danger.js';

/** Each of their runs starts new Pods, which read the new values. */
const SHORT_LIVED = new Set(['CronJob', 'Job']);

/** Finds the workloads that read a changed ConfigMap or Secret only when they start, and will not start again. */
export function staleConfig(restarts: readonly Restart[]): DangerRule {
  const restarting = new Set(restarts.map(({ id }) => id));
  return ({ change }, { before, after }) => {
    const stale = readersOf(after, change)
      .filter(({ use }) => use === 'env' || use === 'subPath')
      .map(({ referrer }) => referrer)
      .filter(({ id, kind }) => before.node(id) && !restarting.has(id) && !SHORT_LIVED.has(kind));
    if (stale.length === 0) return [];
    const readers = shortList(
      uniqueBy(stale, ({ id }) => id).map(({ id }) => id),
      3,
    );
    const field = change.fields.find(({ path }) => !path.startsWith('metadata'));
    return [
      {
        code: 'danger/stale-config',
        field: parseKubePath(field?.path ?? ''),
        message: `${change.id} changes, but nothing restarts ${readers}, whose Pods read it only when they start.`,
        next: 'Run `kubectl rollout restart` afterwards, or put a checksum of it in the Pod template.',
      },
    ];
  };
}
