import { stringAt } from './data.js';
import { groupOf, type KubeObject } from './object.js';

export const DEFAULT_NAMESPACE = 'default';

/** Kinds with no namespace, by API group: those of Kubernetes, then those of widespread controllers. */
const CLUSTER_SCOPED_KINDS: Readonly<Record<string, readonly string[]>> = {
  '': ['ComponentStatus', 'Namespace', 'Node', 'PersistentVolume'],
  'admissionregistration.k8s.io': [
    'MutatingAdmissionPolicy',
    'MutatingAdmissionPolicyBinding',
    'MutatingWebhookConfiguration',
    'ValidatingAdmissionPolicy',
    'ValidatingAdmissionPolicyBinding',
    'ValidatingWebhookConfiguration',
  ],
  'apiextensions.k8s.io': ['CustomResourceDefinition'],
  'apiregistration.k8s.io': ['APIService'],
  'authentication.k8s.io': ['SelfSubjectReview', 'TokenReview'],
  'authorization.k8s.io': ['SelfSubjectAccessReview', 'SelfSubjectRulesReview', 'SubjectAccessReview'],
  'certificates.k8s.io': ['CertificateSigningRequest', 'ClusterTrustBundle'],
  'flowcontrol.apiserver.k8s.io': ['FlowSchema', 'PriorityLevelConfiguration'],
  'networking.k8s.io': ['IPAddress', 'IngressClass', 'ServiceCIDR'],
  'node.k8s.io': ['RuntimeClass'],
  policy: ['PodSecurityPolicy'],
  'rbac.authorization.k8s.io': ['ClusterRole', 'ClusterRoleBinding'],
  'resource.k8s.io': ['DeviceClass', 'ResourceSlice'],
  'scheduling.k8s.io': ['PriorityClass'],
  'storage.k8s.io': ['CSIDriver', 'CSINode', 'StorageClass', 'VolumeAttachment', 'VolumeAttributesClass'],

  'argoproj.io': ['ClusterAnalysisTemplate', 'ClusterWorkflowTemplate'],
  'cert-manager.io': ['ClusterIssuer'],
  'external-secrets.io': ['ClusterExternalSecret', 'ClusterSecretStore'],
  'gateway.networking.k8s.io': ['GatewayClass'],
  'keda.sh': ['ClusterTriggerAuthentication'],
  'kyverno.io': ['ClusterPolicy'],
  'project.openshift.io': ['Project'],
  'quota.openshift.io': ['ClusterResourceQuota'],
  'security.openshift.io': ['SecurityContextConstraints'],
  'snapshot.storage.k8s.io': ['VolumeSnapshotClass', 'VolumeSnapshotContent'],
  'templates.gatekeeper.sh': ['ConstraintTemplate'],
  'trust.cert-manager.io': ['Bundle'],
  'wgpolicyk8s.io': ['ClusterPolicyReport'],
};

/** Gatekeeper makes a cluster-scoped kind in this group for each constraint template. */
const CONSTRAINTS_GROUP = 'constraints.gatekeeper.sh';

const BUILT_IN = new Set(
  Object.entries(CLUSTER_SCOPED_KINDS).flatMap(([group, kinds]) => kinds.map((kind) => `${group}/${kind}`)),
);

/** The kind that a CustomResourceDefinition defines. A missing part is the empty string. */
export function definedKind(definition: unknown): { group: string; kind: string } {
  return {
    group: stringAt(definition, ['spec', 'group']) ?? '',
    kind: stringAt(definition, ['spec', 'names', 'kind']) ?? '',
  };
}

/** Tells which kinds are cluster-scoped. An unknown kind is assumed to be namespaced. */
export class Scopes {
  readonly #declared = new Map<string, boolean>();

  /** Knows the built-in kinds, and those of the CustomResourceDefinitions among `objects`. */
  constructor(objects: Iterable<KubeObject> = []) {
    for (const object of objects) this.learnFrom(object);
  }

  /** Takes a kind's scope from an authority, such as a cluster's discovery. */
  declare(group: string, kind: string, clusterScoped: boolean): void {
    this.#declared.set(`${group}/${kind}`, clusterScoped);
  }

  learnFrom(object: KubeObject): void {
    if (object.kind !== 'CustomResourceDefinition') return;
    const { group, kind } = definedKind(object);
    if (group && kind) this.declare(group, kind, stringAt(object, ['spec', 'scope']) === 'Cluster');
  }

  isClusterScoped(group: string, kind: string): boolean {
    const key = `${group}/${kind}`;
    return this.#declared.get(key) ?? (BUILT_IN.has(key) || group === CONSTRAINTS_GROUP);
  }

  /** The namespace that an object lands in: empty for a cluster-scoped kind, whatever its file says. */
  namespaceOf(object: KubeObject, fallback: string = DEFAULT_NAMESPACE): string {
    if (this.isClusterScoped(groupOf(object.apiVersion), object.kind)) return '';
    return object.metadata.namespace || fallback;
  }
}
