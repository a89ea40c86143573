import { describe, expect, test, vi } from 'vitest';
import { awaitHealth } from '../../../src/core/apply/wait/wait.js';
import { toDesiredResources } from '../../../src/core/plan/desired.js';
import { eventually, noCluster, uniqueName } from '../../support/cluster.js';
import { crd } from '../../support/crd.js';
import { asResources, deployment, TestApp, withResourcePolicy } from '../release/support.js';

const ANY = { type: 'object', 'x-kubernetes-preserve-unknown-fields': true };

/** Waits for objects that are in the cluster already. */
async function wait(app, objects, timeoutMs = 60_000) {
  return awaitHealth(app.session, await toDesiredResources(app.session, asResources(objects)), [], timeoutMs);
}

/** A custom resource whose definition has a status with these fields. */
async function widgetWithStatus(app, properties) {
  const group = `${uniqueName('wait')}.example.com`;
  const openAPIV3Schema = { ...ANY, properties: { status: { ...ANY, properties } } };
  const definition = crd(group, 'Widget', { openAPIV3Schema });
  definition.spec.versions[0].subresources = { status: {} };
  await app.cluster.applyForTest(definition);
  const widget = { apiVersion: `${group}/v1`, kind: 'Widget', metadata: { name: 'db' } };
  await app.plant(widget);
  await app.api.discover({ fresh: true });
  const report = (type, status) =>
    app.edit(widget, { status: { conditions: [{ type, status }] } }, { subresource: 'status' });
  return { widget, report };
}

function job(name, image) {
  const template = { spec: { restartPolicy: 'Never', containers: [{ name: 'main', image }] } };
  const spec = { ttlSecondsAfterFinished: 0, backoffLimit: 0, template };
  return { apiVersion: 'batch/v1', kind: 'Job', metadata: { name }, spec };
}

describe.skipIf(noCluster())('waiting', () => {
  test('a custom resource is waited for until its controller reports that it is available', async () => {
    const app = await TestApp.create();
    const { widget, report } = await widgetWithStatus(app, { conditions: { type: 'array', items: ANY } });
    await expect(wait(app, [widget], 200)).rejects.toThrow('has not written a status yet');
    await report('Available', 'False');
    await expect(wait(app, [widget], 200)).rejects.toThrow('Available is False');
    await Promise.all([wait(app, [widget]), report('Available', 'True')]);
  });

  test('a policy names the condition to wait for, or says not to wait', async () => {
    const app = await TestApp.create();
    const { widget, report } = await widgetWithStatus(app, { conditions: { type: 'array', items: ANY } });
    const live = await wait(app, [withResourcePolicy(widget, { noWait: true })], 200);
    expect([...live.values()]).toMatchObject([{ kind: 'Widget' }]);
    await report('Ready', 'True');
    const awaited = [withResourcePolicy(widget, { waitFor: 'Migrated' })];
    await expect(wait(app, awaited, 200)).rejects.toThrow('no condition Migrated');
    await Promise.all([wait(app, awaited), report('Migrated', 'True')]);
  });

  test('a Job that is deleted as it finishes keeps its result, also if it was never seen', async () => {
    const app = await TestApp.create();
    const [good, bad] = [job('good', 'fine'), job('bad', 'crash')];
    await app.up([good], { wait: true });
    await app.plant(bad);
    await eventually(async () =>
      expect([await app.live(good), await app.live(bad)]).toEqual([undefined, undefined]),
    );
    await wait(app, [good]);
    expect(
      app.progress.filter(({ type }) => type === 'warnings').flatMap(({ problems }) => problems),
    ).toEqual([]);
    await expect(wait(app, [bad])).rejects.toThrow('BackoffLimitExceeded');
  });

  test('a progress deadline fails the wait in which it passes, and no later one', async () => {
    const app = await TestApp.create();
    const web = deployment('web', { replicas: 1, image: 'pending' });
    web.spec.progressDeadlineSeconds = 4;
    await app.plant(web);
    await eventually(async () => expect(JSON.stringify(await app.live(web))).toContain('DeadlineExceeded'));
    await expect(wait(app, [web], 500)).rejects.toMatchObject({ code: 'up/timeout' });
    const again = deployment('web', { replicas: 1, image: 'pending:2' });
    again.spec.progressDeadlineSeconds = 4;
    await Promise.all([
      expect(wait(app, [web])).rejects.toThrow('ProgressDeadlineExceeded'),
      app.plant(again),
    ]);
  });

  test('many workloads share a few watches', async () => {
    const app = await TestApp.create();
    const workloads = Array.from({ length: 12 }, (_, n) =>
      deployment(`w${n}`, { replicas: 1, image: 'pending' }),
    );
    await app.plant(...workloads);
    const watch = vi.spyOn(app.api, 'watch');
    const get = vi.spyOn(app.api, 'get');
    await expect(wait(app, workloads, 3000)).rejects.toMatchObject({ code: 'up/timeout' });
    expect(watch.mock.calls.map(([{ kind }]) => kind).sort()).toEqual([
      'Deployment',
      'Event',
      'Pod',
      'ReplicaSet',
    ]);
    expect(get).not.toHaveBeenCalled();
  });

  test('a user who may only get the workload can still wait for it', async () => {
    const admin = await TestApp.create();
    const { namespace } = admin;
    const rules = [{ apiGroups: ['apps'], resources: ['deployments'], verbs: ['get'] }];
    const app = await TestApp.create({
      namespace,
      cluster: await admin.cluster.account({ namespace, rules }),
    });
    const web = deployment('web', { replicas: 1, image: 'pending' });
    await admin.plant(web);
    await expect(wait(app, [web], 500)).rejects.toThrow(
      /not healthy after 0.5 s.*Its Events cannot be read/s,
    );
    await Promise.all([wait(app, [web]), admin.plant(deployment('web', { replicas: 1 }))]);
  });
});
