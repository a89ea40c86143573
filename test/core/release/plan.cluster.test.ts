import { describe, expect, test } from 'vitest';
import { noCluster, uniqueName } from '../../support/cluster.js';
import {
  actionsOf,
  claim,
  configMap,
  deployment,
  secret,
  TestApp,
  within,
  withResourcePolicy,
} from './support.js';

const service = (name, spec = {}) => ({
  apiVersion: 'v1',
  kind: 'Service',
  metadata: { name },
  spec: { ports: [{ port: 80 }], ...spec },
});

const autoscaler = (name) => ({
  apiVersion: 'autoscaling/v2',
  kind: 'HorizontalPodAutoscaler',
  metadata: { name },
  spec: { maxReplicas: 9, scaleTargetRef: { apiVersion: 'apps/v1', kind: 'Deployment', name } },
});

describe.skipIf(noCluster())('the plan', () => {
  test('names each action, and shows only the fields that change', async () => {
    const app = await TestApp.create();
    const limits = { resources: { limits: { cpu: 0.5, memory: '1024Mi' } } };
    await app.up([deployment('web', limits), service('web'), configMap('old')]);
    const plan = await app.diff([
      deployment('web', { ...limits, image: 'nginx:2' }),
      service('web'),
      configMap('new'),
    ]);
    expect(actionsOf(plan)).toEqual({
      'Deployment/web': 'update',
      'Service/web': 'unchanged',
      'ConfigMap/new': 'create',
      'ConfigMap/old': 'delete',
    });
    expect(plan.changes[0].fields).toEqual([
      {
        path: 'spec.template.spec.containers[0].image',
        keyedPath: expect.any(String),
        before: 'nginx',
        after: 'nginx:2',
      },
    ]);
    expect(await app.configMapNames()).toEqual(['old']);
  });

  test("a Secret's values are masked, and a key that leaves stringData leaves the Secret", async () => {
    const app = await TestApp.create();
    await app.up([secret('db', { password: 'hunter2', user: 'root' })]);
    const result = await app.up([secret('db', { password: 'swordfish' })]);
    expect(result.changes[0].fields).toEqual([
      { path: 'data.password', before: '***', after: '***' },
      { path: 'data.user', before: '***' },
    ]);
    expect((await app.live(secret('db'))).data).toEqual({ password: btoa('swordfish') });
    const refusal = await app.up([secret('db', { pin: 8675309 })]).catch((error) => error);
    expect(refusal.message).toBe('stringData.pin must be a string, but is a number.');
  });

  test.each([
    ['a changed value', configMap('it'), { data: { key: 'edited' } }],
    ['removed owner labels', configMap('it'), { metadata: { labels: null } }],
    ['a removed key', configMap('it'), { data: { key: null } }],
    ['a changed Secret', secret('it', { key: 'value' }), { data: { key: btoa('edited') } }],
    [
      'a key added to an atomic map',
      service('it', { selector: { a: 'b' } }),
      { spec: { selector: { c: 'd' } } },
    ],
    ['scaling by hand', deployment('it'), { spec: { replicas: 1 } }],
  ])('drift is repaired in the same revision: %s', async (_, object, patch) => {
    const app = await TestApp.create();
    await app.up([object], { force: true });
    const { data, spec } = await app.live(object);
    await app.edit(object, patch);
    const repair = await app.up([object], { force: true });
    expect(repair).toMatchObject({ revision: 1, changes: [{ action: 'update', note: 'drifted' }] });
    const repaired = await app.live(object);
    expect([repaired.data, repaired.spec]).toEqual([data, spec]);
  });

  test('a field that was changed and changed back is still watched', async () => {
    const app = await TestApp.create();
    await app.up([configMap('a')]);
    for (const key of ['edited', 'value']) await app.edit(configMap('a'), { data: { key } });
    await app.up([configMap('a'), configMap('b')]);
    await app.edit(configMap('a'), { data: { key: 'edited' } });
    expect(actionsOf(await app.diff([configMap('a')]))['ConfigMap/a']).toBe('update');
  });

  test("the server's warnings are passed on", async () => {
    const app = await TestApp.create();
    const endpoints = { apiVersion: 'v1', kind: 'Endpoints', metadata: { name: 'old' } };
    const { findings } = await app.diff([endpoints]);
    expect(findings).toMatchObject([
      { code: 'up/server-warning', message: expect.stringContaining('deprecated') },
    ]);
  });

  test('what others add to an object is no drift', async () => {
    const app = await TestApp.create();
    await app.up([configMap('a')]);
    await app.edit(configMap('a'), { data: { theirs: 'x' }, metadata: { annotations: { note: 'x' } } });
    expect(actionsOf(await app.diff([configMap('a')]))).toEqual({ 'ConfigMap/a': 'unchanged' });
  });

  test('all that the server refuses is reported before any write', async () => {
    const app = await TestApp.create();
    const unknown = { apiVersion: 'example.com/v1', kind: 'Nothing', metadata: { name: 'x' } };
    const objects = [configMap('fine'), service('Bad_Name'), { ...configMap('typo'), dta: {} }, unknown];
    const { problems } = await app.up(objects).catch((error) => error);
    expect(problems.map(({ at }) => at.line)).toEqual([2, 3, 4]);
    expect(await app.configMapNames()).toEqual([]);
    expect((await app.ledger()).exists).toBe(false);
  });

  test('a misfit is refused as final, at its field', async () => {
    const app = await TestApp.create();
    const located = (object) => ({
      source: { object, origin: {}, locate: (path) => ({ property: path.join('.') }) },
    });
    const undecodable = { ...secret('a'), data: { key: 'not base64!' } };
    const { findings } = await app.diff([
      located({ ...deployment('web'), spec: { replcas: 1 } }),
      undecodable,
    ]);
    expect(findings).toMatchObject([
      { code: 'cluster/refused', at: { property: 'spec.replcas' } },
      { code: 'cluster/refused' },
    ]);
  });

  test('a Pod whose ServiceAccount comes with it is not refused', async () => {
    const app = await TestApp.create();
    const account = { apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name: 'runner' } };
    const spec = { serviceAccountName: 'runner', containers: [{ name: 'main', image: 'nginx' }] };
    const pod = { apiVersion: 'v1', kind: 'Pod', metadata: { name: 'pod' }, spec };
    await app.up([pod, account]);
    expect(await app.live(pod)).toBeDefined();
  });

  test('an object of nobody, or of another app, is refused unless it is adopted', async () => {
    const app = await TestApp.create();
    const other = await TestApp.create({ name: 'other', namespace: app.namespace });
    await app.plant(configMap('stray'));
    await other.up([configMap('theirs'), configMap('rest')]);
    const objects = [configMap('stray'), configMap('theirs')];
    const { problems } = await app.up(objects).catch((error) => error);
    expect(problems.map(({ code }) => code)).toEqual(['up/unowned', 'up/owned-elsewhere']);
    const byPolicy = await app.diff(objects.map((object) => withResourcePolicy(object, { adopt: true })));
    expect(byPolicy.findings.map(({ code }) => code)).toEqual(['up/owned-elsewhere']);

    await app.up(objects, { adopt: true });
    await other.down();
    expect(await app.configMapNames()).toEqual(['stray', 'theirs']);
  });

  test('a field that kubectl had set goes once it leaves the source of an adopted object', async () => {
    const app = await TestApp.create();
    const original = configMap('a', { kept: '1', dropped: '2' });
    await app.cluster.kubectl(['apply', '-n', app.namespace, '-f', '-'], JSON.stringify(original));
    await app.up([original], { adopt: true });
    await app.up([configMap('a', { kept: '1' })]);
    expect((await app.live(original)).data).toEqual({ kept: '1' });
  });

  test('replicas that an autoscaler owns are left alone, until the autoscaler goes', async () => {
    const app = await TestApp.create();
    const web = (image) => deployment('web', { replicas: 1, image });
    await app.up([web('nginx'), autoscaler('web')]);
    await app.edit(web(), { spec: { replicas: 3 } }, { subresource: 'scale' });
    expect(actionsOf(await app.diff([web('nginx'), autoscaler('web')]))['Deployment/web']).toBe('unchanged');
    await app.up([web('nginx:2'), autoscaler('web')]);
    expect((await app.live(web())).spec.replicas).toBe(3);
    await app.up([web('nginx:2')]);
    expect((await app.live(web())).spec.replicas).toBe(1);
  });

  test("so are those of an autoscaler that an operator made with the app's labels", async () => {
    const app = await TestApp.create();
    const web = deployment('web', { replicas: 1 });
    await app.up([web]);
    const { labels } = (await app.live(web)).metadata;
    await app.plant({ ...autoscaler('web'), metadata: { name: 'made', labels } });
    await app.edit(web, { spec: { replicas: 3 } }, { subresource: 'scale' });
    expect(actionsOf(await app.diff([web]))).toEqual({ 'Deployment/web': 'unchanged' });
  });

  test('an object is not deleted for a replacement that would be refused', async () => {
    const app = await TestApp.create();
    const pod = (command) => ({
      apiVersion: 'v1',
      kind: 'Pod',
      metadata: { name: 'task' },
      spec: { containers: [{ name: 'main', image: 'nginx', command }] },
    });
    await app.up([pod(['one'])]);
    await app.cluster.kubectl([
      'label',
      'namespace',
      app.namespace,
      'pod-security.kubernetes.io/enforce=restricted',
    ]);
    const attempt = app.up([withResourcePolicy(pod(['two']), { recreateOn: [['spec']] })], { replace: true });
    await expect(attempt).rejects.toThrow('violates PodSecurity');
    expect(await app.live(pod())).toBeDefined();
  });

  test('a change to an immutable field is explained, and replaced only on request', async () => {
    const app = await TestApp.create();
    await app.up([deployment('web')]);
    const { uid } = (await app.live(deployment('web'))).metadata;
    const relabelled = deployment('web', { labels: { app: 'other' } });
    await expect(app.up([relabelled])).rejects.toThrow(/spec.selector cannot change in place/);
    expect(actionsOf(await app.up([relabelled], { replace: true }))).toEqual({ 'Deployment/web': 'replace' });
    expect((await app.live(relabelled)).metadata.uid).not.toBe(uid);
  });

  test('replacing a claim also takes --delete-data', async () => {
    const app = await TestApp.create();
    await app.up([claim('data')]);
    const changed = claim('data');
    changed.spec.accessModes = ['ReadWriteMany'];
    const { findings } = await app.diff([changed], { replace: true });
    expect(findings).toMatchObject([
      { code: 'up/immutable', next: expect.stringContaining('--delete-data') },
    ]);
  });

  test('two objects with one id and an impossible name are refused together', async () => {
    const app = await TestApp.create();
    const objects = [configMap('a'), within(app.namespace, configMap('a')), configMap('a/b')];
    const { problems } = await app.up(objects).catch((error) => error);
    expect(problems.map(({ code }) => code)).toEqual(['up/duplicate', 'cluster/invalid-name']);
  });

  test('a ledger among the sources is refused', async () => {
    const app = await TestApp.create();
    await app.up([configMap('a')]);
    const head = await app.live(secret('keelson.ledger.app'));
    await expect(app.up([head], { adopt: true })).rejects.toMatchObject({ code: 'up/ledger-object' });
  });

  test('objects for a namespace that is yet to be made are judged before it is', async () => {
    const app = await TestApp.create({ namespace: uniqueName('absent') });
    const consent = { createNamespace: true };
    // The namespace that stands in has a Service of the first one's name.
    const sound = [service('kubernetes', { clusterIP: 'None' }), deployment('web')];
    const { problems } = await app
      .up([...sound, service('Bad_Name'), { ...configMap('typo'), dta: {} }], consent)
      .catch((error) => error);
    expect(problems.map(({ at }) => at.line)).toEqual([3, 4]);
    expect(actionsOf(await app.diff(sound, consent))).toEqual({
      [`Namespace/${app.namespace}`]: 'create',
      'Service/kubernetes': 'create',
      'Deployment/web': 'create',
    });
  });

  test('a missing namespace is refused', async () => {
    const app = await TestApp.create({ namespace: uniqueName('absent') });
    const { problems } = await app.up([configMap('a')]).catch((error) => error);
    expect(problems.map(({ code }) => code)).toEqual(['up/no-namespace']);
  });

  test('a missing namespace that objects name is refused once', async () => {
    const app = await TestApp.create();
    const namespace = uniqueName('absent');
    const elsewhere = ['a', namespace].map((name) => configMap(name, {}, { namespace }));
    const { problems } = await app.up(elsewhere).catch((error) => error);
    const message = `The namespace "${namespace}" does not exist.`;
    expect(problems).toMatchObject([
      { code: 'up/no-namespace', message, next: expect.stringContaining(namespace) },
    ]);
  });
});
