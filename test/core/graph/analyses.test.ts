import { describe, expect, test } from 'vitest';
import { resolveId } from '../../../src/core/graph/address.js';
import { accessOf } from '../../../src/core/graph/analyses/access.js';
import { findCycles } from '../../../src/core/graph/analyses/cycles.js';
import { type ImpactOptions, impactOf, resolveEdgeTypes } from '../../../src/core/graph/analyses/impact.js';
import { countLabels } from '../../../src/core/graph/analyses/label-counts.js';
import { findOrphans } from '../../../src/core/graph/analyses/orphans.js';
import { searchIndexOf } from '../../../src/core/graph/analyses/search.js';
import { stronglyConnected } from '../../../src/core/graph/analyses/strongly-connected.js';
import { findUnused } from '../../../src/core/graph/analyses/unused.js';
import {
  deployment,
  graphOf,
  ingress,
  liveGraphOf,
  make,
  ownedBy,
  reads,
  service,
  short,
  template,
} from './fixtures.js';

const RBAC = 'rbac.authorization.k8s.io';
const shop = graphOf([
  make('Namespace', 'default'),
  make('Certificate.cert-manager.io', 'tls', { spec: { secretName: 'tls' } }),
  deployment('web', reads('secret', 'tls', 'tls.crt')),
  service('web', { app: 'web' }),
  ingress('site', 'web'),
]);

describe('impact', () => {
  const reached = (id: string, options?: ImpactOptions) =>
    impactOf(shop, resolveId(shop, id), options).map((each) => short(each.id));

  test('gives each path, through an object that a controller will create', () => {
    const last = impactOf(shop, 'default/Certificate/tls').at(-1);
    expect(last?.path.map(short)).toEqual([
      'Certificate/tls',
      'Secret/tls',
      'Deployment/web',
      'Service/web',
      'Ingress/site',
    ]);
    expect(last).toMatchObject({ depth: 4, via: 'ROUTES_TO' });
  });

  test('heeds depth, direction and edge types', () => {
    expect(reached('secret/tls', { depth: 1 })).toEqual(['Deployment/web']);
    expect(reached('svc/web', { direction: 'both', depth: 1 })).toEqual(['Deployment/web', 'Ingress/site']);
    const edgeTypes = resolveEdgeTypes(shop, ['uses_secret', 'CREATES']);
    expect(reached('deploy/web', { direction: 'dependencies', edgeTypes })).toEqual([
      'Secret/tls',
      'Certificate/tls',
    ]);
    expect(() => resolveEdgeTypes(shop, ['SELECT'])).toThrow('not an edge type');
  });

  test('of a Namespace is all that it holds', () => {
    expect(reached('ns/default', { depth: 1 })).toHaveLength(4);
  });
});

describe('ids as users type them', () => {
  const graph = graphOf([
    deployment('a/web'),
    deployment('b/web'),
    make('ConfigMap', 'a/c'),
    make(`ClusterRole.${RBAC}`, 'system:x'),
  ]);

  test.each([
    ['cm/c', undefined, 'a/ConfigMap/c'],
    ['c', undefined, 'a/ConfigMap/c'],
    ['deployments.apps/web', 'b', 'b/Deployment/web'],
    ['a/deploy/web', undefined, 'a/Deployment/web'],
    ['clusterrole/system:x', 'a', '/ClusterRole/system:x'],
  ])('%s', (text, namespace, id) => expect(resolveId(graph, text, namespace)).toBe(id));

  test.each([
    ['deploy/web', 'Give the whole id, such as a/Deployment/web or b/Deployment/web.'],
    ['deploy/wen', 'Did you mean a/Deployment/web?'],
    ['deplyo/web', 'Did you mean "deploy"?'],
  ])('%s is refused', (text, next) =>
    expect(() => resolveId(graph, text)).toThrow(expect.objectContaining({ next })),
  );
});

test('orphans follow KubeAtlas', () => {
  const graph = graphOf([
    make('Pod', 'alone'),
    make('Pod', 'kept', { metadata: ownedBy(deployment('web')) }),
    make('ReplicaSet.apps', 'r'),
    make('ConfigMap', 'c'),
  ]);
  expect(findOrphans(graph)).toEqual([
    { id: 'default/Pod/alone', reason: 'standalone_pod' },
    { id: 'default/ReplicaSet/r', reason: 'orphan' },
  ]);
});

describe('unused', () => {
  const objects = [
    deployment('web', reads('configMap', 'used', 'k')),
    make('StatefulSet.apps', 'db', {
      spec: { template: template(), volumeClaimTemplates: [{ metadata: { name: 'data' } }] },
    }),
    ...['used', 'idle', 'kube-root-ca.crt'].map((name) => make('ConfigMap', name)),
    ...['data-db-0', 'idle'].map((name) => make('PersistentVolumeClaim', name)),
    make('Secret', 'release', { type: 'helm.sh/release.v1' }),
    make('Secret', 'ledger', { type: 'keelson.dev/ledger' }),
    make(`ClusterRole.${RBAC}`, 'part', { metadata: { labels: { [`${RBAC}/aggregate-to-view`]: 'true' } } }),
    make(`Role.${RBAC}`, 'idle'),
  ];

  test('leaves out what the cluster and its controllers use', () => {
    expect(findUnused(graphOf(objects)).map(({ id }) => short(id))).toEqual([
      'ConfigMap/idle',
      'PersistentVolumeClaim/idle',
      'Role/idle',
    ]);
  });

  test('says nothing where the users could not be read', () => {
    expect(findUnused(liveGraphOf(objects, ['CronJob'])).map(({ id }) => short(id))).toEqual(['Role/idle']);
  });
});

