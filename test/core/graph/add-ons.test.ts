import { describe, expect, test } from 'vitest';
import { findUnused } from '../../../src/core/graph/analyses/unused.js';
import { parseSelector } from '../../../src/core/graph/labels.js';
import { referrerReads } from '../../../src/core/graph/reads.js';
import {
  checkReferences,
  deployment,
  edgesOf,
  errorsOf,
  graphOf,
  ingress,
  make,
  reads,
  service,
  template,
} from './fixtures.js';

const GATEWAY = 'gateway.networking.k8s.io';
const ISTIO = 'networking.istio.io';

describe('a Secret that is copied into every namespace', () => {
  const annotations = { 'reflector.v1.k8s.emberstack.com/reflection-auto-enabled': 'true' };
  const original = make('Secret', 'base/s', { metadata: { annotations }, data: { k: '' } });

  test.each([
    original,
    make('Certificate.cert-manager.io', 'base/c', {
      spec: { secretName: 's', secretTemplate: { annotations } },
    }),
    make('Bundle.trust.cert-manager.io', 's', { spec: { target: { secret: { key: 'k' } } } }),
    make('ClusterExternalSecret.external-secrets.io', 'c', { spec: { externalSecretName: 's' } }),
    make('ClusterPolicy.kyverno.io', 'p', { spec: { rules: [{ generate: { kind: 'Secret', name: 's' } }] } }),
  ])('by a $kind is expected there', async (maker) => {
    const users = ['s', 'other'].map((name) => deployment(name, reads('secret', name, 'k')));
    expect(await errorsOf(graphOf([maker, ...users]))).toEqual(['missing-object Secret/other']);
  });

  test('has an edge to each copy that exists, the same from both ends', () => {
    const graph = graphOf([original, make('Secret', 'a/s'), deployment('b/web', reads('secret', 's', 'k'))]);
    expect(graph.outgoing('base/Secret/s')).toMatchObject([{ to: 'a/Secret/s', type: 'CREATES' }]);
    expect(graph.incoming('a/Secret/s')).toEqual(graph.outgoing('base/Secret/s'));
    expect(graph.incoming('b/Secret/s')).toMatchObject([{ from: 'b/Deployment/web' }]);
  });

  test('is not unused, and its users are read from every namespace', () => {
    const graph = graphOf([original]);
    expect(findUnused(graph)).toEqual([]);
    expect(referrerReads(graph, [original])).toContainEqual({
      group: 'apps',
      kind: 'Deployment',
      namespace: undefined,
    });
  });
});

describe('Istio', () => {
  const gateway = (credentialName: string) => {
    return make(`Gateway.${ISTIO}`, 'g', {
      spec: { selector: { app: 'web' }, servers: [{ tls: { credentialName } }] },
    });
  };
  const certificate = make('Certificate.cert-manager.io', 'edge/c', { spec: { secretName: 'site-tls' } });

  test("a credential is checked when the gateway's pods are known", async () => {
    const check = async (...objects: ReturnType<typeof make>[]) =>
      (await checkReferences(graphOf([certificate, ...objects]))).findings;
    expect(await check(gateway('site-tls'), deployment('edge/d'))).toEqual([]);
    expect(await check(gateway('site-tsl'))).toEqual([]);
    expect(await check(gateway('site-tsl'), deployment('edge/d'))).toMatchObject([
      { severity: 'error', next: 'Did you mean "site-tls"?' },
    ]);
  });

  test.each(['edge/g', 'g.edge', 'g.edge.svc.cluster.local'])('a gateway may be written %s', (name) => {
    const route = make(`VirtualService.${ISTIO}`, 'v', { spec: { gateways: [name] } });
    expect(edgesOf(graphOf([route]))).toEqual(['VirtualService/v ATTACHED_TO edge/Gateway/g']);
  });

  test('a Gateway API gateway gets a Deployment, whose pods can be selected', async () => {
    const scaleTargetRef = { apiVersion: 'apps/v1', kind: 'Deployment', name: 'g-istio' };
    const users = [
      make('HorizontalPodAutoscaler.autoscaling', 'h', { spec: { scaleTargetRef } }),
      service('s', { 'gateway.networking.k8s.io/gateway-name': 'g' }),
    ];
    const ofClass = (gatewayClassName: string) =>
      make(`Gateway.${GATEWAY}`, 'g', { spec: { gatewayClassName } });
    expect(await errorsOf(graphOf([ofClass('istio'), ...users]))).toEqual([]);
    expect(await errorsOf(graphOf([ofClass('other'), ...users]))).toHaveLength(2);
  });
});

