import { describe, expect, test } from 'vitest';
import { noCluster } from '../../support/cluster.js';
import { actionsOf, annotated, configMap, deployment, envFromKey, secret, TestApp } from './support.js';

const settings = (key) => configMap('settings', { key, other: 'same' });
const reader = (name, container?) => deployment(name, { ...envFromKey('settings', 'key'), ...container });
const withPolicy = (object, policy) => annotated(object, { 'keelson.dev/policy': policy });

function mounting(name, subPath?, items?) {
  const volumes = [{ name: 'settings', configMap: { name: 'settings', items } }];
  return deployment(name, { volumes, volumeMounts: [{ name: 'settings', mountPath: '/etc/app', subPath }] });
}

async function restartsOf(app, name) {
  return (await app.live(deployment(name))).spec.template.metadata.annotations?.['keelson.dev/restarts'];
}

describe.skipIf(noCluster())('a change of configuration', () => {
  test('restarts the workloads that would not see it, and those that ask for it', async () => {
    const app = await TestApp.create();
    const workloads = [
      reader('by-env'),
      deployment('by-env-from', { envFrom: [{ configMapRef: { name: 'settings', optional: true } }] }),
      mounting('by-sub-path', 'key'),
      withPolicy(mounting('asking'), 'restart'),
      mounting('by-mount'),
      mounting('renamed', 'conf', [{ key: 'key', path: 'conf/app.ini' }]),
      mounting('other-sub-path', 'other'),
      deployment('other-key', envFromKey('settings', 'other')),
      withPolicy(reader('opted-out'), 'no-restart'),
    ];
    await app.up([settings('1'), ...workloads]);
    const { changes } = await app.up([settings('2'), ...workloads]);
    const notes = changes
      .filter(({ action }) => action === 'update')
      .map(({ id, note }) => [id.split('/')[2], note]);
    const restart = 'restarts to read ConfigMap/settings';
    expect(Object.fromEntries(notes)).toEqual({
      settings: 'its files will update in Deployment/by-mount, Deployment/other-sub-path',
      'by-env': restart,
      'by-env-from': restart,
      'by-sub-path': restart,
      renamed: restart,
      asking: restart,
    });
  });

  test('restarts once for each change, each repair of drift and each rollback', async () => {
    const app = await TestApp.create();
    const counts = [];
    for (const step of [
      () => app.up([settings('1'), reader('web')]),
      () => app.up([settings('2'), reader('web')]),
      () => app.up([settings('2'), reader('web')]),
      () => app.up([settings('2'), annotated(reader('web'), { a: 'b' })]),
      () => app.rollback(1),
      () =>
        app.edit(settings(), { data: { key: 'by hand' } }).then(() => app.up([settings('1'), reader('web')])),
    ]) {
      await step();
      counts.push(await restartsOf(app, 'web'));
    }
    expect(counts).toEqual([undefined, '1', '1', '1', '2', '3']);
  });

  test('in a hook restarts its readers too, also after a stopped run, and is undone by a rollback', async () => {
    const app = await TestApp.create();
    const version = (key) => [
      annotated(settings(key), { 'helm.sh/hook': 'pre-install,pre-upgrade' }),
      reader('web'),
    ];
    await app.up(version('1'));
    expect((await app.up(version('2'))).changes).toMatchObject([
      { note: 'a hook', fields: [{ path: 'data.key', before: '1', after: '2' }] },
      { note: 'restarts to read ConfigMap/settings' },
    ]);
    expect(await restartsOf(app, 'web')).toBe('1');
    await expect(app.stoppedAt('done').up(version('3'))).rejects.toMatchObject({ outcome: 'failed' });
    expect(await restartsOf(app, 'web')).toBe('1');
    await app.up(version('3'));
    expect(await restartsOf(app, 'web')).toBe('2');
    await app.rollback(1);
    expect([(await app.live(settings())).data.key, await restartsOf(app, 'web')]).toEqual(['1', '3']);
  });

  test('puts nothing of a Secret into the Pod template, and restarts nothing for a pull secret', async () => {
    const app = await TestApp.create();
    const web = deployment('web', { envFrom: [{ secretRef: { name: 'login' } }] });
    const pulling = deployment('pulling');
    pulling.spec.template.spec.imagePullSecrets = [{ name: 'login' }];
    await app.up([secret('login', { PIN: '1234' }), web, pulling]);
    await app.up([secret('login', { PIN: '5678' }), web, pulling]);
    expect(await restartsOf(app, 'pulling')).toBeUndefined();
    expect((await app.live(web)).spec.template.metadata.annotations).toEqual({ 'keelson.dev/restarts': '1' });
  });

  test('is followed by its restart even if the run ends between the two', async () => {
    const app = await TestApp.create();
    await app.up([settings('1'), reader('web')]);
    const stop = new AbortController();
    const stopping = await TestApp.create({ namespace: app.namespace });
    stopping.session.signal = stop.signal;
    stopping.session.report = ({ type }) => type === 'done' && stop.abort();
    await expect(stopping.up([settings('2'), reader('web')])).rejects.toThrow();
    expect(await restartsOf(app, 'web')).toBeUndefined();
    expect(actionsOf(await app.up([settings('2'), reader('web')]))).toEqual({
      'ConfigMap/settings': 'unchanged',
      'Deployment/web': 'update',
    });
    await app.up([settings('2'), reader('web')]);
    expect(await restartsOf(app, 'web')).toBe('1');
  });
});
