import { describe, expect, test } from 'vitest';
import { runChecks } from '../../../src/core/checks/run.js';
import { impactOf } from '../../../src/core/graph/analyses/impact.js';
import { app, edgesOf, findingsOf, graphOf, ingress, make, service } from '../graph/fixtures.js';

const check = (objects) => findingsOf(objects, { only: ['network'] });
const client = (value, name = 'SETTING', spec?) => app('web', { env: [{ name, value }] }, spec);
const orders = [
  app('orders', { ports: [{ name: 'api', containerPort: 8080 }] }),
  service('orders', { app: 'orders' }, [{ port: 80, targetPort: 'api' }]),
];

describe('host names', () => {
  const missing = (severity) => [`${severity} network/missing-service Deployment/web`];
  const wrongPort = (severity, port) => [`${severity} network/missing-port Deployment/web ${port}`];

  test.each([
    ['URL', 'http://order.default.svc.cluster.local/v1', missing('error')],
    ['SETTING', 'order.default.svc:80', missing('error')],
    ['SETTING', 'postgres://user:p4ss@db/shop', missing('warning')],
    ['DB_HOST', 'db', missing('warning')],
    ['BROKERS', 'orders:80,kafka:9092', missing('warning')],
    ['SETTING', 'a: 1\nurl: http://order.default.svc\n', missing('warning')],
    ['SETTING', 'http://orders:8080', wrongPort('error', 8080)],
    ['SETTING', 'http://orders.default:8080', wrongPort('error', 8080)],
    ['SETTING', 'https://orders', wrongPort('warning', 443)],
    ['SETTING', 'a: 1\nurl: http://orders:8080\n', wrongPort('warning', 8080)],
    ['SETTING', 'https://orders:$(PORT)', []],
    ['SETTING', 'http://orders/v1', []],
    ['SETTING', 'orders:2', []],
    ['SETTING', 'http://$(NAME).default.svc', []],
    ['SETTING', 'http://db-$(ID).default.svc', []],
    ['SETTING', 'http://order.elsewhere.svc', []],
    ['SETTING', 'http://order.default.svc.example.com', []],
    ['SETTING', 's3://backups/db', []],
    ['SETTING', 'a: 1\n# url: http://order.default.svc\nproxy_pass http://upstream;', []],
    ['NO_PROXY', 'order.default.svc', []],
    ['URL', 'https://example.com', []],
    ['HOST', 'localhost', []],
    ['MODE', 'db', []],
  ])('%s=%j', async (name, value, expected) => {
    expect(await check([client(value, name), ...orders])).toEqual(expected);
  });

  test('a message has the host, and not the password before it', async () => {
    const { findings } = await runChecks(graphOf([client('postgres://user:hunter2@db/shop')]), {
      only: ['network'],
    });
    expect(findings).toHaveLength(1);
    expect(JSON.stringify(findings)).not.toContain('hunter2');
  });

  test('a host alias, a headless Service and a namespace of others give no error', async () => {
    expect(await check([client('http://db', 'URL', { hostAliases: [{ hostnames: ['db'] }] })])).toEqual([]);
    const headless = make('Service', 'db', { spec: { clusterIP: 'None', ports: [{ port: 1 }] } });
    expect(await check([client('db-0.db.default.svc:2'), headless])).toEqual([]);
    expect(await check([client('db.data.svc'), make('ConfigMap', 'data/other')])).toEqual([]);
    expect(await check([client('db.data.svc'), app('data/other')])).toEqual(missing('warning'));
  });

  test('a Service of a second namespace is certain to be missing only if the sources create that namespace', async () => {
    const objects = [client('db.data.svc'), app('data/other'), make('Namespace', 'data')];
    expect(await check(objects)).toEqual(missing('error'));
  });

  test('impact follows arguments and ConfigMaps, and a guess is an edge only to a Service that exists', () => {
    const graph = graphOf([
      ...orders,
      app('cli', { args: ['--orders-addr=orders', '--cache=redis:7'] }),
      make('ConfigMap', 'proxy', { data: { 'nginx.conf': 'upstream a {\n  server orders:80;\n}' } }),
      app('proxy', { envFrom: [{ configMapRef: { name: 'proxy' } }] }),
    ]);
    expect(edgesOf(graph).filter((edge) => edge.includes('CONNECTS_TO'))).toEqual([
      'ConfigMap/proxy CONNECTS_TO Service/orders',
      'Deployment/cli CONNECTS_TO Service/orders',
    ]);
    const affected = impactOf(graph, 'default/Deployment/orders').map(({ id }) => id);
    expect(affected).toContain('default/Deployment/proxy');
  });
});

describe('ports', () => {
  const serving = (container) => app('web', { ports: [{ name: 'main', containerPort: 8080 }], ...container });
  const probe = (port) => ({ httpGet: { port } });

  test.each([
    [{ port: 80 }, {}, ['warning network/unserved-port Service/web 80']],
    [{ port: 80 }, { args: ['--listen=:80'] }, []],
    [{ port: 80 }, { ports: [] }, []],
    [{ port: 80, targetPort: 8080 }, {}, []],
    [
      { port: 80, targetPort: 'main', protocol: 'UDP' },
      {},
      ['error network/wrong-protocol Service/web main'],
    ],
    [{ port: 8080 }, { readinessProbe: probe(8081) }, ['warning network/unserved-port Deployment/web 8081']],
    [
      { port: 8080 },
      { readinessProbe: probe(1), ports: [{ containerPort: 8080 }, { containerPort: 2 }] },
      [],
    ],
  ])('%j to %j', async (port, container, expected) => {
    expect(await check([serving(container), service('web', { app: 'web' }, [port])])).toEqual(expected);
  });

  test('a port that a ConfigMap sets counts for the workloads that read it', async () => {
    const settings = make('ConfigMap', 'settings', { data: { LISTEN: ':80' } });
    const others = [settings, service('web', { app: 'web' }, [{ port: 80 }])];
    expect(await check([serving({ envFrom: [{ configMapRef: { name: 'settings' } }] }), ...others])).toEqual(
      [],
    );
    expect(await check([serving({}), ...others])).toEqual(['warning network/unserved-port Service/web 80']);
  });
});

