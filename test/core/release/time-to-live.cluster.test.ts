import { describe, expect, test } from 'vitest';
import { eventually, noCluster } from '../../support/cluster.js';
import { configMap, TestApp, within } from './support.js';

const ADMISSION = 'admissionregistration.k8s.io/v1';

function job(name, { image = 'fine', ttl = 0, annotations = { 'helm.sh/hook': 'pre-install' } } = {}) {
  const template = { spec: { restartPolicy: 'Never', containers: [{ name: 'main', image }] } };
  const spec = { ttlSecondsAfterFinished: ttl, backoffLimit: 0, template };
  return { apiVersion: 'batch/v1', kind: 'Job', metadata: { name, annotations }, spec };
}

const isGone = (app, object) => eventually(async () => expect(await app.live(object)).toBeUndefined());

const writesOf = (app, name) =>
  app.progress.filter(({ type, id }) => type === 'done' && id.endsWith(`/${name}`));

describe.skipIf(noCluster())('a hook Job with a time to live', () => {
  test('that ends while no run is watching is not run again, and goes once its result is recorded', async () => {
    const app = await TestApp.create();
    const objects = [job('migrate'), configMap('settings')];
    await expect(app.stoppedAt('done').up(objects)).rejects.toMatchObject({ code: 'up/interrupted' });
    // By the time that the cluster has removed a later Job, it would have removed the hook.
    await app.plant(job('later', { annotations: {} }));
    await isGone(app, job('later'));
    expect((await app.live(job('migrate'))).status.succeeded).toBe(1);

    expect(await app.up(objects)).toMatchObject({ revision: 1 });
    expect([writesOf(app, 'migrate'), writesOf(app, 'settings')]).toMatchObject([
      [],
      [{ outcome: 'created' }],
    ]);
    await isGone(app, job('migrate'));
  });

  test('that fails gets its own time to live', async () => {
    const app = await TestApp.create();
    const broken = job('migrate', { image: 'crash', ttl: 600 });
    await expect(app.up([broken])).rejects.toMatchObject({ code: 'up/unhealthy' });
    await eventually(async () => expect((await app.live(broken)).status.failed).toBe(1));
    expect((await app.live(broken)).spec.ttlSecondsAfterFinished).toBe(600);
  });

  test('is created as written where a policy limits that time', async () => {
    const app = await TestApp.create();
    const metadata = { name: app.namespace };
    const rule = { apiGroups: ['batch'], apiVersions: ['v1'], operations: ['CREATE'], resources: ['jobs'] };
    const namespaceSelector = { matchLabels: { 'kubernetes.io/metadata.name': app.namespace } };
    await app.cluster.applyForTest(
      {
        apiVersion: ADMISSION,
        kind: 'ValidatingAdmissionPolicy',
        metadata,
        spec: {
          matchConstraints: { resourceRules: [rule], namespaceSelector },
          validations: [{ expression: 'object.spec.ttlSecondsAfterFinished <= 600' }],
        },
      },
      {
        apiVersion: ADMISSION,
        kind: 'ValidatingAdmissionPolicyBinding',
        metadata,
        spec: { policyName: app.namespace, validationActions: ['Deny'] },
      },
    );
    const tooLong = within(app.namespace, job('long', { ttl: 601 }));
    await eventually(() => expect(app.api.create(tooLong, { dryRun: true })).rejects.toThrow('denied'));
    await app.up([job('migrate', { ttl: 600 })]);
    expect((await app.live(job('migrate'))).spec.ttlSecondsAfterFinished).toBe(600);
  });
});
