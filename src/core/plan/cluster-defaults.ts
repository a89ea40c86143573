import { listAt, valueAt } from '../objects/data.js';
import { type KubeObject, nameOf } from '../objects/object.js';

/** What Kubernetes, Istio and OpenShift put into every namespace under a fixed name, by kind. */
const DEFAULT_NAMES: ReadonlyMap<string, readonly string[]> = new Map([
  [
    'ConfigMap',
    [
      'config-service-cabundle',
      'config-trusted-cabundle',
      'istio-ca-crl',
      'istio-ca-root-cert',
      'kube-root-ca.crt',
      'openshift-service-ca.crt',
    ],
  ],
  ['RoleBinding', ['system:deployers', 'system:image-builders', 'system:image-pullers']],
  ['ServiceAccount', ['default']],
]);

/** Anybody may give an account one of these names. OpenShift's own come with a RoleBinding. */
const OPENSHIFT_ACCOUNT_BINDINGS: ReadonlyMap<string, string> = new Map([
  ['builder', 'system:image-builders'],
  ['deployer', 'system:deployers'],
]);
const OPENSHIFT_ACCOUNT_SECRET = /^(builder|default|deployer)-(dockercfg|token)-\w{5}$/;

/** Kinds that show the state of something else, and hold nothing that could be lost. */
const VIEWS = new Set(['Lease', 'PackageManifest']);

/** Whether a cluster has put the object into its namespace by itself, without naming an owner. */
export function isClusterDefault(object: KubeObject, neighbours: readonly KubeObject[] = []): boolean {
  const { kind, metadata } = object;
  const name = nameOf(object);
  const neighbour = (itsKind: string, itsName: string): KubeObject | undefined =>
    neighbours.find((each) => each.kind === itsKind && nameOf(each) === itsName);
  if (VIEWS.has(kind) || DEFAULT_NAMES.get(kind)?.includes(name)) return true;
  switch (kind) {
    case 'Endpoints': {
      const isFromSelector = valueAt(neighbour('Service', name), ['spec', 'selector']) !== undefined;
      return isFromSelector || listAt(object, ['subsets']).length === 0;
    }
    case 'Secret':
      return OPENSHIFT_ACCOUNT_SECRET.test(name);
    case 'ServiceAccount': {
      const binding = OPENSHIFT_ACCOUNT_BINDINGS.get(name);
      return binding !== undefined && neighbour('RoleBinding', binding) !== undefined;
    }
    default:
      // The Operator Lifecycle Manager copies each operator's description into every namespace.
      return metadata.labels?.['olm.copiedFrom'] !== undefined;
  }
}
