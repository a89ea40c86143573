/** When built-in APIs came and went, in minor versions of Kubernetes 1. The schemas do not reach back so far. */

export interface RetiredApi {
  readonly deprecated: number;
  readonly removed?: number;
  /** An `apiVersion` that has the same kind, or else a sentence that says what to use. */
  readonly replacement: { apiVersion: string } | { advice: string };
}

type Row = [apiVersion: string, kinds: string, deprecated: number, removed: number, replacement: string];

const WEBHOOKS = 'MutatingWebhookConfiguration ValidatingWebhookConfiguration';
const POLICIES = 'ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding';
const FLOW_CONTROL = 'FlowSchema PriorityLevelConfiguration';
const REVIEWS = 'LocalSubjectAccessReview SelfSubjectAccessReview SelfSubjectRulesReview SubjectAccessReview';

/** Versions that gave way to another version of the same kind. */
const REPLACED: readonly Row[] = [
  ['extensions/v1beta1', 'Deployment DaemonSet ReplicaSet', 9, 16, 'apps/v1'],
  ['apps/v1beta1', 'Deployment StatefulSet', 9, 16, 'apps/v1'],
  ['apps/v1beta2', 'Deployment DaemonSet ReplicaSet StatefulSet', 9, 16, 'apps/v1'],
  ['extensions/v1beta1', 'NetworkPolicy', 9, 16, 'networking.k8s.io/v1'],
  ['batch/v2alpha1', 'CronJob', 8, 21, 'batch/v1'],
  ['extensions/v1beta1', 'Ingress', 14, 22, 'networking.k8s.io/v1'],
  ['networking.k8s.io/v1beta1', 'Ingress IngressClass', 19, 22, 'networking.k8s.io/v1'],
  ['admissionregistration.k8s.io/v1beta1', WEBHOOKS, 16, 22, 'admissionregistration.k8s.io/v1'],
  ['apiextensions.k8s.io/v1beta1', 'CustomResourceDefinition', 16, 22, 'apiextensions.k8s.io/v1'],
  ['apiregistration.k8s.io/v1beta1', 'APIService', 19, 22, 'apiregistration.k8s.io/v1'],
  ['authentication.k8s.io/v1beta1', 'TokenReview', 19, 22, 'authentication.k8s.io/v1'],
  ['authorization.k8s.io/v1beta1', REVIEWS, 19, 22, 'authorization.k8s.io/v1'],
  ['certificates.k8s.io/v1beta1', 'CertificateSigningRequest', 19, 22, 'certificates.k8s.io/v1'],
  ['coordination.k8s.io/v1beta1', 'Lease', 19, 22, 'coordination.k8s.io/v1'],
  [
    'rbac.authorization.k8s.io/v1beta1',
    'ClusterRole ClusterRoleBinding Role RoleBinding',
    17,
    22,
    'rbac.authorization.k8s.io/v1',
  ],
  ['scheduling.k8s.io/v1beta1', 'PriorityClass', 14, 22, 'scheduling.k8s.io/v1'],
  ['storage.k8s.io/v1beta1', 'CSIDriver CSINode StorageClass VolumeAttachment', 19, 22, 'storage.k8s.io/v1'],
  ['batch/v1beta1', 'CronJob', 21, 25, 'batch/v1'],
  ['discovery.k8s.io/v1beta1', 'EndpointSlice', 21, 25, 'discovery.k8s.io/v1'],
  ['events.k8s.io/v1beta1', 'Event', 22, 25, 'events.k8s.io/v1'],
  ['autoscaling/v2beta1', 'HorizontalPodAutoscaler', 22, 25, 'autoscaling/v2'],
  ['policy/v1beta1', 'PodDisruptionBudget', 21, 25, 'policy/v1'],
  ['node.k8s.io/v1beta1', 'RuntimeClass', 22, 25, 'node.k8s.io/v1'],
  ['autoscaling/v2beta2', 'HorizontalPodAutoscaler', 23, 26, 'autoscaling/v2'],
  ['flowcontrol.apiserver.k8s.io/v1beta1', FLOW_CONTROL, 23, 26, 'flowcontrol.apiserver.k8s.io/v1'],
  ['storage.k8s.io/v1beta1', 'CSIStorageCapacity', 24, 27, 'storage.k8s.io/v1'],
  ['flowcontrol.apiserver.k8s.io/v1beta2', FLOW_CONTROL, 26, 29, 'flowcontrol.apiserver.k8s.io/v1'],
  ['flowcontrol.apiserver.k8s.io/v1beta3', FLOW_CONTROL, 29, 32, 'flowcontrol.apiserver.k8s.io/v1'],
  ['admissionregistration.k8s.io/v1beta1', POLICIES, 31, 34, 'admissionregistration.k8s.io/v1'],
];

const POD_SECURITY = { advice: 'Label the Namespace with pod-security.kubernetes.io/enforce instead.' };

/** By `apiVersion/kind`. */
export const RETIRED_APIS: ReadonlyMap<string, RetiredApi> = new Map<string, RetiredApi>([
  ...REPLACED.flatMap(([old, kinds, deprecated, removed, apiVersion]) =>
    kinds.split(' ').map((kind): [string, RetiredApi] => {
      return [`${old}/${kind}`, { deprecated, removed, replacement: { apiVersion } }];
    }),
  ),
  ['extensions/v1beta1/PodSecurityPolicy', { deprecated: 11, removed: 16, replacement: POD_SECURITY }],
  ['policy/v1beta1/PodSecurityPolicy', { deprecated: 21, removed: 25, replacement: POD_SECURITY }],
  [
    'v1/Endpoints',
    { deprecated: 33, replacement: { advice: 'Use an EndpointSlice of discovery.k8s.io/v1.' } },
  ],
]);

/** The first version that has an API, by `apiVersion/kind`, for those that are older than the schemas. */
export const INTRODUCED: ReadonlyMap<string, number> = new Map([
  ['networking.k8s.io/v1/Ingress', 19],
  ['networking.k8s.io/v1/IngressClass', 19],
  ['node.k8s.io/v1/RuntimeClass', 20],
  ['batch/v1/CronJob', 21],
  ['discovery.k8s.io/v1/EndpointSlice', 21],
  ['policy/v1/PodDisruptionBudget', 21],
  ['autoscaling/v2/HorizontalPodAutoscaler', 23],
  ['storage.k8s.io/v1/CSIStorageCapacity', 24],
  ['flowcontrol.apiserver.k8s.io/v1/FlowSchema', 29],
  ['flowcontrol.apiserver.k8s.io/v1/PriorityLevelConfiguration', 29],
]);
