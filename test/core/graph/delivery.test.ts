import { describe, expect, test } from 'vitest';
import { compareFindings } from '../../../src/core/checks/compare.js';
import { usersOf } from '../../../src/core/graph/analyses/users.js';
import { applyOrder } from '../../../src/core/graph/order.js';
import { referrerReads, targetReads } from '../../../src/core/graph/reads.js';
import { Graph } from '../../../src/core/graph/store/graph.js';
import { deleteWithOwned, layOver } from '../../../src/core/graph/store/overlay.js';
import type { SourcedObject } from '../../../src/core/objects/object.js';
import {
  checkReferences,
  deployment,
  graphOf,
  liveGraphOf,
  make,
  ownedBy,
  reads,
  service,
  sourced,
  template,
} from './fixtures.js';

const settings = (data: object) => make('ConfigMap', 'settings', { data });
const web = deployment('web', reads('configMap', 'settings', 'a'));

describe('apply order', () => {
  const kindsOf = (objects: SourcedObject[]) =>
    applyOrder(objects).map((wave) => wave.map(({ object }) => object.kind));

  test('puts namespaces, CRDs, creators and targets first, and webhooks last', () => {
    const names = { kind: 'Certificate' };
    const objects = [
      make('ValidatingWebhookConfiguration.admissionregistration.k8s.io', 'hook'),
      deployment('shop/web', reads('secret', 'tls', 'tls.crt')),
      service('shop/web', { app: 'web' }),
      make('Certificate.cert-manager.io', 'shop/c', { spec: { secretName: 'tls' } }),
      make('CustomResourceDefinition.apiextensions.k8s.io', 'crd', {
        spec: { group: 'cert-manager.io', names },
      }),
      make('Namespace', 'shop'),
    ];
    expect(kindsOf(objects.map(sourced))).toEqual([
      ['CustomResourceDefinition', 'Namespace'],
      ['Service', 'Certificate'],
      ['Deployment'],
      ['ValidatingWebhookConfiguration'],
    ]);
  });

  test("lets the author's order win over a reference", () => {
    const first = sourced(web);
    expect(kindsOf([{ ...sourced(settings({})), after: [[first]] }, first])).toEqual([
      ['Deployment'],
      ['ConfigMap'],
    ]);
  });

  test('keeps a cycle in one wave', () => {
    const claim = make('PersistentVolumeClaim', 'c', { spec: { volumeName: 'v' } });
    const volume = make('PersistentVolume', 'v', { spec: { claimRef: { name: 'c', namespace: 'default' } } });
    expect(kindsOf([claim, volume].map(sourced))).toEqual([['PersistentVolumeClaim', 'PersistentVolume']]);
  });
});

describe('what to read', () => {
  const spelled = (list: ReturnType<typeof targetReads>) =>
    list.map(({ kind, namespace = '*' }) => `${namespace}/${kind}`);

  test('for references: their targets, and what may create them', () => {
    const list = spelled(targetReads(new Graph(), [deployment('shop/web', reads('secret', 's', 'k'))]));
    expect(list).toEqual(expect.arrayContaining(['shop/Secret', 'shop/ServiceAccount', 'shop/Certificate']));
    expect(list).not.toContain('shop/Deployment');
  });

  test('for users: the kinds that can name the object, in the namespaces that can reach it', () => {
    const list = spelled(referrerReads(new Graph(), [service('shop/web')]));
    expect(list).toEqual(expect.arrayContaining(['shop/Ingress', '*/HTTPRoute', '/APIService']));
    expect(list).not.toContain('*/Deployment');
  });
});

describe('a change over a live graph', () => {
  async function checkChange(graph: Graph, { apply = [], remove = [] }) {
    const before = await checkReferences(graph);
    deleteWithOwned(graph, remove);
    layOver(graph, apply);
    return compareFindings(before.findings, (await checkReferences(graph)).findings);
  }

  test('that drops a key in use breaks its user, while old faults are not its own', async () => {
    const graph = liveGraphOf([web, settings({ a: '' }), service('lost', { app: 'none' })]);
    const { unchanged, introduced } = await checkChange(graph, { apply: [sourced(settings({ b: '' }))] });
    expect(unchanged).toHaveLength(1);
    expect(introduced).toMatchObject([
      { holder: 'default/Deployment/web', code: 'graph/missing-key', part: 'a' },
    ]);
  });

  test('that relabels a workload strands its Service, although the old Pods still match', async () => {
    const replicas = make('ReplicaSet.apps', 'r', { metadata: ownedBy(web), spec: { template: template() } });
    const pod = make('Pod', 'p', {
      metadata: { labels: { app: 'web', role: 'leader' }, ...ownedBy(replicas) },
    });
    const services = [service('web', { app: 'web' }), service('leader', { role: 'leader' })];
    const graph = liveGraphOf([deployment('web'), replicas, pod, ...services]);
    const { introduced } = await checkChange(graph, {
      apply: [sourced(deployment('web', {}, { app: 'shop' }))],
    });
    expect(introduced.map(({ holder }) => holder)).toEqual(['default/Service/web']);
  });

  test('that deletes a workload takes its Pods too, and strands its Service', async () => {
    const pod = make('Pod', 'p', { ...template(), metadata: { labels: { app: 'web' }, ...ownedBy(web) } });
    const graph = liveGraphOf([deployment('web'), pod, service('web', { app: 'web' })]);
    const { introduced } = await checkChange(graph, { apply: [], remove: [graph.addressOf(web)] });
    expect(introduced).toMatchObject([{ holder: 'default/Service/web', code: 'graph/no-match' }]);
  });
});

test('users are told apart by key, and by whether they see a change', () => {
  const volumes = [{ name: 'v', configMap: { name: 'settings' } }];
  const graph = graphOf([
    web,
    deployment('copies', { volumes, containers: [{ volumeMounts: [{ name: 'v', subPath: 'a' }] }] }),
    deployment('mounts', { volumes }),
  ]);
  const uses = (key: string) => {
    return usersOf(graph, graph.addressOf(settings({})), [key]).map(
      ({ referrer, use }) => `${referrer.name} ${use}`,
    );
  };
  expect(uses('a')).toEqual(['copies subPath', 'mounts mount', 'web env']);
  expect(uses('b')).toEqual(['copies subPath', 'mounts mount']);
});
