import { CONTAINS, impactOf } from '../../graph/analyses/impact.js';
import type { GraphNode } from '../../graph/types.js';
import { getOwn, listAt, stringAt, valueAt } from '../../objects/data.js';
import { withAnnotatedPolicy } from '../../objects/policy-annotations.js';
import { definedKind } from '../../objects/scope.js';
import { shortList } from '../../objects/wording.js';
import type { Comparison } from '../types.js';
import type { ChangedNode, DangerReport } from './danger.js';

/** Their operators delete the database's claims with the object. */
const DATABASE_KINDS = new Set([
  'Cluster.postgresql.cnpg.io',
  'postgresql.acid.zalan.do',
  'PostgresCluster.postgres-operator.crunchydata.com',
]);

const RETENTION = ['spec', 'persistentVolumeClaimRetentionPolicy'];

/** The annotation that keeps an object, by the kind that applies it. Each tool knows only its own. */
const KEEP_ANNOTATIONS: Readonly<Record<string, readonly [name: string, value: string]>> = {
  Kustomization: ['kustomize.toolkit.fluxcd.io/prune', 'disabled'],
  Application: ['argocd.argoproj.io/sync-options', 'Prune=false'],
  HelmRelease: ['helm.sh/resource-policy', 'keep'],
};

/** Finds the data that goes when the change is applied and what it removes is pruned. */
export function deletedData(
  { change, kind, before, after }: ChangedNode,
  comparison: Comparison,
): DangerReport[] {
  if (!before) return [];
  if (after) return kind === 'StatefulSet.apps' ? claimsOfRemovedReplicas(before, after) : [];
  const annotation = getOwn(KEEP_ANNOTATIONS, change.before?.appliedBy?.object.kind ?? '');
  if (isKept(before, annotation)) return [];
  const how = annotation ? `\`${annotation.join(': ')}\`` : "your tool's annotation against pruning";
  const next = `Back it up. To keep it instead, first ship it with ${how}.`;
  if (kind === 'Namespace' || kind === 'CustomResourceDefinition.apiextensions.k8s.io') {
    return [{ ...deletedContents(before, comparison), next }];
  }
  const loss = lossOf(kind, before, comparison);
  return loss ? [{ code: 'danger/deletes-data', message: `${before.id} is deleted, ${loss}.`, next }] : [];
}

/** Where it is not known which tool ships the object, any tool's annotation counts. */
function isKept({ object }: GraphNode, annotation?: readonly [name: string, value: string]): boolean {
  if (!annotation) return withAnnotatedPolicy({}, object).lifetime !== undefined;
  const [name, value] = annotation;
  const marks = { ...object.metadata.labels, ...object.metadata.annotations };
  return stringAt(marks, [name])?.includes(value) ?? false;
}

function lossOf(kind: string, { object }: GraphNode, { before }: Comparison): string | undefined {
  const reclaimPolicy = (volume: unknown): string | undefined =>
    stringAt(volume, ['spec', 'persistentVolumeReclaimPolicy']);
  if (kind === 'PersistentVolumeClaim') {
    const volume = before.node(`/PersistentVolume/${stringAt(object, ['spec', 'volumeName'])}`);
    const isRetained = volume && (reclaimPolicy(volume.object) ?? 'Retain') === 'Retain';
    return isRetained ? undefined : "and so is its data, unless its volume's reclaim policy is Retain";
  }
  if (kind === 'PersistentVolume' && reclaimPolicy(object) === 'Delete') return 'and so is its data';
  if (kind === 'StatefulSet.apps' && deletesClaims(object, 'whenDeleted'))
    return 'and so are the claims of its Pods';
  return DATABASE_KINDS.has(kind) ? "and so are its database's volumes" : undefined;
}

function deletesClaims(statefulSet: unknown, occasion: 'whenDeleted' | 'whenScaled'): boolean {
  const hasClaims = listAt(statefulSet, ['spec', 'volumeClaimTemplates']).length > 0;
  return hasClaims && stringAt(statefulSet, [...RETENTION, occasion]) === 'Delete';
}

function claimsOfRemovedReplicas(before: GraphNode, after: GraphNode): DangerReport[] {
  const field = ['spec', 'replicas'];
  const [from, to] = [Number(valueAt(before.object, field) ?? 1), Number(valueAt(after.object, field) ?? 1)];
  if (!(to < from) || !deletesClaims(after.object, 'whenScaled')) return [];
  const message = `${after.id} shrinks from ${from} to ${to} replicas, and the claims of the others are deleted.`;
  const next = 'To keep them, set `persistentVolumeClaimRetentionPolicy.whenScaled` to Retain.';
  return [{ code: 'danger/deletes-data', field, message, next }];
}

function deletedContents(container: GraphNode, { before, after }: Comparison): DangerReport {
  const contents =
    container.kind === 'Namespace'
      ? 'everything in it'
      : `every ${definedKind(container.object).kind} in the cluster`;
  const remaining = impactOf(before, container.id, { edgeTypes: [CONTAINS] })
    .map(({ id }) => id)
    .filter((id) => after.node(id));
  const aboutRemaining = remaining.length > 0 ? ` The sources still have ${shortList(remaining, 3)}.` : '';
  const message = `${container.id} is deleted, and takes ${contents} with it.${aboutRemaining}`;
  return { code: 'danger/deletes-contents', message };
}
