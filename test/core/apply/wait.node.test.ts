import { describe, expect, test } from 'vitest';
import { lastLogLines } from '../../../src/core/cluster/logs/last-lines.js';
import { eventually, uniqueName } from '../../support/cluster.js';
import { busybox, newTrace, noNode, READY_FILE, realNode } from '../../support/node.js';
import { claim, configMap, secret, TestApp, withResourcePolicy } from '../release/support.js';

const newApp = () => TestApp.create({ cluster: realNode() });
const WAIT = { wait: true, timeoutMs: 150_000 };
const failureOf = (run) =>
  run.then(
    () => expect.unreachable('The run succeeded.'),
    (error) => error,
  );
const logOf = (app) => app.progress.filter(({ type }) => type === 'log').map(({ text }) => text);

describe.skipIf(noNode())('waiting for real Pods', { timeout: 180_000 }, () => {
  test('a crash loop ends the wait, with the exit code and the last lines', async () => {
    const app = await newApp();
    // Without a probe, the container counts as ready for the moment that it runs.
    const error = await failureOf(
      app.up([busybox('Deployment', 'web', 'echo no port; sleep 1; exit 73')], WAIT),
    );
    expect(error.code).toBe('up/unhealthy');
    expect(error.message).toMatch(/code 73.*crashed \d times.*Last log lines of container main:\n +no port/s);
  });

  test('one crash is tolerated', async () => {
    const app = await newApp();
    const trace = newTrace();
    const script = 'echo start >>/trace/log; mkdir /trace/crashed && exit 1; touch /tmp/ready; sleep inf';
    await app.up([busybox('Deployment', 'web', script, { trace, container: READY_FILE })], WAIT);
    expect(trace.lines()).toEqual(['start', 'start']);
  });

  test.for(['Deployment', 'StatefulSet', 'DaemonSet', 'Job', 'Pod'] as const)(
    'an invalid image ends the wait for a %s',
    async (kind) => {
      const app = await newApp();
      const workload = busybox(kind, 'web', 'true', { container: { image: 'localhost/BOX::1' } });
      const error = await failureOf(app.up([workload], WAIT));
      expect(error).toMatchObject({
        code: 'up/unhealthy',
        message: expect.stringContaining('localhost/BOX::1'),
      });
    },
  );

  test('an image that cannot be pulled ends the wait, and its Pods do not fail the next rollout', async () => {
    const app = await newApp();
    const broken = busybox('Deployment', 'web', 'sleep inf', { container: { image: 'localhost/absent:1' } });
    const error = await failureOf(app.up([broken], WAIT));
    expect(error).toMatchObject({
      code: 'up/unhealthy',
      message: expect.stringContaining('localhost/absent:1'),
    });
    expect(app.progress).toContainEqual(expect.objectContaining({ type: 'event', reason: 'Failed' }));
    await app.up([busybox('Deployment', 'web', 'sleep inf')], WAIT);
  });

  test('a key that stays missing ends the wait', async () => {
    const app = await newApp();
    await app.plant(configMap('settings'));
    const env = [{ name: 'A', valueFrom: { configMapKeyRef: { name: 'settings', key: 'absent' } } }];
    const workload = busybox('Deployment', 'web', 'sleep inf', { container: { env } });
    const error = await failureOf(app.up([workload], { ...WAIT, force: true }));
    expect(error).toMatchObject({ code: 'up/unhealthy', message: expect.stringContaining('key absent') });
  });

  test('a timeout names the failing probe, and masks what the probe printed', async () => {
    const app = await newApp();
    const readinessProbe = { exec: { command: ['sh', '-c', 'echo refused $PIN; false'] }, periodSeconds: 1 };
    const container = { readinessProbe, envFrom: [{ secretRef: { name: 'login' } }] };
    const objects = [
      secret('login', { PIN: 'hunter22' }),
      busybox('Deployment', 'web', 'sleep inf', { container }),
    ];
    await app.up(objects);
    await eventually(async () => {
      const error = await failureOf(app.up(objects, { wait: true, timeoutMs: 1000 }));
      expect(error.message).toContain('Readiness probe failed: refused ***');
    });
    expect(JSON.stringify(app.progress)).not.toContain('hunter22');
  });

  test("a Job's log streams once, without control sequences and Secret values", async () => {
    const app = await newApp();
    await app.plant(secret('foreign', { B: 'others-value' }));
    const script = String.raw`printf '\033]0;title\007\033[2Jone own-\033[1mvalue\n'; sleep 2; printf "two $B"`;
    const job = busybox('Job', 'migrate', script, {
      container: { envFrom: [{ secretRef: { name: 'foreign' } }] },
    });
    await app.up([secret('own', { A: 'own-value' }), job], WAIT);
    expect(logOf(app)).toEqual(['one ***', 'two ***']);

    const { items } = await app.api.list({ apiVersion: 'v1', kind: 'Pod' }, { namespace: app.namespace });
    expect(await lastLogLines(app.api, items[0], { container: 'main', tailLines: 1 })).toEqual(['two ***']);
  });

  test('an unbound claim is healthy only if its class waits for a Pod', async () => {
    const app = await newApp();
    const storageClassName = uniqueName('class');
    const data = claim('data');
    data.spec.storageClassName = storageClassName;
    await expect(app.up([data], { wait: true, timeoutMs: 200 })).rejects.toThrow(
      `no StorageClass "${storageClassName}"`,
    );
    await app.cluster.applyForTest({
      apiVersion: 'storage.k8s.io/v1',
      kind: 'StorageClass',
      metadata: { name: storageClassName },
      provisioner: 'example.com/disks',
      volumeBindingMode: 'WaitForFirstConsumer',
    });
    await app.up([data], WAIT);
  });

  test('a Pod that must succeed is waited for past its readiness', async () => {
    const app = await newApp();
    await app.up(
      [withResourcePolicy(busybox('Pod', 'hook', 'sleep 4; echo done'), { waitFor: 'Succeeded' })],
      WAIT,
    );
    expect(logOf(app)).toEqual(['done']);
  });
});
