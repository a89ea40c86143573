import { describe, expect, test } from 'vitest';
import { noCluster } from '../../support/cluster.js';
import { actionsOf, configMap } from '../release/support.js';
import { applying, definition, policy, settings, step, TestApplication, worker } from './support.js';

const rule = (name, more = {}) => ({ selector: { componentNames: [name] }, ...more });

describe.skipIf(noCluster())('policies', () => {
  test('garbage-collect: the first rule that selects an object says when it goes', async () => {
    const oam = await TestApplication.create();
    const rules = [
      rule('forever', { strategy: 'never' }),
      rule('orphan', { propagation: 'orphan' }),
      {
        selector: { resourceTypes: ['ConfigMap'], resourceNames: ['lasting', 'forever'] },
        strategy: 'onAppDelete',
      },
    ];
    const components = ['forever', 'orphan', 'lasting', 'plain'].map((name) => settings(name));
    await oam.up({ components, policies: [policy('garbage-collect', { rules })] });
    await oam.up({ components: [settings('next')] });
    expect(await oam.names()).toEqual(['forever', 'lasting', 'next', 'orphan']);
    expect(await oam.app.listed()).toEqual(['forever', 'lasting', 'next']);
    await oam.app.down();
    const left = (await oam.app.configMaps()).map(({ metadata }) => [
      metadata.name,
      metadata.labels['keelson.dev/app'],
    ]);
    expect(left).toEqual([
      ['forever', undefined],
      ['orphan', undefined],
    ]);
  });

  test('garbage-collect: keepLegacyResource leaves the objects of earlier revisions until down', async () => {
    const oam = await TestApplication.create();
    const policies = [policy('garbage-collect', { keepLegacyResource: true })];
    for (const name of ['one', 'two']) await oam.up({ components: [settings(name)], policies });
    expect(await oam.names()).toEqual(['one', 'two']);
    await oam.app.down();
    expect(await oam.names()).toEqual([]);
  });

  test('garbage-collect: continueOnFailure prunes what has left, but not what the run failed to reach', async () => {
    const oam = await TestApplication.create();
    await oam.up({ components: ['old', 'later', 'waiting'].map((name) => settings(name)) });
    const stuck = worker('stuck', 'pending', {
      outputs: [{ name: 'uid', valueFrom: 'output.metadata.uid' }],
    });
    const waiting = settings(
      'waiting',
      {},
      { inputs: [{ from: 'uid', parameterKey: 'objects[0].data.uid' }] },
    );
    const spec = {
      components: [stuck, settings('later'), waiting],
      policies: [policy('garbage-collect', { continueOnFailure: true })],
      workflow: { steps: [applying('stuck', { timeout: '200ms' }), applying('later'), applying('waiting')] },
    };
    await expect(oam.up(spec)).rejects.toMatchObject({ code: 'up/timeout' });
    expect(await oam.names()).toEqual(['later', 'waiting']);
  });

  test('garbage-collect: a failure to prune does not hide why the run failed', async () => {
    const oam = await TestApplication.create();
    await oam.up({ components: [settings('held')] });
    await oam.app.edit(configMap('held'), { metadata: { finalizers: ['example.com/hold'] } });
    const spec = {
      components: [worker('stuck', 'pending')],
      policies: [policy('garbage-collect', { continueOnFailure: true })],
    };
    const { problems } = await oam.up(spec, { wait: true, timeoutMs: 0 }).catch((error) => error);
    await oam.app.edit(configMap('held'), { metadata: { finalizers: null } });
    expect(problems.map(({ code }) => code)).toEqual(['up/timeout', 'up/still-deleting']);
  });

  test('garbage-collect: a component goes before those that it depends on', async () => {
    const oam = await TestApplication.create();
    const components = [
      settings('b', {}, { dependsOn: ['c'] }),
      settings('a', {}, { dependsOn: ['b'] }),
      settings('c'),
    ];
    await oam.up({ components, policies: [policy('garbage-collect', { order: 'dependency' })] });
    await oam.app.down();
    expect(oam.writes).toEqual(['c', 'b', 'a', 'a', 'b', 'c']);
  });

  test('garbage-collect: applicationRevisionLimit counts earlier revisions, and holds for a rollback', async () => {
    const oam = await TestApplication.create();
    const policies = [policy('garbage-collect', { applicationRevisionLimit: 1 })];
    const kept = async () => (await oam.app.ledger()).revisions.map(({ number }) => number);
    for (const key of ['1', '2', '3']) await oam.up({ components: [settings('a', { key })], policies });
    expect(await kept()).toEqual([2, 3]);
    await oam.app.rollback();
    expect(await kept()).toEqual([3, 4]);
  });

  test('apply-once: leaves drift alone, or with rules the listed paths', async () => {
    const oam = await TestApplication.create();
    const components = [settings('a', { once: '1', key: '1' })];
    const rules = [rule('a', { strategy: { path: ['data.once'] } })];
    const version = (properties) => ({ components, policies: [policy('apply-once', properties)] });
    await oam.up(version({ enable: true }));
    await oam.app.edit(configMap('a'), { data: { once: 'edited', key: 'edited' } });
    await oam.up(version({ enable: true }));
    expect((await oam.data()).a).toEqual({ once: 'edited', key: 'edited' });
    await oam.up(version({ enable: true, rules }));
    expect((await oam.data()).a).toEqual({ once: 'edited', key: '1' });
  });

  test.each([
    ['onStateKeep', 'edited', '2'],
    ['onUpdate', '1', '1'],
  ])(
    'apply-once: with affect %s, drift ends as "%s" and an update as "%s"',
    async (affect, drifted, updated) => {
      const oam = await TestApplication.create();
      const rules = [{ selector: { resourceNames: ['a'] }, strategy: { path: ['data.key'], affect } }];
      const version = (key) => ({
        components: [settings('a', { key })],
        policies: [policy('apply-once', { enable: true, rules })],
      });
      await oam.up(version('1'));
      await oam.app.edit(configMap('a'), { data: { key: 'edited' } });
      await oam.up(version('1'));
      expect((await oam.data()).a.key).toBe(drifted);
      await oam.up(version('2'));
      expect((await oam.data()).a.key).toBe(updated);
    },
  );

  test('replication ships a copy for each key, and prunes that of a key that goes', async () => {
    const oam = await TestApplication.create();
    const output =
      'output: {apiVersion: "v1", kind: "ConfigMap", metadata: name: "shard-\\(context.replicaKey)"}';
    oam.definitions = [definition('ComponentDefinition', 'shard', output)];
    const version = (...keys) => ({
      components: [{ name: 'shard', type: 'shard' }],
      policies: [policy('replication', { keys, selector: ['shard'] })],
      workflow: { steps: [step('all', 'deploy', { policies: ['replication'], parallelism: 1 })] },
    });
    await oam.up(version('east', 'west'));
    expect(await oam.names()).toEqual(['shard-east', 'shard-west']);
    await oam.up(version('east'));
    expect(await oam.names()).toEqual(['shard-east']);
  });

  test('take-over adopts, read-only only reads, and shared-resource shares', async () => {
    const oam = await TestApplication.create();
    const other = await TestApplication.create({ name: 'other', namespace: oam.app.namespace });
    const sharing = policy('shared-resource', { rules: [rule('common')] });
    await oam.app.plant(configMap('taken'), configMap('theirs'));
    await other.up({ components: [settings('common')], policies: [sharing] });
    const components = ['taken', 'theirs', 'common'].map((name) => settings(name, { key: 'mine' }));
    const refusal = await oam.up({ components }).catch((error) => error);
    expect(refusal.problems.map(({ code }) => code)).toEqual([
      'up/unowned',
      'up/unowned',
      'up/owned-elsewhere',
    ]);

    const policies = [
      policy('take-over', { rules: [rule('taken')] }),
      policy('read-only', { rules: [rule('theirs')] }),
    ];
    await oam.up({ components, policies: [...policies, sharing] });
    expect(await oam.data()).toEqual({
      common: { key: 'value' },
      taken: { key: 'mine' },
      theirs: { key: 'value' },
    });
    await oam.app.down();
    expect(await oam.names()).toEqual(['common', 'theirs']);
  });

  test('resource-update: op replace drops what others added, and recreateFields makes a new object', async () => {
    const oam = await TestApplication.create();
    const rules = [
      rule('replaced', { strategy: { op: 'replace' } }),
      rule('recreated', { strategy: { recreateFields: ['data.key'] } }),
    ];
    const version = (data, policies = [policy('resource-update', { rules })]) => ({
      components: ['patched', 'recreated', 'replaced'].map((name) => settings(name, data)),
      policies,
    });
    const uids = async () => (await oam.app.configMaps()).map(({ metadata }) => metadata.uid);
    await oam.up(version({ key: '1' }));
    const before = await uids();
    for (const name of ['patched', 'replaced']) await oam.app.edit(configMap(name), { data: { added: 'x' } });

    const second = version({ key: '2', more: 'y' });
    const { changes } = await oam.diff(second);
    expect(changes.at(-1).fields).toContainEqual({ path: 'data.added', before: 'x' });
    await oam.up(second);
    expect((await uids()).map((uid, index) => uid === before[index])).toEqual([true, false, true]);
    const { patched, replaced } = await oam.data();
    expect([patched.added, replaced]).toEqual(['x', { key: '2', more: 'y' }]);
    expect(new Set(Object.values(actionsOf(await oam.diff(second))))).toEqual(new Set(['unchanged']));

    await oam.up(version({ key: '2' }, []));
    expect((await oam.data()).replaced).toEqual({ key: '2' });
  });

  test('topology and override place a changed copy in another namespace', async () => {
    const oam = await TestApplication.create();
    const { app: there } = await TestApplication.create();
    await oam.up({
      components: [settings('a')],
      policies: [
        policy('topology', { namespace: there.namespace }),
        policy('override', { components: [settings('a', { key: 'there' })] }),
      ],
      workflow: {
        steps: [step('here', 'deploy', {}), step('there', 'deploy', { policies: ['topology', 'override'] })],
      },
    });
    expect([(await oam.data()).a.key, (await there.live(configMap('a'))).data.key]).toEqual([
      'value',
      'there',
    ]);
    await oam.app.down();
    expect(await there.configMapNames()).toEqual([]);
  });
});
