import pLimit from 'p-limit';
import { describe, expect, test } from 'vitest';
import { connectReader } from '../../../src/core/cluster/connect.js';
import { refOf } from '../../../src/core/cluster/writer.js';
import { healthOf } from '../../../src/core/health/rules.js';
import { eventually, noCluster, TestCluster } from '../../support/cluster.js';
import { configMap, deployment, secret, widgets } from './fixtures.js';

async function setUp() {
  const admin = new TestCluster();
  return { admin, namespace: await admin.freshNamespace(), cluster: await admin.connect() };
}

describe.skipIf(noCluster())('the client on a real API server', () => {
  test('a reader has no write verb, at run time either', async () => {
    const reader = await connectReader(new TestCluster());
    expect(['apply', 'create', 'update', 'patch', 'delete'].filter((verb) => verb in reader)).toEqual([]);
  });

  test('applies, with a dry run that stores nothing and a conflict that force overrides', async () => {
    const { admin, cluster, namespace } = await setUp();
    const ours = configMap(namespace, 'settings', { mode: 'ours' });
    expect((await cluster.apply(ours, { dryRun: true })).data).toEqual({ mode: 'ours' });
    expect(await cluster.get(refOf(ours))).toBeUndefined();

    await admin.apply(configMap(namespace, 'settings', { mode: 'theirs' }));
    await expect(cluster.apply(ours)).rejects.toMatchObject({
      reason: 'Conflict',
      causes: [{ field: '.data.mode' }],
    });
    expect((await cluster.apply(ours, { force: true })).data).toEqual({ mode: 'ours' });
  });

  test('an apply keeps every character, although the server reads its body as YAML', async () => {
    const { cluster, namespace } = await setUp();
    const codes = [...Array(0x100).keys(), 0x2028, 0x2029, 0xfeff, 0xfffe, 0xffff, 0x1f600];
    const entries = codes.map((code) => [`u${code}`, `a ${String.fromCodePoint(code)} b`]);
    const data = Object.fromEntries([...entries, ['__proto__', 'plain']]);
    const applied = await cluster.apply(configMap(namespace, 'constructor', data));
    expect(new Map(Object.entries(applied.data))).toEqual(new Map(Object.entries(data)));
    await expect(cluster.apply(configMap(namespace, '\ud800'))).rejects.toMatchObject({
      code: 'cluster/invalid-name',
    });
  });

  test('creates, updates, patches and deletes only what the caller expects to be there', async () => {
    const { cluster, namespace } = await setUp();
    const created = await cluster.create(configMap(namespace, 'a'));
    const ref = refOf(created);
    await expect(cluster.create(configMap(namespace, 'a'))).rejects.toMatchObject({
      reason: 'AlreadyExists',
    });
    expect((await cluster.patch(ref, { data: { x: '1' } })).data).toEqual({ x: '1' });
    await expect(cluster.update(created)).rejects.toMatchObject({ reason: 'Conflict' });
    await expect(cluster.delete(ref, { preconditions: { uid: 'other' } })).rejects.toMatchObject({
      reason: 'Conflict',
    });
    expect(await cluster.delete(ref, { preconditions: { uid: created.metadata.uid } })).toBe(true);
    expect(await cluster.delete(ref)).toBe(false);
  });

  test('lists past one page, and metadata alone', async () => {
    const { cluster, namespace } = await setUp();
    const names = Array.from({ length: 520 }, (_, index) => `n${index}`);
    await pLimit(16).map(names, (name) => cluster.create(configMap(namespace, name, { a: 'b' })));
    const fieldSelector = 'metadata.name!=kube-root-ca.crt';
    const { items } = await cluster.list(configMap('', ''), { namespace, fieldSelector, metadataOnly: true });
    expect(items.map(({ metadata }) => metadata.name)).toEqual(names.toSorted());
    expect(items[0]).toEqual({ apiVersion: 'v1', kind: 'ConfigMap', metadata: expect.anything() });
  });

  test('writes an object straight after its CustomResourceDefinition', async () => {
    const { admin, cluster, namespace } = await setUp();
    const { definition, widget } = widgets(namespace);
    expect(await cluster.get(refOf(widget))).toBeUndefined();
    await admin.applyForTest(definition);
    expect((await cluster.apply(widget)).metadata.uid).toBeDefined();
  });

  test('says which version the cluster serves instead', async () => {
    const { cluster, namespace } = await setUp();
    const old = { ...deployment(namespace, 'web'), apiVersion: 'extensions/v1beta1' };
    await expect(cluster.apply(old, { dryRun: true })).rejects.toMatchObject({
      reason: 'UnknownKind',
      next: 'It serves Deployment as apps/v1.',
    });
  });

  test.for([918273645, [918273645], { pin: 918273645 }])(
    'a refused Secret value is not quoted: %j',
    async (pin) => {
      const { cluster, namespace } = await setUp();
      const error = await cluster.apply(secret(namespace, 'pin', { pin })).catch((thrown) => thrown);
      expect(error).toMatchObject({ transient: false, message: expect.stringContaining('stringData.pin') });
      expect(error.message).not.toContain('918273645');
    },
  );

  test("passes on the server's warnings", async () => {
    const { cluster, namespace } = await setUp();
    const warnings: string[] = [];
    const web = deployment(namespace, 'web');
    Object.assign(web.spec.template.spec, { nodeSelector: { 'beta.kubernetes.io/os': 'linux' } });
    await cluster.apply(web, { dryRun: true, onWarning: (message) => warnings.push(message) });
    expect(warnings).toEqual([expect.stringMatching(/^spec\.template.*use "kubernetes\.io\/os" instead$/)]);
  });

  test('a name cannot address another path', async () => {
    const { cluster, namespace } = await setUp();
    for (const name of ['', '..', 'a/status']) {
      await expect(cluster.delete(refOf(configMap(namespace, name)))).rejects.toThrow(/cannot be the name/);
    }
  });

  test('forbidden says who may not do what', async () => {
    const { admin, namespace } = await setUp();
    const viewer = await (await admin.readOnlyAccount(namespace)).connect();
    await expect(viewer.create(configMap(namespace, 'a'))).rejects.toMatchObject({
      code: 'cluster/forbidden',
      message: expect.stringMatching(/User "system:serviceaccount:.*" cannot create resource "configmaps"/),
    });
  });

  test('health follows the real controllers', async () => {
    const { cluster, namespace } = await setUp();
    const web = await cluster.apply(deployment(namespace, 'web'));
    expect(healthOf(web).state).toBe('progressing');
    await cluster.apply(deployment(namespace, 'bad', { image: 'unpullable' }));
    await eventually(async () => {
      expect(healthOf(await cluster.get(refOf(web))).state).toBe('healthy');
      const pods = await cluster.list(
        { apiVersion: 'v1', kind: 'Pod' },
        { namespace, labelSelector: 'app=bad' },
      );
      expect(pods.items.map(healthOf)).toEqual([
        { state: 'failed', message: 'container bad: ImagePullBackOff: Back-off pulling image' },
      ]);
    });
  });
});
