import type { KubeObject } from '../../src/core/objects/object.js';
import { make, ownedBy, reads, service, template } from '../core/graph/fixtures.js';

export const PASSWORD = 'hunter2-hunter2';
/** As it is typed, and as a Secret's `data` holds it. */
export const PASSWORD_ANYHOW = new RegExp(`${PASSWORD}|${btoa(PASSWORD)}`);

export function within(namespace: string, ...objects: KubeObject[]) {
  return objects.map((object) => ({ ...object, metadata: { ...object.metadata, namespace } }));
}

/** The page shows the findings of every check, so its objects must be ones that the API server takes. */
function workload(type: string, name: string, app: string, { env, volumes }: Record<string, unknown> = {}) {
  const pods = template({ containers: [{ name: 'main', image: 'app:1', env }], volumes }, { app });
  return make(type, name, { spec: { selector: { matchLabels: { app } }, template: pods } });
}

export function mounting(name: string, ...configMaps: string[]) {
  const volumes = configMaps.map((each) => ({ name: each, configMap: { name: each } }));
  return workload('Deployment.apps', name, name, { volumes });
}

const api = workload('Deployment.apps', 'api', 'api', reads('secret', 'login', 'password').containers[0]);
const ownerReferences = ownedBy(api).ownerReferences.map((owner) => ({ ...owner, uid: 'api' }));
const replicaSet = workload('ReplicaSet.apps', 'api-1', 'api');
const route = {
  path: '/',
  pathType: 'Prefix',
  backend: { service: { name: 'front', port: { number: 80 } } },
};
const lastApplied = { 'kubectl.kubernetes.io/last-applied-configuration': PASSWORD };

/** Two namespaces, with one broken reference and one unused ConfigMap. */
export const SHOP = [
  ...within(
    'shop',
    make('Ingress.networking.k8s.io', 'door', { spec: { rules: [{ http: { paths: [route] } }] } }),
    service('front', { app: 'api' }),
    api,
    { ...replicaSet, metadata: { ...replicaSet.metadata, ownerReferences } },
    make('Secret', 'login', {
      metadata: { labels: { tier: 'data' }, annotations: lastApplied },
      data: { password: btoa(PASSWORD) },
      stringData: { again: PASSWORD },
    }),
    mounting('mailer', 'templates'),
    make('ConfigMap', 'leftover'),
  ),
  ...within(
    'ops',
    make('HTTPRoute.gateway.networking.k8s.io', 'status', {
      spec: { rules: [{ backendRefs: [{ name: 'front', namespace: 'shop', port: 80 }] }] },
    }),
  ),
  ...within(
    'shop',
    make('ReferenceGrant.gateway.networking.k8s.io', 'for-ops', {
      spec: {
        from: [{ group: 'gateway.networking.k8s.io', kind: 'HTTPRoute', namespace: 'ops' }],
        to: [{ group: '', kind: 'Service' }],
      },
    }),
  ),
];
