import { describe, expect, test } from 'vitest';
import { parseExternal } from '../../../../src/core/graph/address.js';
import { findUnused } from '../../../../src/core/graph/analyses/unused.js';
import { ReferenceTable } from '../../../../src/core/graph/table/table.js';
import {
  app,
  checkReferences,
  deployment,
  graphOf,
  ingress,
  make,
  reads,
  service,
  sourced,
  template,
} from '../../graph/fixtures.js';

const RBAC = 'rbac.authorization.k8s.io';
const reader = (secret) => deployment('web', reads('secret', secret, 'k'));
const severitiesIn = async (graph) => (await checkReferences(graph)).findings.map(({ severity }) => severity);
const severities = (objects, options?) => severitiesIn(graphOf(objects, options));

describe('a Secret that is made at run time', () => {
  const job = (container) =>
    make('Job.batch', 'setup', { spec: { template: template({ containers: [container] }) } });
  const role = (verbs) =>
    make(`Role.${RBAC}`, 'r', { rules: [{ resources: ['secrets'], resourceNames: ['tls'], verbs }] });

  test.each([
    [[job({ args: ['--secret-name=tls'] })], ['warning']],
    [
      [
        job({ envFrom: [{ configMapRef: { name: 's' } }] }),
        make('ConfigMap', 's', { data: { a: 'create tls' } }),
      ],
      ['warning'],
    ],
    [[role(['create'])], ['warning']],
    [[role(['get'])], ['error']],
    [[job({ args: ['--secret-name=tls-other'] })], ['error']],
    [[app('server', { args: ['tls'] })], ['error']],
    [[job({ args: ['tls'], envFrom: [{ secretRef: { name: 'tls' } }] })], ['error', 'error']],
  ])('%#', async (others, expected) => {
    expect(await severities([reader('tls'), ...others])).toEqual(expected);
  });
});

test.each([
  ['a pull Secret', [deployment('web', { imagePullSecrets: [{ name: 'registry' }] })], ['warning']],
  [
    'an idle policy',
    [make('NetworkPolicy.networking.k8s.io', 'p', { spec: { podSelector: { app: 'x' } } })],
    ['warning'],
  ],
  [
    'a configSecret',
    [make('Alertmanager.monitoring.coreos.com', 'a', { spec: { configSecret: 's' } })],
    ['warning'],
  ],
  [
    "a Service in another team's namespace",
    [app('web'), service('gpu/exporter', { app: 'exporter' })],
    ['warning'],
  ],
  ["CloudNativePG's certificates", [reader('db-replication'), make('Cluster.postgresql.cnpg.io', 'db')], []],
  [
    "a collector's account",
    [
      deployment('web', { serviceAccountName: 'otel-collector' }),
      make('OpenTelemetryCollector.opentelemetry.io', 'otel'),
    ],
    [],
  ],
  [
    "OpenShift's CA bundle",
    [
      deployment('web', reads('configMap', 'ca', 'ca-bundle.crt')),
      make('ConfigMap', 'ca', {
        metadata: { labels: { 'config.openshift.io/inject-trusted-cabundle': 'true' } },
      }),
    ],
    [],
  ],
  [
    "Flux's own repository, and an account of another cluster",
    [
      make('Kustomization.kustomize.toolkit.fluxcd.io', 'flux-system/apps', {
        spec: {
          sourceRef: { kind: 'GitRepository', name: 'flux-system' },
          kubeConfig: {},
          serviceAccountName: 'a',
        },
      }),
    ],
    [],
  ],
  [
    'a generated artifact',
    [
      make('Kustomization.kustomize.toolkit.fluxcd.io', 'apps', {
        spec: { sourceRef: { kind: 'ExternalArtifact', name: 'a' } },
      }),
      make('ArtifactGenerator.source.extensions.fluxcd.io', 'g', { spec: { artifacts: [{ name: 'a' }] } }),
    ],
    [],
  ],
])('%s is no error', async (_, objects, expected) => {
  expect(await severities(objects)).toEqual(expected);
});

test.each([
  ['view', ['gone'], ['error']],
  ['view', ['gone', 'default'], ['warning']],
  ['gone', ['default'], ['error']],
  ['gone', ['gone'], ['warning', 'warning']],
])('a binding of the role %s to %j', async (role, names, expected) => {
  const subjects = names.map((name) => ({ kind: 'ServiceAccount', name }));
  const binding = make(`RoleBinding.${RBAC}`, 'b', {
    roleRef: { kind: 'ClusterRole', name: role },
    subjects,
  });
  expect(await severities([binding])).toEqual(expected);
});

