import { propertiesField } from '../../oam/application/field.js';
import type { Policy } from '../../oam/application/model.js';
import { groupBy } from '../../objects/collections.js';
import type { Problem } from '../../objects/errors.js';
import type { KubeObject } from '../../objects/object.js';
import type { Handling } from '../handling.js';
import { POLICY_TYPES, type Ruling } from './rules.js';

/** What the policies of one Application say about its delivery. */
export interface Policies extends Pick<Ruling, 'pruneOnFailure' | 'revisionsKept'> {
  handlingOf(object: KubeObject): Handling;
}

export function readPolicies(policies: readonly Policy[], problems: Problem[]): Policies {
  const rulings = policies.flatMap((policy) => {
    const read = POLICY_TYPES.get(policy.type);
    return read ? [{ type: policy.type, ...read(propertiesField(policy, problems)) }] : [];
  });
  // Several policies of one type act as one, with their rules in the order they were written.
  const ruleLists = Array.from(groupBy(rulings, ({ type }) => type).values(), (ofType) => {
    return ofType.flatMap(({ rules }) => rules);
  });
  return {
    handlingOf(object) {
      const ruled = ruleLists.map((rules) => rules.find(({ selects }) => selects(object))?.handling);
      return Object.assign({}, ...rulings.map(({ defaults }) => defaults), ...ruled);
    },
    pruneOnFailure: rulings.some(({ pruneOnFailure }) => pruneOnFailure),
    revisionsKept: rulings.findLast(({ revisionsKept }) => revisionsKept)?.revisionsKept,
  };
}