describe('cycles', () => {
  test('are named by category, and a StatefulSet with its Service is none', () => {
    const waits = (name: string, other: string, metadata?: object) => {
      return make('Kustomization.kustomize.toolkit.fluxcd.io', name, {
        metadata,
        spec: { dependsOn: [{ name: other }] },
      });
    };
    const hook = deployment('hook', reads('secret', 'cert', 'k'), {});
    const graph = graphOf([
      ...[waits('a', 'b'), waits('b', 'a'), waits('c', 'a')],
      ...[waits('x', 'z'), waits('z', 'x', { annotations: { 'kubeatlas.io/intentional-cycle': 'true' } })],
      ...[hook, make('Secret', 'cert', { metadata: ownedBy(hook) })],
      ...[
        make('StatefulSet.apps', 'db', { spec: { serviceName: 'db', template: template() } }),
        service('db', { app: 'web' }),
      ],
    ]);
    expect(findCycles(graph).map(({ members, category }) => short(`${members} ${category}`))).toEqual([
      'Deployment/hook,Secret/cert bootstrap-cert',
      'Kustomization/a,Kustomization/b unknown',
      'Kustomization/x,Kustomization/z intentional',
    ]);
  });

  test('a ring of 100,000 does not overflow the stack', () => {
    const components = stronglyConnected([0], (vertex) => [(vertex + 1) % 100_000]);
    expect(components.map(({ length }) => length)).toEqual([100_000]);
  });
});

describe('access', () => {
  const rules = [{ verbs: ['get'], resources: ['pods'] }];
  const bind = (kind: string, role: string, subject: object) => {
    return make(`${kind}.${RBAC}`, role, {
      roleRef: { kind: 'ClusterRole', name: role },
      subjects: [subject],
    });
  };
  const graph = graphOf([
    deployment('web', { serviceAccountName: 'ci' }),
    make(`ClusterRole.${RBAC}`, 'whole', {
      aggregationRule: { clusterRoleSelectors: [{ matchLabels: { in: 'whole' } }] },
    }),
    make(`ClusterRole.${RBAC}`, 'part', { metadata: { labels: { in: 'whole' } }, rules }),
    bind('RoleBinding', 'whole', { kind: 'ServiceAccount', name: 'ci' }),
    bind('ClusterRoleBinding', 'view', { kind: 'Group', name: 'system:serviceaccounts:default' }),
    bind('ClusterRoleBinding', 'edit', { kind: 'Group', name: 'system:serviceaccounts:other' }),
  ]);

  test("of a workload is its account's, by groups and aggregation too", () => {
    expect(accessOf(graph, 'default/Deployment/web').grants).toMatchObject([
      { role: '/ClusterRole/view', namespace: undefined, rules: undefined },
      { role: '/ClusterRole/whole', namespace: 'default', rules },
    ]);
  });

  test('to a role counts the roles that include it', () => {
    expect(accessOf(graph, '/ClusterRole/part').grants).toMatchObject([
      { subjects: ['default/ServiceAccount/ci'] },
    ]);
  });
});

test('search takes words, kinds and labels, and puts the best name first', () => {
  const labelled = { metadata: { labels: { team: 'Web' } } };
  const nodes = graphOf([
    make('Secret', 'a', labelled),
    make('ServiceAccount', 'my-web'),
    service('web'),
    service('n/webs'),
  ]).nodes();
  const found = (query: string) =>
    searchIndexOf(nodes)
      .search(query)
      .map(({ name }) => name);
  expect(found('WEB')).toEqual(['web', 'webs', 'my-web', 'a']);
  expect(found('kind:service ns:def')).toEqual(['web']);
  expect(found('web team=')).toEqual(['a']);
  expect(found('kind:s my')).toEqual(['my-web']);
  expect(found(' ')).toEqual(['a', 'web', 'my-web', 'webs']);
  // The end of one object's text and the start of the next make no match.
  expect(found('webweb')).toEqual([]);
  expect(countLabels(nodes)).toEqual([
    { key: 'team', resourceCount: 1, values: [{ value: 'Web', count: 1 }] },
  ]);
});

test('access says when bindings could not be read', () => {
  const isPartial = (unread: string[]) =>
    accessOf(liveGraphOf([], unread), 'default/ServiceAccount/a').partial;
  expect([[], ['RoleBinding'], ['ClusterRoleBinding']].map(isPartial)).toEqual([false, true, true]);
});
