import { describe, expect, test } from 'vitest';
import { eventually, noCluster, uniqueName } from '../../support/cluster.js';
import { actionsOf, configMap, deployment, TestApp, withResourcePolicy } from './support.js';
import { tap } from './tap.js';

/** An app and its rival in one namespace. `meanwhile` runs just before the app's next such request lands. */
async function rivals() {
  const rival = await TestApp.create({ name: 'rival' });
  let trap = {};
  const { cluster } = await tap(rival.cluster, {
    async onRequest({ method, url, isWrite }) {
      if (!isWrite || method !== trap.method || url.includes('/secrets')) return;
      const { work } = trap;
      trap = {};
      await work();
    },
  });
  const app = await TestApp.create({ namespace: rival.namespace, cluster });
  const meanwhile = (method, work) => {
    trap = { method, work };
  };
  return { app, rival, meanwhile };
}

describe.skipIf(noCluster())('between the plan and a write', () => {
  const ours = configMap('contested', { of: 'app' });
  const theirs = configMap('contested', { of: 'rival' });

  test.each([
    ['another app', (rival) => rival.up([theirs]), 'up/owned-elsewhere'],
    ['somebody else', (rival) => rival.plant(theirs), 'up/unowned'],
  ])('an object that %s creates is neither overwritten nor pruned', async (_who, create, code) => {
    const { app, rival, meanwhile } = await rivals();
    meanwhile('PATCH', () => create(rival));
    await expect(app.up([ours])).rejects.toMatchObject({ code });
    await app.down();
    expect((await app.live(theirs)).data).toEqual(theirs.data);
  });

  test.each([
    ['updated', 'PATCH', configMap('contested', { of: 'app', more: '1' }), {}],
    ['replaced', 'DELETE', configMap('contested', { of: 'other' }), { recreateOn: [['data', 'of']] }],
  ])('an object that another app adopts is not %s', async (_how, method, changed, policy) => {
    const { app, rival, meanwhile } = await rivals();
    await app.up([ours]);
    meanwhile(method, () => rival.up([theirs], { adopt: true }));
    await expect(app.up([withResourcePolicy(changed, policy)])).rejects.toMatchObject({
      code: 'up/owned-elsewhere',
    });
    expect((await app.live(theirs)).data).toEqual(theirs.data);
  });

  test.each([
    ['adopts', {}, { adopt: true }],
    ['starts to share', { shared: true }, {}],
  ])('an object that another app %s is not deleted', async (_how, policy, consent) => {
    const { app, rival, meanwhile } = await rivals();
    await app.up([withResourcePolicy(ours, policy)]);
    meanwhile('DELETE', () => rival.up([withResourcePolicy(theirs, policy)], consent));
    await app.down();
    expect((await app.live(theirs)).metadata.labels['keelson.dev/app']).toBe('rival');
    expect((await app.ledger()).exists).toBe(false);
  });

  test('a change that leaves the owner as it is stops nothing', async () => {
    const { app, rival, meanwhile } = await rivals();
    await app.up([ours]);
    const annotate = (note) => () => rival.edit(ours, { metadata: { annotations: { note } } });
    meanwhile('PATCH', annotate('1'));
    await app.up([theirs]);
    expect((await app.live(ours)).data).toEqual(theirs.data);
    meanwhile('DELETE', annotate('2'));
    await app.down();
    expect(await app.configMapNames()).toEqual([]);
  });

  test('the ServiceAccount that a new namespace gets by itself may be in the sources', async () => {
    const { rival } = await rivals();
    const namespace = uniqueName('new');
    const account = { apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name: 'default' } };
    const { cluster } = await tap(rival.cluster, {
      async onRequest({ url, isWrite }) {
        if (!isWrite || !url.includes('/serviceaccounts')) return;
        await eventually(() => rival.cluster.kubectl(['get', 'serviceaccount/default', '-n', namespace]));
      },
    });
    const app = await TestApp.create({ namespace, cluster });
    await app.up([{ apiVersion: 'v1', kind: 'Namespace', metadata: { name: namespace } }, account]);
    expect((await app.live(account)).metadata.labels['keelson.dev/app']).toBe('app');
    await app.down({ deleteData: true });
  });
});

describe.skipIf(noCluster())('while the question is open', () => {
  test('what starts to use an object keeps it from being deleted', async () => {
    const app = await TestApp.create();
    await app.up([configMap('settings')]);
    const user = deployment('late', { envFrom: [{ configMapRef: { name: 'settings' } }] });
    await expect(app.down({ confirm: () => app.plant(user) })).rejects.toThrow('still uses it');
    expect(await app.configMapNames()).toEqual(['settings']);
  });

  test('a plan that changes is confirmed again, and one that does not is not', async () => {
    const app = await TestApp.create();
    await app.up([configMap('a')]);
    let questions = 0;
    async function confirm() {
      if (++questions === 1) await app.api.delete(app.ref(configMap('a')));
    }
    const result = await app.up([configMap('a'), configMap('b')], { confirm });
    expect(questions).toBe(2);
    expect(actionsOf(result)).toEqual({ 'ConfigMap/a': 'create', 'ConfigMap/b': 'create' });
  });
});
