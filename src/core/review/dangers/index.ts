import { kindKey } from '../../graph/ids.js';
import { describePath } from '../../objects/origin.js';
import type { Comparison, Danger, Restart } from '../types.js';
import { DANGER_CODES, type DangerRule } from './danger.js';
import { deletedData } from './data.js';
import { newExposure } from './exposure.js';
import { newHostAccess } from './host-access.js';
import { immutableFields } from './immutable.js';
import { looserNetworkPolicy } from './network-policy.js';
import { widerRbac } from './rbac.js';
import { staleConfig } from './stale-config.js';

/** The changes that a reviewer must not miss, the worst first. */
export function findDangers(comparison: Comparison, restarts: readonly Restart[]): Danger[] {
  const rules: DangerRule[] = [
    deletedData,
    immutableFields,
    widerRbac(comparison),
    newExposure(comparison),
    looserNetworkPolicy(comparison),
    newHostAccess,
    staleConfig(restarts),
  ];
  const dangers = comparison.changes.flatMap((change) => {
    const before = comparison.before.node(change.formerId ?? change.id);
    const after = comparison.after.node(change.id);
    const node = after ?? before;
    if (!node) return [];
    const reports = rules.flatMap((rule) => rule({ change, kind: kindKey(node), before, after }, comparison));
    return reports.map(({ code, field = [], message, next }): Danger => {
      return { code, id: node.id, field: describePath(field), message, at: node.locate(field), next };
    });
  });
  return dangers.sort(worstFirst);
}

export function worstFirst(a: Danger, b: Danger): number {
  const codes = Object.keys(DANGER_CODES);
  return codes.indexOf(a.code) - codes.indexOf(b.code);
}
