import { describe, expect, test } from 'vitest';
import { noCluster } from '../../support/cluster.js';
import { configMap, deployment, envFromKey, TestApp, withResourcePolicy } from './support.js';

const reader = (name, more) => deployment(name, { ...envFromKey('settings', 'key'), ...more });

describe.skipIf(noCluster())('impact', () => {
  test('a broken reference is refused before any write, unless forced', async () => {
    const app = await TestApp.create();
    const refusal = await app.up([reader('web'), configMap('other')]).catch((error) => error);
    expect(refusal).toMatchObject({ code: 'graph/missing-object', at: { file: 'app.yaml', line: 1 } });
    expect(refusal.message).toMatch(/"web".*"settings"/);
    expect(await app.configMapNames()).toEqual([]);
    const forced = await app.up([reader('web')], { force: true });
    expect(forced.findings).toMatchObject([{ severity: 'warning', code: 'graph/missing-object' }]);
  });

  test('a reference to what only the cluster has holds', async () => {
    const app = await TestApp.create();
    await app.plant(configMap('settings'));
    expect((await app.up([reader('web')])).findings).toEqual([]);
  });

  test('an object or key that something else uses is not deleted, by up or by down', async () => {
    const app = await TestApp.create();
    await app.up([configMap('settings'), configMap('other')]);
    await app.plant(reader('neighbour'));
    const stillUsed = /ConfigMap\/settings would be deleted, but .*Deployment\/neighbour still uses it/;
    await expect(app.up([configMap('other')])).rejects.toThrow(stillUsed);
    await expect(app.down()).rejects.toThrow(stillUsed);
    await expect(app.up([configMap('settings', { renamed: 'x' })])).rejects.toThrow(
      /"neighbour".* key "key"/,
    );
    expect(await app.configMapNames()).toEqual(['other', 'settings']);
    await app.down({ force: true });
    expect(await app.configMapNames()).toEqual([]);
  });

  test("the app's own old Pods do not hold back the pruning of what they read", async () => {
    const app = await TestApp.create();
    const version = (name) => [
      configMap(name),
      deployment('web', { replicas: 1, ...envFromKey(name, 'key') }),
    ];
    await app.up(version('settings-1'), { wait: true });
    expect((await app.up(version('settings-2'), { wait: true })).findings).toEqual([]);
    expect(await app.configMapNames()).toEqual(['settings-2']);
  });

  test('says who reads a changed key and will not restart', async () => {
    const app = await TestApp.create();
    const volumes = [{ name: 'settings', configMap: { name: 'settings' } }];
    const mounting = (name, subPath) =>
      deployment(name, { volumes, volumeMounts: [{ name: 'settings', mountPath: '/etc/app', subPath }] });
    const others = [
      reader('by-env'),
      withResourcePolicy(reader('opted-out'), { restart: 'never' }),
      mounting('by-mount'),
      mounting('by-subpath', 'key'),
      deployment('other-key', envFromKey('settings', 'same')),
    ];
    await app.up([configMap('settings', { key: '1', same: 'x' }), reader('restarted'), ...others]);
    await app.plant(reader('neighbour'));
    const next = [
      configMap('settings', { key: '2', same: 'x' }),
      reader('restarted', { image: 'new' }),
      ...others,
    ];
    const { findings } = await app.diff(next);
    expect(findings.map(({ code, message }) => `${code} ${/Deployment\/(\S+)/.exec(message)[1]}`)).toEqual([
      'up/stale-reader neighbour',
      'up/stale-reader opted-out',
    ]);
  });

  test('what the user may not read is a warning', async () => {
    const admin = await TestApp.create();
    const rules = [{ apiGroups: ['*'], resources: ['secrets', 'leases', 'deployments'], verbs: ['*'] }];
    const cluster = await admin.cluster.account({ namespace: admin.namespace, rules });
    const app = await TestApp.create({ namespace: admin.namespace, cluster });
    const { findings } = await app.up([reader('web')]);
    expect(findings).toMatchObject([{ severity: 'warning', message: expect.stringContaining('ConfigMap') }]);
  });
});
