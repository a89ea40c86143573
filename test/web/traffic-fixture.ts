import { make, service } from '../core/graph/fixtures.js';
import { workload } from '../core/review/support.js';
import { within } from './fixtures.js';

const GATEWAY_API = 'gateway.networking.k8s.io';

function app(name: string, container = {}) {
  return [
    workload(name, { container: { ports: [{ name: 'http', containerPort: 8080 }], ...container } }),
    service(name, { app: name }, [{ name: 'http', port: 80, targetPort: 'http' }]),
  ];
}

function policy(name: string, guarded: string, rules: object) {
  const spec = { podSelector: { matchLabels: { app: guarded } }, ...rules };
  return make('NetworkPolicy.networking.k8s.io', name, { spec });
}

const ingressPath = {
  path: '/',
  pathType: 'Prefix',
  backend: { service: { name: 'web', port: { number: 80 } } },
};
const calls = (host: string) => ({ env: [{ name: 'UPSTREAM_URL', value: `http://${host}` }] });

/** Every way to reach `api`. A policy lets `web` call `db`, and so blocks `api`, which finds it in a ConfigMap. */
export const TRAFFIC = [
  ...within(
    'shop',
    ...app('web', { env: [...calls('api').env, { name: 'DB_URL', value: 'http://db' }] }),
    ...app('api', { envFrom: [{ configMapRef: { name: 'hosts' } }] }),
    ...app('db'),
    make('ConfigMap', 'hosts', { data: { DB_URL: 'http://db' } }),
    make('Ingress.networking.k8s.io', 'door', {
      spec: { rules: [{ host: 'shop.example.com', http: { paths: [ingressPath] } }] },
    }),
    make(`HTTPRoute.${GATEWAY_API}`, 'api', {
      spec: {
        parentRefs: [{ name: 'public', namespace: 'edge' }],
        hostnames: ['api.example.com'],
        rules: [{ matches: [{ path: { value: '/v1' } }], backendRefs: [{ name: 'api', port: 80 }] }],
      },
    }),
    policy('db-clients', 'db', {
      ingress: [{ from: [{ podSelector: { matchLabels: { app: 'web' } } }], ports: [{ port: 8080 }] }],
    }),
  ),
  make(`Gateway.${GATEWAY_API}`, 'edge/public', {
    spec: {
      gatewayClassName: 'envoy',
      listeners: [
        { name: 'http', port: 80, protocol: 'HTTP', allowedRoutes: { namespaces: { from: 'All' } } },
      ],
    },
  }),
  make('APIService.apiregistration.k8s.io', 'v1.shop.example.com', {
    spec: {
      group: 'shop.example.com',
      version: 'v1',
      groupPriorityMinimum: 100,
      versionPriority: 100,
      service: { namespace: 'shop', name: 'api', port: 80 },
    },
  }),
  make('ValidatingWebhookConfiguration.admissionregistration.k8s.io', 'orders', {
    webhooks: [
      {
        name: 'orders.example.com',
        sideEffects: 'None',
        admissionReviewVersions: ['v1'],
        clientConfig: { service: { namespace: 'shop', name: 'api', path: '/validate', port: 80 } },
      },
    ],
  }),
];
