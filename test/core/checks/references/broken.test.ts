import { describe, expect, test } from 'vitest';
import { parseExternal } from '../../../../src/core/graph/address.js';
import { ReferenceTable } from '../../../../src/core/graph/table/table.js';
import {
  checkReferences,
  deployment,
  errorsOf,
  graphOf,
  ingress,
  liveGraphOf,
  make,
  ownedBy,
  reads,
  service,
  sourced,
  template,
} from '../../graph/fixtures.js';

const GATEWAY = 'gateway.networking.k8s.io';
const web = deployment('web', reads('secret', 'database', 'password'));
const secret = (name: string, key = 'password') => make('Secret', name, { stringData: { [key]: 'x' } });

test.each([
  [[web, secret('databse')], 'Did you mean "databse"?'],
  [[web, secret('staging/database')], 'There is one in namespace staging, but it must be in default.'],
  [
    [deployment('shop/web', reads('secret', 'database', 'password')), secret('database')],
    'There is one that names no namespace, so it lands in default. Give it one, or pass -n shop.',
  ],
  [[web, make('SealedSecret.bitnami.com', 'databse')], 'Did you mean "databse"?'],
  [
    [
      deployment('web'),
      make('HorizontalPodAutoscaler.autoscaling', 'web', {
        spec: { scaleTargetRef: { apiVersion: 'extensions/v1beta1', kind: 'Deployment', name: 'web' } },
      }),
    ],
    'There is one of apps/v1, but this reference means another API group.',
  ],
  [
    [
      make('Deployment.apps', 'web', {
        spec: { selector: { matchLabels: { app: 'wbe' } }, template: template() },
      }),
    ],
    'Make spec.selector agree with spec.template.metadata.labels.',
  ],
  [[web, secret('database', 'passwd')], 'Did you mean "passwd"?'],
  [[web], 'Add it, or if something else creates it, declare that with --external default/Secret/database.'],
  [[ingress('site', 'web', { number: 8080 }), service('web')], 'Add the port, or use one of: 80, http.'],
  [
    [service('web', { app: 'front' }), deployment('web')],
    'The nearest is Deployment "web", which has app=web.',
  ],
  [
    [service('web', { app: 'web' }), deployment('other/web')],
    'other/Deployment/web matches, but is in another namespace.',
  ],
])('advice %#', async (objects, next) => {
  expect((await checkReferences(graphOf(objects))).findings).toMatchObject([{ severity: 'error', next }]);
});

test('a cluster tells a misspelt system role from a real one, which files cannot', async () => {
  const binding = make('ClusterRoleBinding.rbac.authorization.k8s.io', 'b', {
    roleRef: { kind: 'ClusterRole', name: 'system:auth-delegatr' },
    subjects: [{ kind: 'User', name: 'alice' }],
  });
  expect(await errorsOf(graphOf([binding]))).toEqual([]);
  expect(await errorsOf(liveGraphOf([binding], ['ClusterRole']))).toEqual([]);
  expect(await errorsOf(liveGraphOf([binding]))).toEqual([
    'missing-object /ClusterRole/system:auth-delegatr',
  ]);
});

test('duplicates are reported only for the objects that are asked about', async () => {
  const objects = [secret('a'), secret('a'), secret('b'), secret('b')];
  const graph = graphOf(objects);
  const nodes = graph.nodes().filter(({ name }) => name === 'b');
  expect((await checkReferences(graph, { sources: objects.map(sourced), nodes })).findings).toMatchObject([
    { holder: 'default/Secret/b' },
  ]);
});

test('referrers that share a selector get their own findings, which follow changes', async () => {
  const pods = (name: string) => deployment(name, { containers: [{ ports: [{ name }] }] });
  const wanting = (targetPort: string) => service(targetPort, { app: 'web' }, [{ targetPort }]);
  const graph = graphOf([pods('a'), pods('b'), ...['x', 'b', 'y'].map(wanting)]);
  expect(await errorsOf(graph)).toEqual(['missing-port Pod/{app=web} x', 'missing-port Pod/{app=web} y']);
  graph.upsert(sourced(pods('x')));
  expect(await errorsOf(graph)).toEqual(['missing-port Pod/{app=web} y']);
});

test.each([
  ['Configmap', ['Did you mean "ConfigMap"?']],
  ['deployment.apps', ['Did you mean "Deployment"?']],
  ['Ingress.extensions', ['Ingress belongs to the API group networking.k8s.io.']],
  ['Service.apps', ['Service belongs to the core group: write apiVersion: v1.']],
  ['Deployment.example.com', []],
  ['LimitRange', []],
])('the kind %s', async (type, advice) => {
  expect((await checkReferences(graphOf([make(type, 'x')]))).findings.map(({ next }) => next)).toEqual(
    advice,
  );
});

test('an optional reference excuses the object and the key', async () => {
  const tolerant = deployment('web', reads('secret', 'database', 'nope', { optional: true }));
  expect(await errorsOf(graphOf([tolerant]))).toEqual([]);
  expect(await errorsOf(graphOf([tolerant, secret('database')]))).toEqual([]);
});

