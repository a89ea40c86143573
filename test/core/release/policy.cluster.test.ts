import { describe, expect, test } from 'vitest';
import { noCluster } from '../../support/cluster.js';
import { actionsOf, configMap, TestApp, withResourcePolicy } from './support.js';

describe.skipIf(noCluster())('policy', () => {
  test('a read-only object must exist, and is never written or deleted', async () => {
    const app = await TestApp.create();
    const objects = [withResourcePolicy(configMap('theirs', { key: 'mine' }), { readOnly: true })];
    await expect(app.up(objects)).rejects.toMatchObject({ code: 'up/read-only-missing' });
    await app.plant(configMap('theirs'));
    const before = await app.configMaps();
    await app.up(objects);
    await app.down();
    expect(await app.configMaps()).toEqual(before);
  });

  test('only the owner writes a shared object, ownership passes on, and the last sharer deletes it', async () => {
    const first = await TestApp.create({ name: 'first' });
    const second = await TestApp.create({ name: 'second', namespace: first.namespace });
    const shared = (by) => [withResourcePolicy(configMap('common', { by }), { shared: true })];
    const writer = async () => (await first.live(configMap('common')))?.data.by;
    await first.up(shared('first'));
    await second.up(shared('second'));
    expect(actionsOf(await second.up(shared('second')))).toEqual({ 'ConfigMap/common': 'unchanged' });
    await first.down();
    expect(await writer()).toBe('first');
    await second.up(shared('second'));
    expect(await writer()).toBe('second');
    await second.down();
    expect(await writer()).toBeUndefined();
  });

  test('apply-once keeps live values: of some paths always, or of the whole object until its source changes', async () => {
    const app = await TestApp.create();
    const version = (key) => [
      withResourcePolicy(configMap('path', { once: key, key }), {
        applyOnce: [{ path: ['data', 'once'], when: 'always' }],
      }),
      withResourcePolicy(configMap('whole', { key }), { applyOnce: [{ path: [], when: 'drift' }] }),
    ];
    const data = async () => (await app.configMaps()).map((object) => object.data);
    await app.up(version('1'));
    await app.edit(configMap('path'), { data: { once: 'edited', key: 'edited' } });
    await app.edit(configMap('whole'), { data: { key: 'edited' } });
    await app.up(version('1'));
    expect(await data()).toEqual([{ once: 'edited', key: '1' }, { key: 'edited' }]);
    await app.up(version('2'));
    expect(await data()).toEqual([{ once: 'edited', key: '2' }, { key: '2' }]);
  });

  test('a change at a recreate path replaces the object', async () => {
    const app = await TestApp.create();
    const version = (data) => [withResourcePolicy(configMap('a', data), { recreateOn: [['data', 'key']] })];
    await app.up(version({ key: '1' }));
    expect(actionsOf(await app.up(version({ key: '1', more: 'x' })))).toEqual({ 'ConfigMap/a': 'update' });
    expect(actionsOf(await app.up(version({ key: '2' })))).toEqual({ 'ConfigMap/a': 'replace' });
  });
});