test.each([
  [{ name: 'limits', namespace: 'default' }, []],
  [{ name: 'limit', namespace: 'default' }, ['error']],
  [{ name: 'limit', namespace: 'default', parameterNotFoundAction: 'Allow' }, []],
  [{ name: 'limit' }, []],
])('the parameter %j of a policy', async (paramRef, expected) => {
  const policy = 'ValidatingAdmissionPolicy';
  const objects = [
    make(`${policy}.admissionregistration.k8s.io`, 'p', {
      spec: { paramKind: { apiVersion: 'v1', kind: 'ConfigMap' } },
    }),
    make(`${policy}Binding.admissionregistration.k8s.io`, 'b', { spec: { policyName: 'p', paramRef } }),
    make('ConfigMap', 'limits'),
  ];
  expect(await severities(objects)).toEqual(expected);
});

test('a claim needs its source until it is bound, and a CRD its conversion Service', async () => {
  const dataSource = { kind: 'PersistentVolumeClaim', name: 'gone' };
  expect(await severities([make('PersistentVolumeClaim', 'a', { spec: { dataSource } })])).toEqual(['error']);
  expect(
    await severities([make('PersistentVolumeClaim', 'a', { spec: { dataSource, volumeName: 'v' } })]),
  ).toEqual([]);
  const conversion = {
    strategy: 'Webhook',
    webhook: { clientConfig: { service: { name: 'gone', namespace: 'default' } } },
  };
  const crd = make('CustomResourceDefinition.apiextensions.k8s.io', 'a.example.com', {
    spec: { conversion },
  });
  expect(await severities([crd, app('web')])).toEqual(['error']);
});

test.each([
  ['Pod/*', service('kafka', { app: 'kafka' }), []],
  ['Pod/*', service('site', { app: 'webb' }), ['warning']],
  ['Pod/*', service('web', { app: 'web' }, [{ targetPort: 'gone' }]), ['error']],
  ['default/Pod/{app=kafka}', service('kafka', { app: 'kafka' }), []],
  ['default/Pod/{app=kafka}', service('site', { app: 'front' }), ['error']],
])('external %s, case %#', async (pattern, selector, expected) => {
  const external = parseExternal([pattern], new ReferenceTable());
  expect(await severities([app('web'), selector], { external })).toEqual(expected);
});

describe('a chart that was not rendered', () => {
  const release = make('HelmRelease.helm.toolkit.fluxcd.io', 'cache', {
    spec: { chart: { spec: { chart: 'redis' } } },
  });

  test.each([
    [reader('cache-redis'), []],
    [service('metrics', { 'app.kubernetes.io/name': 'redis' }), []],
    [reader('database'), ['error']],
    [service('web', { app: 'web' }), ['error']],
    [ingress('site', 'dashboard'), ['warning']],
  ])('excuses only what it could make, case %#', async (object, expected) => {
    expect(await severities([release, object])).toEqual(expected);
  });

  test('excuses nothing once it has been followed, unless it is listed as unseen', async () => {
    const graph = graphOf([reader('cache-redis')]);
    graph.upsert({ ...sourced(release), isFollowed: true });
    expect(await severitiesIn(graph)).toEqual(['error']);
    graph.unseen = [{ message: 'Offline.', at: {}, namespace: 'default', names: ['cache'] }];
    expect(await severitiesIn(graph)).toEqual([]);
  });
});

test('an object that is named in text, or found by a label, is not unused', () => {
  const labelled = (name, label) => make('ConfigMap', name, { metadata: { labels: { [label]: '1' } } });
  const graph = graphOf([
    ...['in-args', 'in-values', 'in-workflow', 'spare'].map((name) => make('ConfigMap', name)),
    labelled('dashboard', 'grafana_dashboard'),
    labelled('rules', 'my_rules'),
    app('web', { args: ['--configmap=$(NAMESPACE)/in-args'], env: [{ name: 'LABEL', value: 'my_rules' }] }),
    make('HelmRelease.helm.toolkit.fluxcd.io', 'r', { spec: { values: { existingConfigMap: 'in-values' } } }),
    make('WorkflowTemplate.argoproj.io', 'w', {
      spec: { volumes: [{ configMap: { name: 'in-workflow' } }] },
    }),
  ]);
  expect(findUnused(graph).map(({ name }) => name)).toEqual(['spare']);
});
