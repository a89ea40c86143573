import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { digestOf } from '../../../src/core/ledger/digest.js';
import { readManifests } from '../../../src/core/objects/manifests.js';
import { planRelease } from '../../../src/core/plan/plan.js';
import { noCluster, TestCluster, uniqueName } from '../../support/cluster.js';
import { annotated, asResources, configMap, secret, TestApp, within } from './support.js';
import { tap } from './tap.js';

const SECRET = { apiVersion: 'v1', kind: 'Secret' };

const login = (namespace, password) => within(namespace, secret('login', { password }));

const secretsIn = async (app, namespace) => (await app.api.list(SECRET, { namespace })).items;

async function passwordIn(app, namespace) {
  return atob((await app.api.get({ ...SECRET, namespace, name: 'login' })).data.password);
}

/** All that somebody sees who can read the Secrets in the app's namespace. */
async function ledgerText(app) {
  const texts = (await secretsIn(app, app.namespace)).map(({ metadata, data }) => {
    const payload = Buffer.from(data.payload, 'base64');
    return metadata.name.includes('.part.') ? gunzipSync(payload) : payload;
  });
  return texts.join('\n');
}

/** The plain digests of a Secret, of its copy and of its revision that the ledger shows. */
async function plainDigestsShown(app, objects) {
  const release = { resources: asResources(objects), healthChecks: [] };
  const { digest, operations, hooks } = await planRelease(app.session, release, app.options());
  const desired = [...operations.map((operation) => operation.desired), ...hooks];
  const secrets = desired.filter(({ address }) => address.kind === 'Secret');
  const ofSecrets = secrets.flatMap((each) => [each.digest, digestOf([app.session.app, each.object])]);
  const text = await ledgerText(app);
  return [digest, ...ofSecrets].filter((each) => text.includes(each));
}

async function tappedApp(namespace?) {
  const { cluster, writes } = await tap(new TestCluster());
  namespace ??= await new TestCluster().freshNamespace('up');
  return { app: await TestApp.create({ cluster, namespace }), writes };
}

describe.skipIf(noCluster())('a Secret in another namespace', () => {
  test('has no digest in the ledger that a guess could be tested against', async () => {
    const { app, writes } = await tappedApp();
    const vault = await new TestCluster().freshNamespace('vault');
    await app.up([login(vault, 'first')]);
    await app.up([login(vault, 'second')]);
    expect(await plainDigestsShown(app, [login(vault, 'first')])).toEqual([]);
    expect(await plainDigestsShown(app, [login(vault, 'second')])).toEqual([]);

    writes.length = 0;
    expect(await app.up([login(vault, 'second')])).toMatchObject({ revision: 2 });
    expect(writes).toEqual([]);
    await app.api.patch(
      { ...SECRET, namespace: vault, name: 'login' },
      { data: { password: btoa('drift') } },
    );
    expect(await app.up([login(vault, 'second')])).toMatchObject({
      revision: 2,
      changes: [{ note: 'drifted' }],
    });

    await app.rollback(1);
    writes.length = 0;
    expect(await app.up([login(vault, 'first')])).toMatchObject({ revision: 3 });
    expect(writes).toEqual([]);
  });

  test('has none as a hook, or in a namespace that the same run creates', async () => {
    const app = await TestApp.create();
    const vault = uniqueName('vault');
    const objects = [
      { apiVersion: 'v1', kind: 'Namespace', metadata: { name: vault } },
      annotated(login(vault, 'weak'), { 'helm.sh/hook': 'pre-install' }),
    ];
    await expect(app.stoppedAt('queued').up(objects)).rejects.toMatchObject({ code: 'up/interrupted' });
    expect(await plainDigestsShown(app, objects)).toEqual([]);
    const { revision } = await app.up(objects);
    expect(await plainDigestsShown(app, objects)).toEqual([]);
    expect(await app.up(objects)).toMatchObject({ revision });
  });

  test('costs one revision if its key is lost', async () => {
    const app = await TestApp.create();
    const vault = await app.cluster.freshNamespace('vault');
    const objects = [login(vault, 'weak')];
    await app.up(objects);
    await app.api.delete({ ...SECRET, namespace: vault, name: `keelson.key.app.${app.namespace}` });
    expect(await app.up(objects)).toMatchObject({ revision: 2, changes: [{ action: 'unchanged' }] });
    expect(await app.up(objects)).toMatchObject({ revision: 2 });
  });

  test('takes its key with it once no revision has it', async () => {
    const app = await TestApp.create();
    const vault = await app.cluster.freshNamespace('vault');
    await app.up([login(vault, 'weak')]);
    for (let number = 2; number <= 11; number++) await app.up([configMap('a', { key: `${number}` })]);
    expect(await secretsIn(app, vault)).toEqual([]);
  });

  test('loses the plain digests of a ledger of format 2 with its next write', async () => {
    const file = join(import.meta.dirname, 'fixtures/ledger-format-2.yaml');
    const stored = readManifests(readFileSync(file, 'utf8'), file).map(({ object }) => object);
    await new TestCluster().apply(...stored);
    const { app, writes } = await tappedApp('ledger-format-2');
    const vault = 'ledger-format-2-vault';
    const [first, second] = [[login(vault, 'first-password')], [login(vault, 'second-password')]];
    expect(await plainDigestsShown(app, second)).toHaveLength(3);

    // The Secret has a new UID in this cluster, which the first run records.
    expect(await app.up(second)).toMatchObject({ revision: 2 });
    writes.length = 0;
    expect(await app.up(second)).toMatchObject({ revision: 2 });
    expect(writes).toEqual([]);
    expect([await plainDigestsShown(app, first), await plainDigestsShown(app, second)]).toEqual([[], []]);
    await app.rollback(1);
    expect(await passwordIn(app, vault)).toBe('first-password');
    await app.down();
    expect([await secretsIn(app, app.namespace), await secretsIn(app, vault)]).toEqual([[], []]);
  });
});
