import { propertiesField } from '../../oam/application/field.js';
import type { Policy } from '../../oam/application/model.js';
import { groupBy } from '../../objects/collections.js';
import type { Problem } from '../../objects/errors.js';
import type { KubeObject } from '../../objects/object.js';
import type { ResourcePolicy } from '../../objects/resource-policy.js';
import { POLICY_TYPES, type PolicySettings } from './rules.js';

/** What the policies of one Application say about its delivery. */
export interface Policies extends Pick<PolicySettings, 'pruneOnFailure' | 'revisionsKept'> {
  policyOf(object: KubeObject): ResourcePolicy;
}

export function readPolicies(policies: readonly Policy[], problems: Problem[]): Policies {
  const settings = policies.flatMap((policy) => {
    const read = POLICY_TYPES.get(policy.type);
    return read ? [{ type: policy.type, ...read(propertiesField(policy, problems)) }] : [];
  });
  // Several policies of one type act as one, with their rules in the order they were written.
  const byType = groupBy(settings, ({ type }) => type);
  const ruleLists = Array.from(byType.values(), (ofType) => ofType.flatMap(({ rules }) => rules));
  return {
    policyOf(object) {
      const ruled = ruleLists.map((rules) => rules.find(({ selects }) => selects(object))?.policy);
      return Object.assign({}, ...settings.map(({ defaults }) => defaults), ...ruled);
    },
    pruneOnFailure: settings.some(({ pruneOnFailure }) => pruneOnFailure),
    revisionsKept: settings.findLast(({ revisionsKept }) => revisionsKept)?.revisionsKept,
  };
}
