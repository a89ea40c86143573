import { UserError } from '../../../objects/errors.js';
import { describePath } from '../../../objects/origin.js';
import { originOf } from '../../syntax/source.js';
import type { Vertex } from '../vertex.js';

/**
 * A comprehension has changed a value from which something was already computed. This ends the evaluation, because an
 * ordinary fault could be swallowed by a disjunction or by `!= _|_`, and the stale result would stay.
 */
export function lateChangeError(vertex: Vertex, what: string): UserError {
  const path = describePath(vertex.path);
  return new UserError(
    `In ${path || 'the file'}, ${what} is changed by a comprehension that depends on it.`,
    {
      code: 'cue/cycle',
      at: originOf(vertex.conjuncts.findLast(({ term }) => term.at)?.term.at),
      next: 'Let the condition read a separate field, such as a hidden one.',
    },
  );
}
