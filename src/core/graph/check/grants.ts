import { listAt, stringAt } from '../../objects/data.js';
import type { NamedReference } from '../facts/types.js';
import type { Graph } from '../store/graph.js';
import type { Address, GroupKind } from '../types.js';

export const REFERENCE_GRANT: GroupKind = { group: 'gateway.networking.k8s.io', kind: 'ReferenceGrant' };

/** Whether a ReferenceGrant beside the target lets the holder reach into that namespace. */
export function isGranted(graph: Graph, { holder, target }: NamedReference): boolean {
  const grants = graph.index.matches(
    { ...REFERENCE_GRANT, namespaces: [target.namespace], labels: [] },
    holder.cluster,
  );
  return [...grants].some(({ object }) => {
    const allowsHolder = listAt(object, ['spec', 'from']).some((from) => {
      return namesKind(from, holder) && stringAt(from, ['namespace']) === holder.namespace;
    });
    const offersTarget = listAt(object, ['spec', 'to']).some((to) => {
      return namesKind(to, target) && (stringAt(to, ['name']) || target.name) === target.name;
    });
    return allowsHolder && offersTarget;
  });
}

function namesKind(entry: unknown, { group, kind }: Address): boolean {
  const written = stringAt(entry, ['group']) ?? '';
  return (
    stringAt(entry, ['kind']) === kind &&
    (group === undefined || group === (written === 'core' ? '' : written))
  );
}
