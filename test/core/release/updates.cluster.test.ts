import { describe, expect, test } from 'vitest';
import { eventually, noCluster, uniqueName } from '../../support/cluster.js';
import { crd } from '../../support/crd.js';
import {
  actionsOf,
  annotated,
  claim,
  configMap,
  containerOf,
  deployment,
  envFromKey,
  kubectl,
  secret,
  TestApp,
  withSpec,
} from './support.js';

const service = (ports) => ({
  apiVersion: 'v1',
  kind: 'Service',
  metadata: { name: 'web' },
  spec: { ports },
});
const pathsOf = ({ changes }) => changes.flatMap(({ fields = [] }) => fields.map(({ path }) => path));

async function expectSettled(app, objects) {
  expect(new Set(Object.values(actionsOf(await app.diff(objects))))).toEqual(new Set(['unchanged']));
}

describe.skipIf(noCluster())('an update that server-side apply refuses', () => {
  test('changes a strategy to Recreate in place, and back', async () => {
    const app = await TestApp.create();
    const recreating = withSpec(deployment('web'), { strategy: { type: 'Recreate' } });
    await app.up([deployment('web')]);
    expect(pathsOf(await app.up([recreating]))).toContain('spec.strategy.rollingUpdate');
    expect(await app.live(recreating)).toMatchObject({ spec: { strategy: { type: 'Recreate' } } });
    await expectSettled(app, [recreating]);
    await app.up([deployment('web')]);
    expect((await app.live(recreating)).spec.strategy.type).toBe('RollingUpdate');
  });

  test.each([{ name: 'http' }, {}])('repairs a port %o that was edited by hand', async (name) => {
    const app = await TestApp.create();
    const web = service([{ ...name, port: 80 }]);
    await app.up([web]);
    const { clusterIP } = (await app.live(web)).spec;
    await app.edit(web, { spec: { ports: [{ ...name, port: 81 }] } });
    await app.up([web]);
    expect((await app.live(web)).spec).toMatchObject({ clusterIP, ports: [{ port: 80 }] });
  });

  test('moves a hot-fixed variable to valueFrom, and keeps what else was added by hand', async () => {
    const app = await TestApp.create();
    const settings = configMap('settings');
    await app.up([settings, deployment('web', { env: [{ name: 'SETTING', value: 'a' }] })]);
    await kubectl(app, 'set env deployment/web SETTING=b EXTRA=c');
    const moved = deployment('web', envFromKey('settings', 'key'));
    await app.up([settings, moved]);
    expect(containerOf(await app.live(moved)).env).toEqual([
      ...containerOf(moved).env,
      { name: 'EXTRA', value: 'c' },
    ]);
    await app.up([settings, deployment('web')]);
    expect(containerOf(await app.live(moved)).env).toEqual([{ name: 'EXTRA', value: 'c' }]);
  });

  test('repairs a probe and a volume whose types were changed by hand', async () => {
    const app = await TestApp.create();
    const web = (probe, volume) =>
      deployment('web', { livenessProbe: probe, volumes: [{ name: 'v', ...volume }] });
    const desired = web({ tcpSocket: { port: 80 } }, { emptyDir: {} });
    await app.up([desired]);
    await app.edit(desired, web({ exec: { command: ['true'] } }, { hostPath: { path: '/tmp' } }));
    await app.up([desired]);
    const live = await app.live(desired);
    expect(live.spec.template.spec.volumes).toEqual([{ name: 'v', emptyDir: {} }]);
    expect(containerOf(live).livenessProbe.exec).toBeUndefined();
  });

  test('is still refused if the source itself is wrong', async () => {
    const app = await TestApp.create();
    await app.up([deployment('web')]);
    await expect(app.up([deployment('web', { replicas: -1 })])).rejects.toThrow('spec.replicas');
  });

  test('ships repeated variables and ports as written, repairs their drift, and lets them go', async () => {
    const app = await TestApp.create();
    const env = ['a', '$(PATH):b'].map((value) => ({ name: 'PATH', value }));
    const ports = ['http', 'metrics'].map((name) => ({ name, containerPort: 80 }));
    const repeating = deployment('web', { env, ports });
    await app.up([deployment('web', { env: env.slice(0, 1), args: ['old'] })]);
    await app.up([repeating, deployment('new', { env })]);
    expect(containerOf(await app.live(repeating))).toMatchObject({ env, ports });
    expect(containerOf(await app.live(repeating)).args).toBeUndefined();
    await expectSettled(app, [repeating, deployment('new', { env })]);
    await kubectl(app, 'set image deployment/web main=other');
    await app.up([repeating]);
    expect(containerOf(await app.live(repeating)).image).toBe('nginx');
    await expect(app.up([deployment('web', { env, imagee: 'typo' })])).rejects.toThrow('imagee');
    await app.up([deployment('web', { env: env.slice(1) })]);
    expect(containerOf(await app.live(repeating)).env).toEqual(env.slice(1));
    expect(containerOf(await app.live(repeating)).ports).toBeUndefined();
  });

  test("ships a CRD's new version together with resources of that version", async () => {
    const app = await TestApp.create();
    const group = `${uniqueName('g')}.example.com`;
    const widget = (name, version, size) => ({
      apiVersion: `${group}/${version}`,
      kind: 'Widget',
      metadata: { name },
      spec: { size },
    });
    await app.up([crd(group, 'Widget'), widget('one', 'v1', 1)]);
    const { uid } = (await app.live(widget('one', 'v1'))).metadata;
    await app.up([
      crd(group, 'Widget', { versions: ['v1', 'v2'] }),
      widget('one', 'v2', 2),
      widget('two', 'v2', 2),
    ]);
    expect(await app.live(widget('one', 'v2'))).toMatchObject({ metadata: { uid }, spec: { size: 2 } });
    await app.down({ deleteData: true });
  });
});

