import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { addressKey } from '../../../src/core/ledger/address.js';
import { readManifests } from '../../../src/core/objects/manifests.js';
import { history, status } from '../../../src/core/release/status.js';
import { eventually, noCluster } from '../../support/cluster.js';
import { configMap, TestApp } from './support.js';

const HEAD = { apiVersion: 'v1', kind: 'Secret', metadata: { name: 'keelson.ledger.app' } };

async function secretsOf({ api, namespace }) {
  return (await api.list({ apiVersion: 'v1', kind: 'Secret' }, { namespace })).items;
}

/** The app whose ledger is in the fixture of this name. */
async function frozenApp(name) {
  const app = await TestApp.create({ namespace: name });
  const file = join(import.meta.dirname, `fixtures/${name}.yaml`);
  await app.cluster.apply(...readManifests(readFileSync(file, 'utf8'), file).map(({ object }) => object));
  return app;
}

describe.skipIf(noCluster())('the ledger', () => {
  test('keeps __proto__ and constructor as plain names and keys, through a rollback', async () => {
    const app = await TestApp.create({ name: 'constructor' });
    const role = {
      apiVersion: 'rbac.authorization.k8s.io/v1',
      kind: 'Role',
      metadata: { name: '__proto__' },
    };
    const settings = (value) => {
      return configMap('constructor', { ['__proto__']: value }, { labels: { constructor: value } });
    };
    await app.up([role, settings('old')]);
    const { changes } = await app.up([settings('new')]);
    expect(changes.flatMap(({ fields = [] }) => fields)).toContainEqual({
      path: 'data.__proto__',
      before: 'old',
      after: 'new',
    });
    expect(await app.live(role)).toBeUndefined();

    await app.rollback(1);
    expect(Object.entries((await app.live(settings())).data)).toEqual([['__proto__', 'old']]);
    expect(await app.listed()).toEqual(['__proto__', 'constructor']);
  });

  test('is whole for 5,000 objects that do not compress', async () => {
    const app = await TestApp.create();
    const noise = (seed, outputLength) =>
      createHash('shake256', { outputLength }).update(`${seed}`).digest('hex');
    const objects = Array.from({ length: 5000 }, (_, index) =>
      configMap(noise(index, 125), { key: noise(-index, 500) }),
    );
    const ledger = await app.ledger();
    for (const { apiVersion, kind, metadata } of objects) {
      const address = {
        cluster: 'local',
        apiVersion,
        group: '',
        kind,
        namespace: app.namespace,
        name: metadata.name,
      };
      ledger.entries.set(addressKey(address), { address, wave: 0, uid: noise(metadata.name, 100) });
    }
    const snapshot = {
      waves: [objects.map((object) => ({ cluster: 'local', object, policy: {} }))],
      checks: [],
    };
    ledger.beginRevision('digest', objects.length).snapshot = await ledger.writeSnapshot(snapshot);
    await ledger.save();

    const reopened = await app.ledger();
    expect(reopened.latest.snapshot.parts).toBeGreaterThan(2);
    expect(reopened.entries).toEqual(ledger.entries);
    expect(await reopened.readSnapshot(reopened.latest.snapshot)).toEqual(snapshot);
    await reopened.destroy();
    expect(await secretsOf(app)).toEqual([]);
  });

  test('keeps ten revisions and the last good one, and no part that nothing names', async () => {
    const app = await TestApp.create();
    await app.up([configMap('good')]);
    const ledger = await app.ledger();
    for (let attempt = 0; attempt < 12; attempt++) ledger.beginRevision(`${attempt}`, 1).status = 'failed';
    await ledger.save();
    expect((await history(app.session)).revisions.map(({ revision }) => revision)).toEqual([
      1, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13,
    ]);
    expect(await secretsOf(app)).toHaveLength(3);
  });

  test('refuses a save over one that it has not seen', async () => {
    const app = await TestApp.create();
    await app.up([configMap('a')]);
    const stale = await app.ledger();
    await app.up([configMap('b')]);
    await expect(stale.save()).rejects.toMatchObject({ code: 'ledger/conflict' });
    expect(await app.listed()).toEqual(['b']);
  });

  test.each([
    ['{"format": 99}', 'ledger/format'],
    ['not JSON', 'ledger/damaged'],
    [
      '{"format": 1, "revisions": [], "inventory": {"generation": 1, "digest": "gone", "parts": 1}}',
      'ledger/damaged',
    ],
  ])('is never taken for empty when it holds %s', async (payload, code) => {
    const app = await TestApp.create();
    await app.up([configMap('a')]);
    await app.edit(HEAD, { data: { payload: btoa(payload) } });
    await expect(app.up([configMap('b')])).rejects.toMatchObject({ code });
    expect(await app.configMapNames()).toEqual(['a']);
  });

  test('of format 1 still opens, and can be rolled back and taken down', async () => {
    const app = await frozenApp('ledger-format-1');
    expect((await history(app.session)).revisions).toMatchObject([
      { revision: 1, status: 'succeeded', objects: 2 },
      { revision: 2, status: 'succeeded', objects: 2 },
    ]);
    expect(await app.listed()).toEqual(['second', 'settings']);
    await app.rollback(1);
    expect((await app.configMaps()).map(({ metadata, data }) => [metadata.name, data.key])).toEqual([
      ['first', 'value'],
      ['settings', '1'],
    ]);
    await app.down();
    expect([await app.configMaps(), await secretsOf(app)]).toEqual([[], []]);
  });

  test('of format 1 keeps its suspended run, its policies and its health checks', async () => {
    const app = await frozenApp('ledger-format-1-suspended');
    const ledger = await app.ledger();
    expect(ledger).toMatchObject({ revisionsKept: 3, latest: { status: 'suspended' } });
    expect([...ledger.entries.values()]).toMatchObject([{ policy: { lifetime: 'forever' } }]);
    expect(ledger.suspension.state.workflows).toMatchObject([{ outputs: [['image', 'nginx']] }]);
    const { waves } = await ledger.readSnapshot(ledger.suspension.shipped);
    await app.cluster.applyForTest(...waves.flat().map(({ object }) => object));
    await eventually(async () => {
      expect((await status(app.session)).objects).toMatchObject([{ state: 'healthy', message: 'Ready:1/1' }]);
    });
    await ledger.destroy();
  });

  test('of a newer format is refused by every command, with what to do', async () => {
    const app = await TestApp.create();
    await app.up([configMap('a')]);
    await app.edit(HEAD, { data: { payload: btoa('{"format": 99}') } });
    const refusal = {
      message: expect.stringContaining('format 99, which a newer Keelson'),
      next: 'Upgrade Keelson.',
    };
    for (const command of [
      () => app.diff([configMap('b')]),
      () => app.down(),
      () => app.rollback(),
      () => status(app.session),
    ]) {
      await expect(command()).rejects.toMatchObject(refusal);
    }
  });
});