describe('NetworkPolicies', () => {
  const pods = (name) => ({ matchLabels: { app: name } });
  const policy = (name, spec) =>
    make('NetworkPolicy.networking.k8s.io', name, { spec: { podSelector: pods(name), ...spec } });
  const web = client('http://orders');
  const blocked = (direction) => [`warning network/blocked Deployment/web ${direction} 80`];

  test.each([
    [[], blocked('ingress')],
    [[{}], []],
    [[{ from: [{ podSelector: pods('web') }], ports: [{ port: 8080 }] }], []],
    [[{ from: [{ podSelector: pods('orders') }] }], blocked('ingress')],
    [[{ ports: [{ port: 80 }] }], blocked('ingress')],
    [[{ ports: [{ port: 'api' }] }], []],
    [[{ ports: [{ port: 8000, endPort: 9000 }] }], []],
    [[{ ports: [{ port: 8080, protocol: 'UDP' }] }], blocked('ingress')],
    [[{ from: [{ ipBlock: { cidr: '10.0.0.0/8' } }] }], []],
    [[{ from: [{ namespaceSelector: { matchLabels: { team: 'a' } } }] }], []],
    [
      [{ from: [{ namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': 'a' } } }] }],
      blocked('ingress'),
    ],
  ])('ingress %j', async (rules, expected) => {
    expect(await check([web, ...orders, policy('orders', { ingress: rules })])).toEqual(expected);
  });

  const dns = { to: [{ namespaceSelector: {} }], ports: [{ port: 53, protocol: 'UDP' }] };
  const toOrders = { to: [{ podSelector: pods('orders') }] };

  test.each([
    [[dns, toOrders], []],
    [[dns], blocked('egress')],
    [[toOrders], ['warning network/dns-blocked Deployment/web']],
    [[toOrders, { ports: [{ port: 53 }] }], ['warning network/dns-blocked Deployment/web']],
  ])('egress %j', async (egress, expected) => {
    expect(await check([web, ...orders, policy('web', { egress })])).toEqual(expected);
  });

  test('only the keys that a workload reads from a ConfigMap are its connections', async () => {
    const settings = make('ConfigMap', 'settings', { data: { url: 'http://orders', mode: 'fast' } });
    const reading = (key) =>
      app('web', { env: [{ valueFrom: { configMapKeyRef: { name: 'settings', key } } }] });
    const others = [settings, ...orders, policy('orders', {})];
    expect(await check([reading('url'), ...others])).toEqual(blocked('ingress'));
    expect(await check([reading('mode'), ...others])).toEqual([]);
  });

  test('a route is blocked only by a port that is closed to all', async () => {
    const objects = [ingress('site', 'orders'), ...orders];
    expect(await check([...objects, policy('orders', {})])).toEqual([
      'warning network/blocked Ingress/site ingress 80',
    ]);
    expect(
      await check([...objects, policy('orders', { ingress: [{ from: [{ podSelector: {} }] }] })]),
    ).toEqual([]);
  });

  test("beside a plugin's own policies, blocked traffic is not checked", async () => {
    const graph = graphOf([
      web,
      ...orders,
      policy('orders', {}),
      make('CiliumNetworkPolicy.cilium.io', 'more'),
    ]);
    expect(await runChecks(graph, { only: ['network'] })).toMatchObject({
      findings: [],
      notChecked: [{ objects: ['default/Deployment/web'] }],
    });
  });

  test('a peer that matches nothing is reported, unless the whole policy is idle', async () => {
    const rules = { ingress: [{ from: [{ podSelector: pods('wbe') }] }] };
    expect(await check([...orders, policy('orders', rules), policy('idle', rules)])).toEqual([
      'warning network/unmatched-peer NetworkPolicy/orders app=wbe',
    ]);
  });
});

describe('routes', () => {
  const withFields = (object, metadata, spec?) => ({
    ...object,
    metadata: { ...object.metadata, ...metadata },
    spec: { ...object.spec, ...spec },
  });
  const second = ingress('b', 'blog');

  test.each([
    [second, ['warning network/duplicate-route Ingress/b */']],
    [ingress('b', 'web'), []],
    [withFields(second, {}, { ingressClassName: 'internal' }), []],
    [withFields(second, { annotations: { 'nginx.ingress.kubernetes.io/canary': 'true' } }), []],
  ])('a second Ingress %#', async (other, expected) => {
    expect(await check([ingress('a', 'web'), other])).toEqual(expected);
  });

  test('HTTPRoutes compete on one Gateway, unless a header tells them apart', async () => {
    const route = (name, gateway, matches?) =>
      make('HTTPRoute.gateway.networking.k8s.io', name, {
        spec: {
          parentRefs: [{ name: gateway }],
          hostnames: ['a.test'],
          rules: [{ matches, backendRefs: [{ name }] }],
        },
      });
    const headers = [{ headers: [{ name: 'x', value: 'y' }] }];
    expect(
      await check([route('a', 'g'), route('b', 'g'), route('c', 'h'), route('d', 'g', headers)]),
    ).toEqual(['warning network/duplicate-route HTTPRoute/b a.test/']);
  });
});
