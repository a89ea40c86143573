import { expect, test } from 'vitest';
import { trafficOf } from '../../../src/core/graph/views/traffic/traffic.js';
import { TRAFFIC } from '../../web/traffic-fixture.js';
import { deployment, graphOf, make, service } from './fixtures.js';

function trafficIn(objects, id: string) {
  const graph = graphOf(objects);
  const { inbound = [], outbound = [], policies = [] } = trafficOf(graph, graph.node(id)) ?? {};
  const describe = ({ request, hops, obstacle }) => {
    const steps = hops.map((hop) => hop.id.replace(/^\w*\//, '') + (hop.port ? `:${hop.port}` : ''));
    return [request, ...steps, obstacle].filter(Boolean).join(' > ');
  };
  return { inbound: inbound.map(describe), outbound: outbound.map(describe), policies };
}

const policy = (spec: object) =>
  make('NetworkPolicy.networking.k8s.io', 'rules', { spec: { podSelector: {}, ...spec } });

test('gives each way in with its host, path and ports, and each way out with what blocks it', () => {
  const { inbound, outbound } = trafficIn(TRAFFIC, 'shop/Deployment/api');
  expect(inbound).toEqual([
    '/apis/shop.example.com/v1 > APIService/v1.shop.example.com > Service/api:80 > Deployment/api:8080',
    '/validate > ValidatingWebhookConfiguration/orders > Service/api:80 > Deployment/api:8080',
    'api.example.com/v1 > Gateway/public > HTTPRoute/api > Service/api:80 > Deployment/api:8080',
    'Deployment/web > Service/api:80 > Deployment/api:8080',
  ]);
  expect(outbound).toEqual([
    'Deployment/api > Service/db:80 > Deployment/db:8080 > The ingress is blocked by NetworkPolicy db-clients.',
  ]);
  expect(trafficIn(TRAFFIC, 'shop/Deployment/db').inbound).toEqual([
    outbound[0],
    'Deployment/web > Service/db:80 > Deployment/db:8080',
  ]);
});

test('reads a default backend, Istio and a load balancer, and says when the port is wrong', () => {
  const destination = { host: 'web', port: { number: 81 } };
  const objects = [
    deployment('web'),
    make('Service', 'web', {
      spec: { type: 'LoadBalancer', selector: { app: 'web' }, ports: [{ port: 80 }] },
    }),
    make('Ingress.networking.k8s.io', 'rest', {
      spec: { defaultBackend: { service: { name: 'web', port: { number: 80 } } } },
    }),
    make('VirtualService.networking.istio.io', 'mesh', {
      spec: {
        hosts: ['a.example.com'],
        http: [{ match: [{ uri: { prefix: '/a' } }], route: [{ destination }] }],
      },
    }),
  ];
  expect(trafficIn(objects, 'default/Deployment/web').inbound).toEqual([
    'LoadBalancer > Service/web:80 > Deployment/web:80',
    'what no rule matches > Ingress/rest > Service/web:80 > Deployment/web:80',
    'a.example.com/a > VirtualService/mesh > Service/web:81 > Deployment/web > The Service has no port 81.',
  ]);
});

test('puts the rules of a policy into words, and names an egress and a look-up that it blocks', () => {
  const env = [{ name: 'DB_HOST', value: 'db' }];
  const to = [
    { ipBlock: { cidr: '10.0.0.0/8', except: ['10.1.0.0/16'] } },
    { namespaceSelector: { matchLabels: { team: 'a' } }, podSelector: { matchLabels: { app: 'x' } } },
    { namespaceSelector: {} },
  ];
  const objects = [
    deployment('web', { containers: [{ name: 'main', env }] }),
    deployment('db', {}, { app: 'db' }),
    service('db', { app: 'db' }),
    policy({ egress: [{ to, ports: [{ port: 8000, endPort: 9000 }] }] }),
  ];
  const { outbound, policies } = trafficIn(objects, 'default/Deployment/web');
  expect(outbound).toEqual([
    expect.stringMatching(/The ingress is blocked.*The egress is.*The DNS look-up is/),
  ]);
  expect(policies.flatMap(({ rules }) => rules)).toEqual([
    'Blocks all ingress that no other policy allows.',
    'Allows egress to 10.0.0.0/8 except 10.1.0.0/16 or Pods with app=x in namespaces with team=a or all Pods in any namespace, on TCP 8000-9000.',
  ]);
});

test("keeps a Traefik rule's headers to itself, and says when a Service is missing", () => {
  const match = 'Host(`a.example.com`) && Header(`X-Key`, `hunter2`) && PathPrefix(`/a`)';
  const env = [{ name: 'DB_HOST', value: 'db.default.svc' }];
  const objects = [
    deployment('web', { containers: [{ name: 'main', env }] }),
    service('web', { app: 'web' }),
    make('IngressRoute.traefik.io', 'door', {
      spec: { routes: [{ match, services: [{ name: 'web', port: 80 }] }] },
    }),
  ];
  expect(trafficIn(objects, 'default/Deployment/web')).toMatchObject({
    inbound: [
      'Host(`a.example.com`) PathPrefix(`/a`) > IngressRoute/door > Service/web:80 > Deployment/web:80',
    ],
    outbound: ['Deployment/web > Service/db > The Service does not exist.'],
  });
});
