import { isNamed } from '../../graph/facts/types.js';
import { presenceOf } from '../../graph/resolve/presence.js';
import { groupBy } from '../../objects/collections.js';
import type { Check } from '../types.js';
import { describeObject } from '../wording.js';

/**
 * Bindings that name an account in a namespace which was not read, while the sources have an account of that
 * name in another. Where the namespace was read, the check of references reports the missing account.
 */
export const misplacedSubjects: Check = {
  name: 'runtime',
  codes: { 'runtime/subject-namespace': 'warning' },
  prepare({ graph }) {
    const accounts = graph.nodes().filter(({ kind, live }) => kind === 'ServiceAccount' && !live);
    const byName = groupBy(accounts, ({ name }) => name);
    return (binding) => {
      if (!binding.kind.endsWith('RoleBinding')) return [];
      const subjects = binding.facts.references
        .filter(isNamed)
        .filter(({ target }) => target.kind === 'ServiceAccount');
      return subjects.flatMap(({ target, field }) => {
        const namesakes = byName.get(target.name)?.filter(({ cluster }) => cluster === binding.cluster) ?? [];
        const [account] = namesakes;
        const isBoundToo = subjects.some(
          (each) => each.target.name === target.name && graph.index.find(each.target),
        );
        if (!account || isBoundToo || presenceOf(graph, target) !== 'unknown') return [];
        return {
          code: 'runtime/subject-namespace',
          target: graph.index.idOf(target),
          field: [...field.slice(0, -1), 'namespace'],
          message: `${describeObject(binding)} names ServiceAccount "${target.name}" in ${target.namespace}, but the sources put it in ${account.namespace}.`,
          next: `Change the subject's namespace to ${account.namespace}, or deploy with -n ${target.namespace}.`,
        };
      });
    };
  },
};