test("a route's section must be a listener of its Gateway", async () => {
  const parentRefs = ['http', 'https'].map((sectionName) => ({ name: 'g', sectionName }));
  const graph = graphOf([
    make(`Gateway.${GATEWAY}`, 'g', { spec: { listeners: [{ name: 'http', port: 80 }] } }),
    make(`HTTPRoute.${GATEWAY}`, 'r', { spec: { parentRefs } }),
  ]);
  expect(await errorsOf(graph)).toEqual(['missing-port Gateway/g https']);
});

test('an Argo CD project may lie with Argo CD, away from the Application', async () => {
  const application = (project: string) =>
    make('Application.argoproj.io', `team/${project}`, { spec: { project } });
  const graph = graphOf([
    application('shop'),
    application('lost'),
    make('AppProject.argoproj.io', 'argocd/shop'),
  ]);
  expect(edgesOf(graph)).toEqual(['team/Application/shop BELONGS_TO argocd/AppProject/shop']);
  expect(await errorsOf(graph)).toEqual(['no-match team/AppProject/{the name "lost"}']);
});

test('a ClusterIssuer makes its account key, and warns of a missing token', async () => {
  const solvers = [{ dns01: { cloudflare: { apiTokenSecretRef: { name: 'token', key: 'k' } } } }];
  const acme = { privateKeySecretRef: { name: 'account' }, solvers };
  const graph = graphOf([
    make('ClusterIssuer.cert-manager.io', 'i', { spec: { acme } }),
    deployment('cert-manager/d'),
  ]);
  expect((await checkReferences(graph)).findings).toMatchObject([
    { severity: 'warning', target: 'cert-manager/Secret/token' },
  ]);
});

test('a CloudNativePG cluster has a Secret and pods', async () => {
  const graph = graphOf([
    make('Cluster.postgresql.cnpg.io', 'db'),
    deployment('web', reads('secret', 'db-app', 'uri')),
    deployment('admin', reads('secret', 'db-superuser', 'uri')),
    service('metrics', { 'cnpg.io/cluster': 'db' }, [{ port: 1, targetPort: 'metrics' }]),
  ]);
  expect(await errorsOf(graph)).toEqual(['missing-object Secret/db-superuser']);
});

test.each([
  ['PostgresCluster.postgres-operator.crunchydata.com', {}, 'x-pguser-x'],
  ['PostgresCluster.postgres-operator.crunchydata.com', { users: [{ name: 'shop' }] }, 'x-pguser-shop'],
  ['Kafka.kafka.strimzi.io', {}, 'x-cluster-ca-cert'],
  ['KafkaUser.kafka.strimzi.io', {}, 'x'],
  ['Elasticsearch.elasticsearch.k8s.elastic.co', {}, 'x-es-elastic-user'],
  ['RabbitmqCluster.rabbitmq.com', {}, 'x-default-user'],
  ['VaultStaticSecret.secrets.hashicorp.com', { destination: { create: true, name: 's' } }, 's'],
  ['OnePasswordItem.onepassword.com', {}, 'x'],
  ['SopsSecret.isindir.github.com', { secretTemplates: [{ name: 's', stringData: { elastic: '' } }] }, 's'],
])('a %s with %j makes the Secret %s', async (type, spec, made) => {
  const users = [made, 'other'].map((name) => deployment(name, reads('secret', name, 'elastic')));
  expect(await errorsOf(graphOf([make(type, 'x', { spec }), ...users]))).toEqual([
    'missing-object Secret/other',
  ]);
});

test("a broker's pods have its own labels too, and any port", async () => {
  const kafka = { template: { pod: { metadata: { labels: { tier: 'queue' } } } } };
  const brokers = { team: 'shop', tier: 'queue', 'strimzi.io/broker-role': 'true' };
  const graph = graphOf([
    make('Kafka.kafka.strimzi.io', 'events', { metadata: { labels: { team: 'shop' } }, spec: { kafka } }),
    make('RabbitmqCluster.rabbitmq.com', 'jobs'),
    service('kafka', brokers, [{ targetPort: 'tcp-internal' }]),
    service('mqtt', { 'app.kubernetes.io/name': 'jobs' }, [{ targetPort: 'mqtt' }]),
    service('lost', { 'app.kubernetes.io/name': 'job' }),
  ]);
  expect(await errorsOf(graph)).toEqual(['no-match Pod/{app.kubernetes.io/name=job}']);
});