describe.skipIf(noCluster())('what a source leaves to the cluster', () => {
  test.each([null, ''])(
    'a claim with the volumeName %o is changed in place once it is bound',
    async (volumeName) => {
      const app = await TestApp.create();
      const data = withSpec(claim('data'), { volumeName });
      await app.up([data]);
      await eventually(async () => expect((await app.live(data)).status.phase).toBe('Bound'));
      expect(actionsOf(await app.up([annotated(data, { a: 'b' })]))).toEqual({
        'PersistentVolumeClaim/data': 'update',
      });
      expect((await app.live(data)).spec.volumeName).toMatch(/^pvc-/);
    },
  );

  test('a null among the data of a ConfigMap is an empty value', async () => {
    const app = await TestApp.create();
    await app.up([configMap('a', { empty: null })]);
    expect((await app.live(configMap('a'))).data).toEqual({ empty: '' });
  });

  test('an aggregated ClusterRole keeps its rules', async () => {
    const app = await TestApp.create();
    const labels = { 'part-of': app.namespace };
    const role = (name, fields) => ({
      apiVersion: 'rbac.authorization.k8s.io/v1',
      kind: 'ClusterRole',
      metadata: { name: `${app.namespace}-${name}`, labels: fields.aggregationRule ? {} : labels },
      ...fields,
    });
    const all = role('all', {
      aggregationRule: { clusterRoleSelectors: [{ matchLabels: labels }] },
      rules: [],
    });
    const part = role('part', { rules: [{ apiGroups: [''], resources: ['pods'], verbs: ['get'] }] });
    await app.up([all, part]);
    await app.edit(all, { rules: part.rules });
    await expectSettled(app, [all, part]);
    await app.down();
  });

  test('generateName gives a name that lasts until the content changes', async () => {
    const app = await TestApp.create();
    const generated = (value) => ({ ...configMap('', { value }), metadata: { generateName: 'run-' } });
    await app.up([generated('a'), generated('a')]);
    const first = await app.configMapNames();
    expect(first).toEqual([expect.stringMatching(/^run-\w{5}$/), expect.stringMatching(/^run-\w{5}$/)]);
    await expectSettled(app, [generated('a'), generated('a')]);
    await app.up([generated('b')]);
    const [second, ...rest] = await app.configMapNames();
    expect([first.includes(second), rest]).toEqual([false, []]);
  });

  test('a value of stringData that was changed by hand is drift', async () => {
    const app = await TestApp.create();
    const login = secret('login', { password: 'right' });
    await app.up([login]);
    await app.edit(login, { data: { password: btoa('wrong') } });
    expect((await app.up([login])).changes).toMatchObject([{ action: 'update', note: 'drifted' }]);
    expect((await app.live(login)).data).toEqual({ password: btoa('right') });
  });
});