test('a named target port must be on a container or a sidecar', async () => {
  const ports = (name: string) => [{ name, containerPort: 1 }];
  const initContainers = [{ ports: ports('setup') }, { restartPolicy: 'Always', ports: ports('proxy') }];
  const targets = ['proxy', 'setup', 9090].map((targetPort) => ({ port: 80, targetPort }));
  const graph = graphOf([deployment('web', { initContainers }), service('web', { app: 'web' }, targets)]);
  expect(await errorsOf(graph)).toEqual(['missing-port Pod/{app=web} setup']);
});

test('any port passes through an ExternalName Service, whose selector is ignored', async () => {
  const alias = make('Service', 'web', { spec: { type: 'ExternalName', selector: { app: 'none' } } });
  expect(await errorsOf(graphOf([alias, ingress('site', 'web')]))).toEqual([]);
});

test.each([
  [{ namespace: 'default' }, {}, []],
  [{ namespace: 'other' }, {}, ['no-grant billing/Service/api']],
  [{ namespace: 'default' }, { name: 'web' }, ['no-grant billing/Service/api']],
])('a ReferenceGrant from %j to %j', async (from, to, errors) => {
  const route = make(`HTTPRoute.${GATEWAY}`, 'r', {
    spec: { rules: [{ backendRefs: [{ name: 'api', namespace: 'billing', port: 80 }] }] },
  });
  const spec = {
    from: [{ group: GATEWAY, kind: 'HTTPRoute', ...from }],
    to: [{ group: '', kind: 'Service', ...to }],
  };
  expect(
    await errorsOf(
      graphOf([route, service('billing/api'), make(`ReferenceGrant.${GATEWAY}`, 'billing/g', { spec })]),
    ),
  ).toEqual(errors);
});

test('an Istio subset needs its DestinationRule', async () => {
  const route = ['v1', 'v2'].map((subset) => ({ destination: { host: 'web', subset } }));
  const graph = graphOf([
    service('web'),
    make('VirtualService.networking.istio.io', 'v', { spec: { http: [{ route }] } }),
    make('DestinationRule.networking.istio.io', 'd', {
      spec: { host: 'web.default.svc.cluster.local', subsets: [{ name: 'v1' }] },
    }),
  ]);
  expect(await errorsOf(graph)).toEqual(['no-match DestinationRule/{the subset "v2" of web}']);
});

test('an object of the right name in another API group does not count', async () => {
  const graph = graphOf([ingress('site', 'web'), make('Service.example.com', 'web')]);
  expect(await errorsOf(graph)).toEqual(['missing-object Service.core/web']);
});

describe('unknown is not broken', () => {
  test('in files: system namespaces, and what an administrator supplies', async () => {
    const graph = graphOf([
      deployment('kube-system/a', reads('secret', 's', 'k')),
      deployment('b', { priorityClassName: 'high' }),
    ]);
    expect(await checkReferences(graph)).toMatchObject({ findings: [], summary: { unknown: 2 } });
    expect(
      (await checkReferences(graph, { reportUnknown: true })).findings.map(({ severity }) => severity),
    ).toEqual(['warning', 'warning']);
  });

  test('in a cluster: the kinds that could not be read', async () => {
    const objects = [web, deployment('b', { priorityClassName: 'high' })];
    expect(await errorsOf(liveGraphOf(objects, ['Secret']))).toEqual(['missing-object /PriorityClass/high']);
  });

  test.each(['secret/database', 'default/Secret/data*', 'secrets/*'])(
    'the external object %s',
    async (text) => {
      expect(
        await errorsOf(graphOf([web], { external: parseExternal([text], new ReferenceTable()) })),
      ).toEqual([]);
    },
  );

  test('an external object elsewhere is no excuse, and external pods may satisfy a selector', async () => {
    const external = parseExternal(['other/Secret/database', 'default/Pod/*'], new ReferenceTable());
    const graph = graphOf([web, service('kafka', { app: 'kafka' })], { external });
    expect(await errorsOf(graph)).toEqual(['missing-object Secret/database']);
  });
});

test('a workload answers for its old ReplicaSets, and a finished Job for nothing', async () => {
  const stale = { template: template(reads('configMap', 'old', 'k')) };
  const graph = liveGraphOf([
    deployment('web'),
    make('ReplicaSet.apps', 'web-1', { metadata: ownedBy(deployment('web')), spec: stale }),
    make('Job.batch', 'done', {
      spec: stale,
      status: { conditions: [{ type: 'Complete', status: 'True' }] },
    }),
    make('Job.batch', 'running', { spec: stale }),
  ]);
  expect((await checkReferences(graph)).findings.map(({ holder }) => holder)).toEqual([
    'default/Job/running',
  ]);
});

test('a duplicate is an error only if it differs', async () => {
  const objects = [
    secret('a'),
    secret('a'),
    secret('b'),
    secret('default/b', 'other'),
    secret('elsewhere/b'),
  ];
  expect((await checkReferences(graphOf(objects), { sources: objects.map(sourced) })).findings).toMatchObject(
    [
      { severity: 'warning', holder: 'default/Secret/a' },
      { severity: 'error', holder: 'default/Secret/b' },
    ],
  );
});
