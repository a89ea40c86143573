import { listAt, stringAt, valueAt } from '../../objects/data.js';
import { idOf } from '../../objects/identity.js';
import { matchesPattern } from '../patterns.js';
import type { Place } from '../table/value.js';
import type { GraphNode } from '../types.js';
import { allows, labelsAllow, namespaceOf, perKind, textsAt } from './policy-match.js';
import { ANY_KIND, type Selection } from './types.js';

/** The objects that a Gatekeeper constraint's `spec.match` covers, with the violations of its last audit. */
export function gatekeeperSelections({ root: constraint }: Place): Selection[] {
  const match = valueAt(constraint, ['spec', 'match']);
  const entries = listAt(match, ['kinds']);
  const name = stringAt(match, ['name']) ?? '*';
  const scope = stringAt(match, ['scope']);
  const violations = violationsById(constraint);

  function isOfKind({ group, kind }: GraphNode): boolean {
    if (entries.length === 0) return true;
    return entries.some(
      (each) => allows(textsAt(each, 'apiGroups'), group) && allows(textsAt(each, 'kinds'), kind),
    );
  }
  function isInNamespace(node: GraphNode): boolean {
    const otherScope = node.namespace === '' ? 'Namespaced' : 'Cluster';
    if (scope === otherScope) return false;
    const namespace = namespaceOf(node);
    if (namespace === '') return true;
    const isExcluded = textsAt(match, 'excludedNamespaces').some((each) => matchesPattern(each, namespace));
    return !isExcluded && allows(textsAt(match, 'namespaces'), namespace);
  }

  const kinds = entries.flatMap((each) =>
    textsAt(each, 'kinds').length > 0 ? textsAt(each, 'kinds') : ANY_KIND,
  );
  return perKind(kinds, {
    labels: [],
    accepts: (node, graph) =>
      isOfKind(node) &&
      isInNamespace(node) &&
      matchesPattern(name, node.name) &&
      labelsAllow(match, 'labelSelector', node, graph),
    attributes(node) {
      const violation = violations.get(idOf(node));
      if (!violation) return undefined;
      return { violated: 'true', violation_message: stringAt(violation, ['message']) ?? '' };
    },
  });
}

/** Each object's first violation. */
function violationsById(constraint: unknown): Map<string, unknown> {
  const entries = listAt(constraint, ['status', 'violations']).map((violation) => {
    const part = (field: string): string => stringAt(violation, [field]) ?? '';
    return [
      idOf({ namespace: part('namespace'), kind: part('kind'), name: part('name') }),
      violation,
    ] as const;
  });
  return new Map(entries.reverse());
}
