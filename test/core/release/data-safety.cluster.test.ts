import { gunzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { LedgerSecrets } from '../../../src/core/ledger/secrets.js';
import { Clusters } from '../../../src/core/ledger/session.js';
import { listApps } from '../../../src/core/release/list.js';
import { kubeconfigFile, noCluster, privatePlane, TestCluster, uniqueName } from '../../support/cluster.js';
import { crd } from '../../support/crd.js';
import {
  actionsOf,
  annotated,
  claim,
  configMap,
  deployment,
  envFromKey,
  kubectl,
  secret,
  TestApp,
  within,
  withResourcePolicy,
  withSpec,
} from './support.js';

const SECRET = { apiVersion: 'v1', kind: 'Secret' };

function database(retention, spec = {}) {
  const volumeClaimTemplates = [{ metadata: { name: 'data' }, spec: claim('data').spec }];
  const fields = { persistentVolumeClaimRetentionPolicy: retention, volumeClaimTemplates, ...spec };
  return { ...withSpec(deployment('db', { replicas: 1 }), fields), kind: 'StatefulSet' };
}

function ownedBy({ apiVersion, kind, metadata: { name, uid } }, object) {
  const ownerReferences = [{ apiVersion, kind, name, uid }];
  return { ...object, metadata: { ...object.metadata, ownerReferences } };
}

describe.skipIf(noCluster())('claims', () => {
  test('a StatefulSet that deletes its claims is pruned, replaced or taken down only with --delete-data', async () => {
    const app = await TestApp.create();
    const db = database({ whenDeleted: 'Delete' });
    await app.up([db], { wait: true });
    const naming = expect.stringContaining('data-db-0');
    expect((await app.up([configMap('a')])).kept).toMatchObject([{ note: naming }]);
    const changed = withSpec(db, { podManagementPolicy: 'Parallel' });
    expect((await app.diff([changed], { replace: true })).findings).toMatchObject([
      { severity: 'error', message: naming, next: expect.stringContaining('--delete-data') },
    ]);
    await app.down();
    expect((await app.live(db)).metadata.deletionTimestamp).toBeUndefined();
    expect((await app.down({ deleteData: true })).changes).toMatchObject([
      { action: 'delete', note: naming },
    ]);
  });

  test('a hook that would take claims with it is updated in place', async () => {
    const app = await TestApp.create();
    const db = annotated(database({ whenDeleted: 'Delete' }), { 'argocd.argoproj.io/hook': 'PreSync' });
    await app.up([db, configMap('a')]);
    const { uid } = (await app.live(db)).metadata;
    await app.up([db, configMap('b')]);
    expect((await app.live(db)).metadata.uid).toBe(uid);
  });

  test('a StatefulSet that retains them goes without it', async () => {
    const app = await TestApp.create();
    await app.up([database({ whenDeleted: 'Retain' })], { wait: true });
    expect(actionsOf(await app.down())).toEqual({ 'StatefulSet/db': 'delete' });
  });

  test('scaling down needs it too, where that deletes claims', async () => {
    const app = await TestApp.create();
    const db = (replicas) => database({ whenScaled: 'Delete' }, { replicas });
    await app.up([db(2)]);
    await expect(app.up([db(1)])).rejects.toMatchObject({
      code: 'up/deletes-claims',
      message: expect.stringMatching(/claims data-db-1\.$/),
    });
    expect(actionsOf(await app.up([db(1)], { deleteData: true }))).toEqual({ 'StatefulSet/db': 'update' });
  });

  test('an object that owns one through another object is kept', async () => {
    const app = await TestApp.create();
    await app.up([configMap('cluster')]);
    await app.plant(ownedBy(await app.live(configMap('cluster')), configMap('instance')));
    await app.plant(ownedBy(await app.live(configMap('instance')), claim('data')));
    expect(await app.down()).toMatchObject({
      changes: [],
      kept: [{ note: expect.stringContaining('claims data') }],
    });
  });
});

describe.skipIf(noCluster())('removal', () => {
  test("honours other tools' keep annotations in a prune, a rollback and down", async () => {
    const app = await TestApp.create();
    const kept = annotated(configMap('kept'), { 'helm.sh/resource-policy': 'keep' });
    await app.up([configMap('a')]);
    await app.up([configMap('a'), kept, configMap('by-hand')]);
    await app.edit(configMap('by-hand'), { metadata: { annotations: { 'keelson.dev/policy': 'keep' } } });
    await app.rollback();
    await app.up([configMap('b')]);
    await app.down();
    expect(await app.configMapNames()).toEqual(['by-hand', 'kept']);
  });

  test("keeps a ConfigMap while a CronJob's unfinished Job needs it", async () => {
    const app = await TestApp.create();
    const version = (name) => {
      const { spec } = deployment('report', envFromKey(name, 'key')).spec.template;
      const jobTemplate = {
        spec: { suspend: true, template: { spec: { ...spec, restartPolicy: 'Never' } } },
      };
      const metadata = { name: 'report' };
      return [
        configMap(name),
        { apiVersion: 'batch/v1', kind: 'CronJob', metadata, spec: { schedule: '0 0 29 2 *', jobTemplate } },
      ];
    };
    await app.up(version('old'));
    await kubectl(app, 'create job run --from cronjob/report');
    expect((await app.up(version('new'))).kept).toMatchObject([{ note: 'Job/run still needs it' }]);
    await kubectl(app, 'delete job run');
    await app.up(version('new'));
    expect(await app.configMapNames()).toEqual(['new']);
  });

  test('keeps a ConfigMap while a Pod that was not replaced needs it', async () => {
    const app = await TestApp.create();
    const version = (name) => {
      const web = deployment('web', { replicas: 1, ...envFromKey(name, 'key') });
      return [
        configMap(name),
        { ...withSpec(web, { updateStrategy: { type: 'OnDelete' } }), kind: 'StatefulSet' },
      ];
    };
    await app.up(version('old'), { wait: true });
    expect((await app.up(version('new'))).kept).toMatchObject([{ note: 'Pod/web-0 still needs it' }]);
  });

  test('leaves the operator until its custom resources are gone, even with --no-wait', async () => {
    const app = await TestApp.create();
    const group = `${uniqueName('g')}.example.com`;
    const metadata = { name: 'one', finalizers: [`${group}/clean-up`] };
    const widget = { apiVersion: `${group}/v1`, kind: 'Widget', metadata };
    await app.up([crd(group, 'Widget'), deployment('operator'), widget]);
    await expect(app.down({ timeoutMs: 500 })).rejects.toMatchObject({ code: 'up/still-deleting' });
    expect(await app.live(deployment('operator'))).toBeDefined();
    await app.edit(widget, { metadata: { finalizers: null } });
    await app.down({ deleteData: true });
    expect(await app.live(deployment('operator'))).toBeUndefined();
  });

  test('leaves the operator of a custom resource that is kept for its claims', async () => {
    const app = await TestApp.create();
    const group = `${uniqueName('g')}.example.com`;
    const metadata = { name: 'db', finalizers: [`${group}/clean-up`] };
    const db = { apiVersion: `${group}/v1`, kind: 'Database', metadata };
    await app.up([crd(group, 'Database'), deployment('operator'), db]);
    await app.plant(ownedBy(await app.live(db), claim('data')));
    expect((await app.down()).changes).toEqual([]);
    await app.edit(db, { metadata: { finalizers: null } });
    expect((await app.down({ deleteData: true })).changes).toHaveLength(3);
  });

  test("takes Endpoints made by hand for foreign contents, but not Istio's and OpenShift's objects", async () => {
    const app = await TestApp.create();
    const name = uniqueName('other');
    await app.up([{ apiVersion: 'v1', kind: 'Namespace', metadata: { name } }]);
    const named = (apiVersion, kind, itsName, fields?) => ({
      apiVersion,
      kind,
      metadata: { name: itsName, namespace: name },
      ...fields,
    });
    const roleRef = { apiGroup: 'rbac.authorization.k8s.io', kind: 'ClusterRole', name: 'view' };
    await app.cluster.apply(
      named('v1', 'ConfigMap', 'istio-ca-root-cert'),
      named('v1', 'ConfigMap', 'openshift-service-ca.crt'),
      named('v1', 'ServiceAccount', 'builder'),
      named('v1', 'Secret', 'builder-dockercfg-x7k2p'),
      named('rbac.authorization.k8s.io/v1', 'RoleBinding', 'system:image-builders', { roleRef }),
      named('v1', 'Endpoints', 'legacy', {
        subsets: [{ addresses: [{ ip: '10.0.0.9' }], ports: [{ port: 1 }] }],
      }),
    );
    await expect(app.down({ deleteData: true })).rejects.toThrow(`does not own: ${name}/Endpoints/legacy.`);
    await app.down({ deleteData: true, force: true });
  });
});

describe.skipIf(noCluster())('the ledger', () => {
  const secretsIn = async (app, namespace) => (await app.api.list(SECRET, { namespace })).items;

  async function readableAtHome(app) {
    const parts = (await secretsIn(app, app.namespace)).filter(({ metadata }) =>
      metadata.name.includes('.part.'),
    );
    return parts.map(({ data }) => gunzipSync(Buffer.from(data.payload, 'base64'))).join('\n');
  }

  async function appWithFarSecret() {
    const app = await TestApp.create();
    const other = await app.cluster.freshNamespace('other');
    const login = (password) => within(other, secret('login', { password }));
    const password = async () =>
      atob((await app.api.get({ ...SECRET, namespace: other, name: 'login' })).data.password);
    return { app, other, login, password };
  }

  test("keeps another namespace's Secret values in that namespace, for as long as a rollback needs them", async () => {
    const { app, other, login, password } = await appWithFarSecret();
    await app.up([login('first-value')]);
    await app.up([login('second-value')]);
    expect(await readableAtHome(app)).toContain('"login"');
    expect(await readableAtHome(app)).not.toContain(btoa('first-value'));
    await app.rollback();
    expect(await password()).toBe('first-value');
    await app.down();
    expect(await secretsIn(app, other)).toEqual([]);
  });

  test('rolls the rest back if those values have been deleted', async () => {
    const { app, other, login, password } = await appWithFarSecret();
    await app.up([login('first'), configMap('old')]);
    await app.up([login('second')]);
    await app.cluster.kubectl(['delete', 'secret', '-n', other, '-l', 'keelson.dev/ledger']);
    await app.rollback();
    expect([await password(), await app.configMapNames()]).toEqual(['second', ['old']]);
    expect(app.progress).toContainEqual({
      type: 'warnings',
      problems: [expect.objectContaining({ code: 'ledger/copy-missing' })],
    });
  });

  test('moves such values out of a snapshot of format 1', async () => {
    const { app, other, login, password } = await appWithFarSecret();
    await app.up([configMap('a')]);
    const ledger = await app.ledger();
    const object = within(other, { ...secret('login'), data: { password: btoa('old-value') } });
    const old = { waves: [[{ cluster: 'local', object, handling: {} }]], checks: [] };
    ledger.latest.snapshot = await new LedgerSecrets(app.api, app.session.app).writeBlob(old, 1);
    await ledger.save();
    expect(await readableAtHome(app)).toContain(btoa('old-value'));
    await app.up([login('new-value')]);
    expect(await readableAtHome(app)).not.toContain(btoa('old-value'));
    await app.rollback(1);
    expect(await password()).toBe('old-value');
  });

  test('keeps its entries when a context is pointed at another cluster', async () => {
    const { fields } = new TestCluster();
    const { cluster: second } = await privatePlane({ controllers: false });
    const withFar = (far) => new TestCluster(kubeconfigFile(fields, { ...far, context: 'far' }));
    const app = await TestApp.create({ cluster: withFar(fields) });
    const far = { ...withResourcePolicy(configMap('far')), cluster: 'far' };
    await app.up([far]);
    const misled = await TestApp.create({ namespace: app.namespace, cluster: withFar(second.fields) });
    await expect(misled.up([far])).rejects.toMatchObject({ code: 'ledger/other-cluster' });
    expect((await misled.up([configMap('near')])).kept).toMatchObject([{ cluster: 'far' }]);
    await expect(misled.down()).rejects.toMatchObject({ code: 'ledger/other-cluster' });
    expect(await app.listed()).toEqual(['far']);
    await misled.down({ force: true });
    expect(await app.listed()).toEqual([]);
  });

  test('shows in the list of apps, even if it is damaged', async () => {
    const app = await TestApp.create({ name: 'shop.v2' });
    const { namespace } = app;
    const broken = await TestApp.create({ name: 'broken', namespace });
    await app.up([configMap('a')]);
    await app.up([configMap('b')]);
    await broken.up([configMap('c')]);
    await app.edit(secret('keelson.ledger.broken'), { data: { payload: btoa('no JSON') } });
    const clusters = new Clusters(app.api);
    expect(await listApps(clusters, namespace)).toMatchObject({
      apps: [
        { name: 'broken', namespace },
        { name: 'shop.v2', namespace, revision: 2, objects: 1 },
      ],
      warnings: [{ code: 'ledger/damaged' }],
    });
    expect((await listApps(clusters, undefined)).apps).toContainEqual({ name: 'broken', namespace });
  });
});
