import { listAt, stringAt } from '../../objects/data.js';
import type { NamedReference } from '../facts/types.js';
import { memoByRevision } from '../memo.js';
import { Multimap } from '../multimap.js';
import type { Graph } from '../store/graph.js';
import type { Address, GraphNode, GroupKind } from '../types.js';

export const REFERENCE_GRANT: GroupKind = { group: 'gateway.networking.k8s.io', kind: 'ReferenceGrant' };

/** Whether a ReferenceGrant beside the target lets the referrer reach into that namespace. */
export function isGranted(graph: Graph, { referrer, target }: NamedReference): boolean {
  return [...grantsIn(graph, target).get(referrer.namespace)].some(({ object }) => {
    const allowsReferrer = listAt(object, ['spec', 'from']).some((from) => {
      return namesKind(from, referrer) && stringAt(from, ['namespace']) === referrer.namespace;
    });
    const allowsTarget = listAt(object, ['spec', 'to']).some((to) => {
      return namesKind(to, target) && (stringAt(to, ['name']) || target.name) === target.name;
    });
    return allowsReferrer && allowsTarget;
  });
}

const grantsByPlace = memoByRevision<Multimap<GraphNode>>();

/** The grants beside a target, by the namespaces that they let in. */
function grantsIn(graph: Graph, { cluster, namespace }: Address): Multimap<GraphNode> {
  const key = `${cluster}:${namespace}`;
  const known = grantsByPlace(graph).get(key);
  if (known) return known;
  const grants = new Multimap<GraphNode>();
  const selection = { ...REFERENCE_GRANT, namespaces: [namespace], labels: [] };
  for (const grant of graph.index.matches(selection, cluster)) {
    for (const from of listAt(grant.object, ['spec', 'from'])) {
      grants.add(stringAt(from, ['namespace']) ?? '', grant);
    }
  }
  grantsByPlace(graph).set(key, grants);
  return grants;
}

function namesKind(entry: unknown, { group, kind }: Address): boolean {
  const written = stringAt(entry, ['group']) ?? '';
  return (
    stringAt(entry, ['kind']) === kind &&
    (group === undefined || group === (written === 'core' ? '' : written))
  );
}
