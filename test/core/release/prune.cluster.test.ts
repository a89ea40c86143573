import { describe, expect, onTestFinished, test } from 'vitest';
import { history, status } from '../../../src/core/release/status.js';
import { kubeconfigFile, noCluster, TestCluster, uniqueName } from '../../support/cluster.js';
import { crd } from '../../support/crd.js';
import { actionsOf, claim, configMap, deployment, TestApp, withResourcePolicy } from './support.js';

const namespace = (name) => ({ apiVersion: 'v1', kind: 'Namespace', metadata: { name } });

describe.skipIf(noCluster())('pruning', () => {
  test('A, B, A keeps the UID of every object that both have', async () => {
    const app = await TestApp.create();
    const version = (name) => [
      configMap('common', { name }),
      deployment('web', { image: name }),
      configMap(name),
    ];
    const uids = () =>
      Promise.all(
        version('a')
          .slice(0, 2)
          .map(async (it) => (await app.live(it)).metadata.uid),
      );
    await app.up(version('a'));
    const first = await uids();
    await app.up(version('b'));
    expect(await app.configMapNames()).toEqual(['b', 'common']);
    expect((await app.up(version('a'))).revision).toBe(3);
    expect(await app.configMapNames()).toEqual(['a', 'common']);
    expect(await uids()).toEqual(first);
  });

  test('a failed apply prunes nothing, and the next run prunes what both left', async () => {
    const app = await TestApp.create();
    await app.up([configMap('old')]);
    // Each passes the dry run alone, but only one can have the port.
    const probe = `create service nodeport probe --tcp=80 -n ${app.namespace} -o=json`;
    const { json: taken } = await app.cluster.kubectl(probe.split(' '));
    await app.api.delete(app.ref(taken));
    const spec = { type: 'NodePort', ports: [{ port: 80, nodePort: taken.spec.ports[0].nodePort }] };
    const rivals = ['one', 'two'].map((name) => ({
      apiVersion: 'v1',
      kind: 'Service',
      metadata: { name },
      spec,
    }));
    await expect(app.up([configMap('half'), ...rivals])).rejects.toThrow(
      /Cannot create .* already allocated/,
    );
    expect(await app.configMapNames()).toEqual(['half', 'old']);
    await app.up([configMap('new')]);
    expect(await app.configMapNames()).toEqual(['new']);
    expect(await app.listed()).toEqual(['new']);
  });

  test("an unhealthy revision shows its Pod's reason and events, prunes nothing, and can be rolled back", async () => {
    const app = await TestApp.create();
    await app.up([deployment('web', { replicas: 1 }), configMap('old')], { wait: true });
    const broken = [deployment('web', { replicas: 1, image: 'unpullable' }), configMap('new')];
    const failure = await app.up(broken, { wait: true, timeoutMs: 6000 }).catch((error) => error);
    expect(failure.message).toMatch(
      /Deployment\/web is not healthy after 6 s.*\nPod web-.*ImagePullBackOff.*\n {2}Event /s,
    );
    expect(await app.configMapNames()).toEqual(['new', 'old']);
    expect((await status(app.session)).healthy).toBe(false);

    await app.rollback(undefined, { wait: true });
    expect(await app.configMapNames()).toEqual(['old']);
    expect((await status(app.session)).healthy).toBe(true);
    expect((await history(app.session)).revisions).toMatchObject([
      { revision: 1, status: 'succeeded' },
      { revision: 2, status: 'failed', restorable: false },
      { revision: 3, status: 'succeeded', note: 'rolled back to revision 1' },
    ]);
    await expect(app.rollback(2)).rejects.toThrow('no revision 2 that succeeded');
  });

  test('an object that was made again by somebody else is not deleted, even with the labels', async () => {
    const app = await TestApp.create();
    await app.up([configMap('a'), configMap('stays')]);
    const { labels } = (await app.live(configMap('a'))).metadata;
    await app.api.delete(app.ref(configMap('a')));
    await app.plant(configMap('a', {}, { labels }));
    await app.up([configMap('stays')]);
    expect(await app.configMapNames()).toEqual(['a', 'stays']);
    expect(await app.listed()).toEqual(['stays']);
  });

  test('an object that was restored from a backup is listed anew by an unchanged run', async () => {
    const app = await TestApp.create();
    await app.up([configMap('a')]);
    const { labels } = (await app.live(configMap('a'))).metadata;
    await app.api.delete(app.ref(configMap('a')));
    await app.plant(configMap('a', undefined, { labels }));
    expect((await app.up([configMap('a')])).revision).toBe(1);
    await app.down();
    expect(await app.configMapNames()).toEqual([]);
  });

  test('a deletion that is refused, or held by a finalizer, stays listed', async () => {
    const app = await TestApp.create();
    await app.up([
      configMap('held', {}, { finalizers: ['example.com/hold'] }),
      configMap('stays'),
      { apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name: 'web' } },
    ]);
    const rules = [
      { apiGroups: ['*'], resources: ['*'], verbs: ['get', 'list'] },
      { apiGroups: ['*'], resources: ['secrets', 'leases', 'configmaps'], verbs: ['*'] },
    ];
    const cluster = await app.cluster.account({ namespace: app.namespace, rules });
    const limited = await TestApp.create({ namespace: app.namespace, cluster });
    await expect(limited.up([configMap('stays')])).rejects.toThrow(/Cannot delete .*ServiceAccount\/web/);
    expect(await app.listed()).toEqual(['held', 'stays', 'web']);
    await app.edit(configMap('held'), { metadata: { finalizers: null } });
    await app.up([configMap('stays')]);
    expect(await app.listed()).toEqual(['stays']);
  });

  test('an object that moves to another name of the same cluster is not pruned', async () => {
    const { fields } = new TestCluster();
    const app = await TestApp.create({
      cluster: new TestCluster(kubeconfigFile(fields, { ...fields, context: 'alias' })),
    });
    await app.up([configMap('a')]);
    await app.up([{ ...withResourcePolicy(configMap('a')), cluster: 'alias' }]);
    expect([await app.configMapNames(), await app.listed()]).toEqual([['a'], ['a']]);
  });

  test('an object in a cluster that is out of reach stays listed, and blocks only the end of down', async () => {
    const { fields } = new TestCluster();
    const app = await TestApp.create({
      cluster: new TestCluster(kubeconfigFile(fields, { ...fields, context: 'far' })),
    });
    await app.up([{ ...withResourcePolicy(configMap('far')), cluster: 'far' }]);
    const elsewhere = await TestApp.create({ namespace: app.namespace });
    expect(await elsewhere.up([configMap('near')])).toMatchObject({
      findings: [{ severity: 'warning' }],
      kept: [{ cluster: 'far' }],
    });
    expect(await status(elsewhere.session)).toMatchObject({
      healthy: true,
      objects: [{ cluster: 'far', state: 'unknown', retired: true }, { state: 'healthy' }],
    });
    await expect(elsewhere.down()).rejects.toThrow(/Cannot delete far:/);
    expect([await app.configMapNames(), await app.listed()]).toEqual([['far'], ['far']]);
    await app.down();
    expect(await app.configMapNames()).toEqual([]);
  });

  test('an empty source prunes only on request', async () => {
    const app = await TestApp.create();
    await app.up([configMap('a')]);
    await expect(app.up([])).rejects.toMatchObject({ code: 'up/empty' });
    expect(actionsOf(await app.up([], { allowEmpty: true }))).toEqual({ 'ConfigMap/a': 'delete' });
  });

  test('namespaces and CRDs come before their users, and like claims go only with --delete-data', async () => {
    const name = uniqueName('own');
    const app = await TestApp.create({ namespace: name });
    const group = `${name}.example.com`;
    const widget = { apiVersion: `${group}/v1`, kind: 'Widget', metadata: { name: 'w' } };
    const protectedObjects = [claim('data'), crd(group, 'Widget'), namespace(name)];
    onTestFinished(() => Promise.all(protectedObjects.map((object) => app.api.delete(app.ref(object)))));
    await app.up([widget, ...protectedObjects]);

    const withoutThem = await app.up([widget], { deleteData: true, wait: true });
    expect(actionsOf(withoutThem)).toEqual({
      'Widget/w': 'unchanged',
      'PersistentVolumeClaim/data': 'delete',
    });
    await app.up([widget, claim('data')]);
    expect((await app.down()).kept).toHaveLength(3);
    expect(await app.listed()).toEqual(['data', name, `widgets.${group}`]);

    await app.plant(configMap('foreign'));
    await expect(app.down({ deleteData: true })).rejects.toThrow(/also delete .*ConfigMap\/foreign/);
    await app.down({ deleteData: true, force: true, wait: true });
    for (const object of protectedObjects) expect(await app.live(object)).toBeUndefined();
  });

  test('lifetimes: `app` outlives revisions, and `forever` outlives the app', async () => {
    const app = await TestApp.create();
    await app.up([
      withResourcePolicy(configMap('app'), { lifetime: 'app' }),
      withResourcePolicy(configMap('forever'), { lifetime: 'forever' }),
    ]);
    await app.up([configMap('other')]);
    expect(await app.configMapNames()).toEqual(['app', 'forever', 'other']);
    await app.down();
    expect((await app.configMaps()).map(({ metadata }) => [metadata.name, metadata.labels])).toEqual([
      ['forever', undefined],
    ]);
    expect((await app.ledger()).exists).toBe(false);
  });
});