test('no rule keeps a common label out of the index, which would make selectors try all pairs', () => {
  const common = parseSelector('app,name,k8s-app,app.kubernetes.io/name,app.kubernetes.io/instance');
  expect(graphOf([]).table.indexable(common)).toEqual(common);
});

test('a name that sops has encrypted is not taken for a Secret', () => {
  const spec = { secretTemplates: [{ name: 'ENC[AES256_GCM,data:aa==,type:str]' }] };
  expect(edgesOf(graphOf([make('SopsSecret.isindir.github.com', 'x', { spec })]))).toEqual([]);
});

test("Flagger's Services and primary pods, and a DeploymentConfig's pods, are expected", async () => {
  const targetRef = { apiVersion: 'apps/v1', kind: 'Deployment', name: 'web' };
  const graph = graphOf([
    deployment('web'),
    make('Canary.flagger.app', 'c', { spec: { targetRef } }),
    ...['web', 'web-canary', 'web-stable'].map((name) => ingress(name, name)),
    service('metrics', { app: 'web-primary' }),
    make('ServiceMonitor.monitoring.coreos.com', 'm', {
      spec: { selector: { matchLabels: { app: 'web-canary' } } },
    }),
    make('DeploymentConfig.apps.openshift.io', 'old', { spec: { template: template() } }),
    service('old', { deploymentconfig: 'old' }),
  ]);
  expect(await errorsOf(graph)).toEqual(['missing-object Service/web-stable']);
});

test("a Traefik route needs its Service's port, but not what other providers serve", async () => {
  const services = [
    { name: 'web', port: 81 },
    { name: 'api@internal' },
    { name: 't', kind: 'TraefikService' },
  ];
  const route = make('IngressRoute.traefik.io', 'r', { spec: { routes: [{ services }] } });
  expect(await errorsOf(graphOf([route, service('web')]))).toEqual(['missing-port Service/web 81']);
});

test('a pod needs the template of the devices that it claims', async () => {
  const web = deployment('web', { resourceClaims: [{ name: 'gpu', resourceClaimTemplateName: 'one-gpu' }] });
  expect(await errorsOf(graphOf([web]))).toEqual(['missing-object ResourceClaimTemplate/one-gpu']);
});

test('a claim template replaces the volume of its name', async () => {
  const volumes = ['data', 'logs'].map((name) => ({ name, persistentVolumeClaim: { claimName: name } }));
  const spec = { template: template({ volumes }), volumeClaimTemplates: [{ metadata: { name: 'data' } }] };
  expect((await checkReferences(graphOf([make('StatefulSet.apps', 's', { spec })]))).findings).toMatchObject([
    { field: 'spec.template.spec.volumes[1].persistentVolumeClaim.claimName' },
  ]);
});

test.each([
  ['every controller', {}, {}, ['Deployment/d', 'Job/j', 'Pod/p']],
  [
    'those that are annotated',
    { 'pod-policies.kyverno.io/autogen-controllers': 'Job' },
    {},
    ['Job/j', 'Pod/p'],
  ],
  ['none if it names Pods', {}, { names: ['*'] }, ['Pod/p']],
  ['no Pod that lacks an annotation', {}, { annotations: { 'team/*': 'a*' } }, []],
])('a Kyverno rule for Pods covers %s', (_, annotations, more, covered) => {
  const rules = [{ validate: {}, match: { any: [{ resources: { kinds: ['Pod'], ...more } }] } }];
  const graph = graphOf([
    make('ClusterPolicy.kyverno.io', 'p', { metadata: { annotations }, spec: { rules } }),
    deployment('d'),
    make('Job.batch', 'j', { spec: { template: template() } }),
    make('Pod', 'p'),
  ]);
  expect(edgesOf(graph)).toEqual(covered.map((id) => `/ClusterPolicy/p ENFORCES ${id}`));
});
