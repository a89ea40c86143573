import type { KubeObject } from '../../src/core/objects/object.js';
import { deployment, ingress, make, ownedBy, reads, service, template } from '../core/graph/fixtures.js';

export const PASSWORD = 'hunter2-hunter2';
/** As it is typed, and as a Secret's `data` holds it. */
export const PASSWORD_ANYHOW = new RegExp(`${PASSWORD}|${btoa(PASSWORD)}`);

export function within(namespace: string, ...objects: KubeObject[]) {
  return objects.map((object) => ({ ...object, metadata: { ...object.metadata, namespace } }));
}

export function mounting(name: string, ...configMaps: string[]) {
  const volumes = configMaps.map((each) => ({ name: each, configMap: { name: each } }));
  return deployment(name, { volumes }, { app: name });
}

const api = deployment('api', reads('secret', 'login', 'password'), { app: 'api' });
const lastApplied = { 'kubectl.kubernetes.io/last-applied-configuration': PASSWORD };

/** Two namespaces, with one broken reference and one unused ConfigMap. */
export const SHOP = [
  ...within(
    'shop',
    ingress('door', 'front'),
    service('front', { app: 'api' }),
    api,
    make('ReplicaSet.apps', 'api-1', {
      metadata: ownedBy(api),
      spec: { template: template({}, { app: 'api' }) },
    }),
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
