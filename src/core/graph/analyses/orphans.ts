import { byId } from '../ids.js';
import { ownerReferenceOf } from '../owners.js';
import type { Graph } from '../store/graph.js';
import type { GraphNode } from '../types.js';

/** KubeAtlas's list of the kinds that may stand alone. */
const TOP_LEVEL_KINDS = new Set([
  'ClusterRole',
  'ClusterRoleBinding',
  'ConfigMap',
  'CronJob',
  'CustomResourceDefinition',
  'DaemonSet',
  'Deployment',
  'Gateway',
  'HTTPRoute',
  'Ingress',
  'Job',
  'Namespace',
  'NetworkPolicy',
  'Node',
  'PersistentVolume',
  'PersistentVolumeClaim',
  'Role',
  'RoleBinding',
  'Secret',
  'Service',
  'ServiceAccount',
  'StatefulSet',
  'StorageClass',
]);

export interface Orphan {
  id: string;
  reason: 'standalone_pod' | 'orphan';
}

/** Pods with no owner, and objects of other than top-level kinds that no edge leads to. */
export function findOrphans(graph: Graph, nodes: readonly GraphNode[] = graph.nodes()): Orphan[] {
  const orphans = nodes.flatMap((node): Orphan[] => {
    if (node.kind === 'Pod') return ownerReferenceOf(node) ? [] : [{ id: node.id, reason: 'standalone_pod' }];
    if (TOP_LEVEL_KINDS.has(node.kind) || graph.incoming(node.id).length > 0) return [];
    return [{ id: node.id, reason: 'orphan' }];
  });
  return orphans.sort(byId);
}
