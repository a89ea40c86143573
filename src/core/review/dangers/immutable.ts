import { isDeepStrictEqual } from 'node:util';
import type { FieldChange } from '../../diff/fields.js';
import type { GraphNode } from '../../graph/types.js';
import { uniqueBy } from '../../objects/collections.js';
import { getOwn, stringAt, textOf, valueAt } from '../../objects/data.js';
import { isWithin, parseKubePath } from '../../objects/field-path.js';
import { hookOf } from '../../objects/hooks.js';
import type { KubeObject } from '../../objects/object.js';
import { withAnnotatedPolicy } from '../../objects/policy-annotations.js';
import { parseQuantity } from '../../objects/quantity.js';
import type { ChangedNode, DangerReport } from './danger.js';

/** The fields that the API server does not let change, by kind. */
const IMMUTABLE: Readonly<Record<string, readonly string[]>> = {
  'Deployment.apps': ['spec.selector'],
  'ReplicaSet.apps': ['spec.selector'],
  'DaemonSet.apps': ['spec.selector'],
  'StatefulSet.apps': [
    'spec.selector',
    'spec.serviceName',
    'spec.volumeClaimTemplates',
    'spec.podManagementPolicy',
  ],
  'Job.batch': [
    'spec.selector',
    'spec.template',
    'spec.completions',
    'spec.completionMode',
    'spec.podFailurePolicy',
  ],
  Service: ['spec.clusterIP'],
  Secret: ['type'],
  PersistentVolumeClaim: [
    'spec.accessModes',
    'spec.storageClassName',
    'spec.volumeMode',
    'spec.volumeName',
    'spec.selector',
    'spec.dataSource',
    'spec.dataSourceRef',
    'spec.resources.requests.storage',
  ],
  PersistentVolume: ['spec.csi', 'spec.nfs', 'spec.hostPath', 'spec.local', 'spec.iscsi', 'spec.volumeMode'],
  'RoleBinding.rbac.authorization.k8s.io': ['roleRef'],
  'ClusterRoleBinding.rbac.authorization.k8s.io': ['roleRef'],
  'StorageClass.storage.k8s.io': ['provisioner', 'parameters', 'reclaimPolicy', 'volumeBindingMode'],
  'PriorityClass.scheduling.k8s.io': ['value', 'preemptionPolicy'],
  'IngressClass.networking.k8s.io': ['spec.controller'],
  'RuntimeClass.node.k8s.io': ['handler'],
  'CustomResourceDefinition.apiextensions.k8s.io': ['spec.scope', 'spec.names.kind'],
};

/** What `immutable: true` freezes in a ConfigMap or Secret. */
const FROZEN = ['data', 'binaryData', 'immutable'];

/** Spelling out one of these defaults, or leaving it out, changes nothing. */
const DEFAULTS: Readonly<Record<string, unknown>> = {
  podManagementPolicy: 'OrderedReady',
  completions: 1,
  completionMode: 'NonIndexed',
  type: 'Opaque',
  volumeMode: 'Filesystem',
  reclaimPolicy: 'Delete',
  volumeBindingMode: 'Immediate',
  preemptionPolicy: 'PreemptLowerPriority',
  apiGroup: 'rbac.authorization.k8s.io',
  apiVersion: 'v1',
  kind: 'PersistentVolumeClaim',
};

/** The cluster fills these in, so a value that only one side spells out may be the live one. */
const ASSIGNED = new Set(['spec.clusterIP', 'spec.volumeName', 'spec.storageClassName']);

export function immutableFields({ change, kind, before, after }: ChangedNode): DangerReport[] {
  if (!before || !after || change.formerId || isRecreated(after.object)) return [];
  const isFrozen = (kind === 'ConfigMap' || kind === 'Secret') && before.object.immutable === true;
  const fixed = [...(getOwn(IMMUTABLE, kind) ?? []), ...(isFrozen ? FROZEN : [])];
  const refused = change.fields.flatMap((field) => {
    const path = parseKubePath(field.path);
    const name = fixed.find((each) => isWithin(path, parseKubePath(each)));
    return name && !isAllowed(field) ? [{ name, path }] : [];
  });
  return uniqueBy(refused, ({ name }) => name).map(({ name, path }) => ({
    code: 'danger/immutable',
    field: path,
    message: `The API server will refuse to ${name.endsWith('.storage') ? 'lower' : 'change'} ${name} of ${after.id}.`,
    next: adviceFor(after),
  }));
}

function isAllowed({ path, before, after }: FieldChange): boolean {
  if (path.endsWith('.requests.storage')) {
    const [from = 0n, to = 0n] = [before, after].map((size) => parseQuantity(textOf(size)));
    return path.startsWith('spec.resources.') ? to >= from : to === from;
  }
  if (before !== undefined && after !== undefined) return false;
  if (ASSIGNED.has(path)) return after !== 'None';
  return isDeepStrictEqual(before ?? after, getOwn(DEFAULTS, String(parseKubePath(path).at(-1))));
}

/** Whether the tool that ships the object deletes it first, or it has deleted itself by then. */
function isRecreated(object: KubeObject): boolean {
  const annotation = (name: string): string => stringAt(object, ['metadata', 'annotations', name]) ?? '';
  return (
    hookOf(object) !== undefined ||
    withAnnotatedPolicy({}, object).recreate === true ||
    annotation('kustomize.toolkit.fluxcd.io/force').toLowerCase() === 'enabled' ||
    annotation('argocd.argoproj.io/sync-options').includes('Force=true') ||
    valueAt(object, ['spec', 'ttlSecondsAfterFinished']) !== undefined
  );
}

function adviceFor({ kind }: GraphNode): string {
  if (kind.startsWith('PersistentVolume'))
    return 'Undo the change, or copy the data to a volume with a new name.';
  if (kind === 'StatefulSet') {
    return 'Undo the change, or first delete it with `kubectl delete --cascade=orphan`, which keeps its Pods.';
  }
  return 'Undo the change, give the object a new name, or delete it before this ships.';
}
