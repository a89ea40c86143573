import { describe, expect, test } from 'vitest';
import { history } from '../../../src/core/release/status.js';
import { noCluster } from '../../support/cluster.js';
import { annotated, claim, configMap, deployment, TestApp } from './support.js';

const web = (image) => deployment('web', { replicas: 1, image });
const WAIT = { wait: true };
const UNDO = { wait: true, timeoutMs: 8000, rollbackOnFailure: true };
const hook = (object, event) => ({
  ...object,
  metadata: { ...object.metadata, annotations: { 'helm.sh/hook': event } },
});

async function statusesOf(app) {
  return (await history(app.session)).revisions.map(({ status }) => status);
}

describe.skipIf(noCluster())('outcomes', () => {
  test('a revision that nobody waited for is no target of rollback, until a run has seen it healthy', async () => {
    const app = await TestApp.create();
    const version = (key) => [configMap('settings', { key })];
    await app.up(version('1'), WAIT);
    expect(await app.up(version('2'))).toMatchObject({ outcome: 'applied', status: 'applied' });
    await app.up(version('3'));
    expect(await app.rollback()).toMatchObject({ revision: 4, note: 'rolled back to revision 1' });
    expect(await app.up(version('1'), WAIT)).toMatchObject({ outcome: 'succeeded', revision: 4 });
    expect(await statusesOf(app)).toEqual(['succeeded', 'applied', 'applied', 'succeeded']);
  });

  test('a failed prune fails the revision, which is not rolled back since it is healthy', async () => {
    const app = await TestApp.create();
    const held = configMap('held', undefined, { finalizers: ['example.com/hold'] });
    await app.up([held], WAIT);
    const failure = app.up([configMap('new')], { ...UNDO, timeoutMs: 500 });
    await expect(failure).rejects.toMatchObject({ outcome: 'failed', code: 'up/still-deleting' });
    expect(await statusesOf(app)).toEqual(['succeeded', 'failed']);
    await app.edit(held, { metadata: { finalizers: null } });
  });

  test('a refused plan writes nothing, so there is nothing to roll back', async () => {
    const app = await TestApp.create();
    await app.up([configMap('ours')], WAIT);
    await app.plant(configMap('theirs'));
    await expect(app.up([configMap('theirs')], UNDO)).rejects.toMatchObject({
      outcome: 'refused',
      code: 'up/unowned',
    });
    expect(await statusesOf(app)).toEqual(['succeeded']);
  });

  test('an app that was shipped from one environment is not changed from another, unless forced', async () => {
    const app = await TestApp.create();
    app.session.environment = 'staging';
    await app.up([configMap('old')]);
    await app.up([configMap('staging')]);
    app.session.environment = 'prod';
    const refusal = { outcome: 'refused', code: 'up/other-environment' };
    await expect(app.up([configMap('prod')])).rejects.toMatchObject(refusal);
    await expect(app.rollback(1)).rejects.toMatchObject(refusal);
    await expect(app.down()).rejects.toMatchObject(refusal);
    expect(await app.configMapNames()).toEqual(['staging']);
    await app.up([configMap('prod')], { force: true });
    await app.down();
    expect(await app.configMapNames()).toEqual([]);
  });

  test('a hook that the server would refuse stops the release before the first write', async () => {
    const app = await TestApp.create();
    const broken = hook(configMap('after', { 'no spaces allowed': '' }), 'post-install');
    await expect(app.up([configMap('settings'), broken])).rejects.toMatchObject({ outcome: 'refused' });
    expect(await app.configMapNames()).toEqual([]);
  });

  test('--rollback-on-failure returns to the last good revision, and removes what the failed one added', async () => {
    const app = await TestApp.create();
    await app.up([web('nginx'), configMap('legacy')], WAIT);
    await expect(app.up([web('unpullable'), configMap('added')], UNDO)).rejects.toMatchObject({
      outcome: 'rolled-back',
      next: expect.not.stringContaining('keelson rollback'),
    });
    expect((await app.live(web())).spec.template.spec.containers[0].image).toBe('nginx');
    expect(await app.configMapNames()).toEqual(['legacy']);
    expect(await statusesOf(app)).toEqual(['succeeded', 'failed', 'succeeded']);
  });

  test('a failed first install is removed, except for its data and what it adopted', async () => {
    const app = await TestApp.create();
    await app.plant(configMap('adopted'));
    const objects = [web('unpullable'), claim('data'), configMap('adopted'), configMap('created')];
    await expect(app.up(objects, { ...UNDO, adopt: true, deleteData: true })).rejects.toMatchObject({
      outcome: 'rolled-back',
    });
    expect(await app.listed()).toEqual(['adopted', 'data']);
    expect([await app.live(web()), await app.configMapNames()]).toEqual([undefined, ['adopted']]);
  });

  test('an object that a policy keeps does not block the attempt after an undone first install', async () => {
    const app = await TestApp.create();
    const kept = annotated(configMap('kept'), { 'helm.sh/resource-policy': 'keep' });
    await expect(app.up([web('unpullable'), kept], UNDO)).rejects.toMatchObject({ outcome: 'rolled-back' });
    expect(await app.up([web('nginx'), kept])).toMatchObject({ outcome: 'applied' });
  });

  test('a failed first run that changed what it adopted is not called rolled back', async () => {
    const app = await TestApp.create();
    await app.plant(web('nginx'));
    await expect(
      app.up([web('unpullable'), configMap('created')], { ...UNDO, adopt: true }),
    ).rejects.toMatchObject({
      outcome: 'failed',
      problems: expect.arrayContaining([expect.objectContaining({ code: 'rollback/no-revision' })]),
    });
    expect([await app.listed(), await statusesOf(app)]).toEqual([['created', 'web'], ['failed']]);
  });

  test('a second rollback finishes one that was interrupted, and does not return to what that was leaving', async () => {
    const app = await TestApp.create();
    await app.up([configMap('settings', { key: 'good' })], WAIT);
    await app.up([configMap('settings', { key: 'bad' })], WAIT);
    await expect(app.stoppedAt('done').rollback(undefined, WAIT)).rejects.toMatchObject({
      outcome: 'failed',
    });
    expect(await app.rollback(undefined, WAIT)).toMatchObject({
      revision: 3,
      note: 'rolled back to revision 1',
    });
    expect((await app.live(configMap('settings'))).data).toEqual({ key: 'good' });
  });

  test('--image matches a container or an image by name, and refuses a name that matches nothing', async () => {
    const app = await TestApp.create();
    const objects = [deployment('a', { image: 'example.com:5000/api:1' }), deployment('b', { name: 'side' })];
    const images = { 'example.com:5000/api': 'api:2', side: 'side:3' };
    await app.up(objects, { images });
    const live = await Promise.all(objects.map((object) => app.live(object)));
    expect(live.map(({ spec }) => spec.template.spec.containers[0].image)).toEqual(['api:2', 'side:3']);
    expect((await history(app.session)).revisions).toMatchObject([{ images }]);
    await expect(app.up(objects, { images: { sid: 'x' } })).rejects.toMatchObject({
      code: 'up/unknown-image',
    });
  });
});