describe.skipIf(noCluster())('adoption', () => {
  const web = (...names) => deployment('web', { env: names.map((name) => ({ name, value: '1' })) });

  test('removes what the old tool left in one write, keeps what was added by hand, and shows both', async () => {
    const app = await TestApp.create();
    await kubectl(app, 'apply -f -', web('MODE', 'OLD_FLAG'));
    await kubectl(app, 'set env deployment/web HOT_FIX=1');
    const { generation } = (await app.live(web())).metadata;
    const { changes, findings } = await app.up([web('MODE')], { adopt: true });
    expect(changes[0].fields).toContainEqual(
      expect.objectContaining({ before: { name: 'OLD_FLAG', value: '1' } }),
    );
    expect(findings).toMatchObject([{ code: 'up/left-behind', message: expect.stringContaining('env[1]') }]);
    const live = await app.live(web());
    expect(containerOf(live).env.map(({ name }) => name)).toEqual(['MODE', 'HOT_FIX']);
    expect(live.metadata.generation).toBe(generation + 1);
    await expectSettled(app, [web('MODE')]);
  });

  test("keeps a Secret's other keys, and no copy of its values", async () => {
    const app = await TestApp.create();
    const login = { ...secret('login'), data: { password: btoa('old'), other: btoa('only copy') } };
    await kubectl(app, 'apply -f -', login);
    const { findings } = await app.up([secret('login', { password: 'new' })], { adopt: true });
    expect(findings).toMatchObject([{ message: expect.stringContaining('data.other') }]);
    const live = await app.live(login);
    expect(live.data).toEqual({ password: btoa('new'), other: btoa('only copy') });
    expect(live.metadata.annotations).toBeUndefined();
  });

  test.each([{ imutable: true }, { immutable: 'yes' }])(
    'refuses a Secret with %o, and quotes none of its values',
    async (mistake) => {
      const app = await TestApp.create();
      await app.plant(secret('login', { password: 'live-value' }));
      const { findings } = await app.diff([{ ...secret('login', { user: 'new-value' }), ...mistake }], {
        adopt: true,
      });
      expect(findings).toMatchObject([
        { code: 'cluster/refused', message: expect.stringContaining('mutable') },
      ]);
      for (const value of ['live-value', 'new-value']) expect(findings[0].message).not.toContain(btoa(value));
    },
  );

  test('does not replace a claim for an immutable field that only the old tool had set', async () => {
    const app = await TestApp.create();
    await kubectl(app, 'apply -f -', withSpec(claim('data'), { storageClassName: 'fast' }));
    expect(actionsOf(await app.up([claim('data')], { adopt: true }))).toEqual({
      'PersistentVolumeClaim/data': 'update',
    });
    expect((await app.live(claim('data'))).spec.storageClassName).toBe('fast');
  });

  test('leaves the content of a create-once object as it is', async () => {
    const app = await TestApp.create();
    await app.plant(secret('key', { value: 'in use' }));
    const generated = (value) => annotated(secret('key', { value }), { 'keelson.dev/policy': 'create-once' });
    await app.up([generated('random')], { adopt: true });
    await app.up([generated('another')]);
    expect(await app.live(secret('key'))).toMatchObject({
      data: { value: btoa('in use') },
      metadata: { labels: { 'keelson.dev/app': 'app' } },
    });
  });
});

