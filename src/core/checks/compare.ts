import { groupBy } from '../objects/collections.js';
import type { Finding } from './types.js';

export interface Comparison {
  /** The findings that only `after` has. */
  introduced: Finding[];
  /** The findings of `after` that `before` had too. */
  unchanged: Finding[];
  /** The findings that only `before` has. */
  fixed: Finding[];
}

/** Says which findings a change introduces and which it fixes. */
export function compareFindings(before: readonly Finding[], after: readonly Finding[]): Comparison {
  const earlier = groupBy(before, findingKey);
  const later = new Set(after.map(findingKey));
  return {
    introduced: after.filter((finding) => !earlier.has(findingKey(finding))),
    unchanged: after.filter((finding) => earlier.has(findingKey(finding))),
    fixed: before.filter((finding) => !later.has(findingKey(finding))),
  };
}

export type FindingIdentity = Pick<
  Finding,
  'environment' | 'severity' | 'code' | 'holder' | 'target' | 'part'
> &
  Partial<Pick<Finding, 'field'>>;

/** What makes two findings the same problem. One that only moves, in its file or in a list, is not new. */
export function identityOf(finding: FindingIdentity): FindingIdentity {
  const { environment, severity, code, holder, target, part } = finding;
  const field = target === holder ? finding.field?.replace(/\[\d+\]/g, '[]') : undefined;
  return { environment, severity, code, holder, target, part, field };
}

export function findingKey(finding: FindingIdentity): string {
  return JSON.stringify(Object.values(identityOf(finding)));
}