describe.skipIf(noCluster())('a rollback when the cluster has moved on', () => {
  test('keeps what is immutable, restores the rest, and says so', async () => {
    const app = await TestApp.create();
    const db = (image, serviceName) => ({
      ...withSpec(deployment('db', { image }), {
        serviceName,
        podManagementPolicy: serviceName ? 'Parallel' : undefined,
      }),
      kind: 'StatefulSet',
    });
    await app.up([db('nginx:1')]);
    await app.up([db('nginx:2', 'db')], { replace: true, force: true });
    const { findings } = await app.rollback(1, { force: true });
    expect(findings).toContainEqual(
      expect.objectContaining({ code: 'rollback/not-undone', next: expect.stringContaining('--replace') }),
    );
    const live = await app.live(db());
    expect([containerOf(live).image, live.spec.podManagementPolicy]).toEqual(['nginx:1', 'Parallel']);
  });

  test('keeps the size of a claim that has grown', async () => {
    const app = await TestApp.create();
    const storageClassName = app.namespace;
    await app.cluster.applyForTest({
      apiVersion: 'storage.k8s.io/v1',
      kind: 'StorageClass',
      metadata: { name: storageClassName },
      provisioner: 'example.com/none',
      allowVolumeExpansion: true,
    });
    const volume = {
      apiVersion: 'v1',
      kind: 'PersistentVolume',
      metadata: { name: storageClassName },
      spec: {
        storageClassName,
        accessModes: ['ReadWriteOnce'],
        capacity: { storage: '2Gi' },
        hostPath: { path: '/tmp/unused' },
      },
    };
    await app.cluster.applyForTest(volume);
    const sized = (storage) =>
      withSpec(claim('data'), { storageClassName, resources: { requests: { storage } } });
    await app.up([sized('1Gi'), configMap('a', { version: '1' })]);
    await eventually(async () => expect((await app.live(claim('data'))).status.phase).toBe('Bound'));
    await app.up([sized('2Gi'), configMap('a', { version: '2' })]);
    const { findings } = await app.rollback();
    expect(findings).toMatchObject([
      { severity: 'warning', message: expect.stringContaining('spec.resources.requests.storage') },
    ]);
    expect((await app.live(configMap('a'))).data.version).toBe('1');
  });

  test('keeps a version of a CRD in which objects may be stored', async () => {
    const app = await TestApp.create();
    const group = `${uniqueName('g')}.example.com`;
    await app.up([crd(group, 'Widget')]);
    await app.up([crd(group, 'Widget', { versions: ['v2', 'v1'] })]);
    expect((await app.rollback()).findings).toMatchObject([
      { message: expect.stringContaining('spec.versions') },
    ]);
    await app.down({ deleteData: true });
  });

  test('restores what fits the API version that is served now, and leaves the rest', async () => {
    const app = await TestApp.create();
    const group = `${uniqueName('g')}.example.com`;
    const widget = (name, version, size) => ({
      apiVersion: `${group}/${version}`,
      kind: 'Widget',
      metadata: { name },
      spec: { size },
    });
    const definition = crd(group, 'Widget', { versions: ['v2', 'v1'] });
    await app.cluster.applyForTest(definition);
    await app.up([widget('fits', 'v1', 1), widget('unfit', 'v1', 'small')]);
    await app.up([widget('fits', 'v2', 2), widget('unfit', 'v2', 2)]);
    const spec = { type: 'object', properties: { size: { type: 'integer' } } };
    const openAPIV3Schema = { type: 'object', properties: { spec } };
    await app.cluster.apply(crd(group, 'Widget', { versions: ['v2'], openAPIV3Schema }));
    await eventually(async () => {
      expect((await app.api.discover({ fresh: true })).find(widget('fits', 'v1'))).toBeUndefined();
    });
    const { findings } = await app.rollback(1);
    expect(findings.map(({ code }) => code).sort()).toEqual([
      'rollback/not-undone',
      'rollback/other-version',
    ]);
    const sizeOf = async (name) => (await app.live(widget(name, 'v2'))).spec.size;
    expect([await sizeOf('fits'), await sizeOf('unfit')]).toEqual([1, 2]);
  });

  test('names the step that a Deployment which was paused by hand needs', async () => {
    const app = await TestApp.create();
    await app.up([deployment('web', { image: 'nginx:1' })]);
    await app.up([deployment('web', { image: 'nginx:2' })]);
    await kubectl(app, 'rollout pause deployment/web');
    expect((await app.rollback()).findings).toMatchObject([
      { next: expect.stringContaining('rollout resume deployment/web') },
    ]);
  });
});
