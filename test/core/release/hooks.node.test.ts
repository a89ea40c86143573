import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { writeYamlStream } from '../../../src/core/objects/yaml/write.js';
import { history, status } from '../../../src/core/release/status.js';
import { startKeelson } from '../../support/cli.js';
import { eventually } from '../../support/cluster.js';
import { busybox, newTrace, noNode, READY_FILE, realNode } from '../../support/node.js';
import { annotated, configMap, secret, TestApp } from './support.js';
import { tap } from './tap.js';

const WAIT = { wait: true, timeoutMs: 100_000 };
const LONG = { timeout: 400_000 };

const helm = (events, weight?, policy?) => ({
  'helm.sh/hook': events,
  'helm.sh/hook-weight': weight,
  'helm.sh/hook-delete-policy': policy,
});
const argo = (annotations) =>
  Object.fromEntries(Object.entries(annotations).map(([key, value]) => [`argocd.argoproj.io/${key}`, value]));

/** An app on the real node, and Jobs and Deployments that write their names to its trace. */
async function traced() {
  const app = await TestApp.create({ cluster: realNode() });
  const trace = newTrace();
  const job = (name, annotations, script = 'true') =>
    busybox('Job', name, `echo ${name} >>/trace/log; ${script}`, { trace, metadata: { annotations } });
  const server = (name, tag = name, annotations = undefined) =>
    busybox('Deployment', name, `echo ${tag} >>/trace/log; touch /tmp/ready; sleep inf`, {
      trace,
      container: READY_FILE,
      metadata: { annotations },
    });
  return { app, trace, job, server };
}

describe.skipIf(noNode())('hooks', () => {
  test("Helm's hooks run at their events, by weight, through an app's whole life", LONG, async () => {
    const { app, trace, job, server } = await traced();
    const version = (tag) => [
      server('web', `web-${tag}`),
      job('a-late', helm('pre-install', '10')),
      job('b-early', helm('pre-install', '9', 'hook-succeeded')),
      job('migrate', helm('pre-upgrade')),
      job('notify', helm('post-install,post-upgrade')),
      job('undo', helm('pre-rollback')),
      job('backup', helm('pre-delete')),
      job('farewell', helm('post-delete')),
      job('smoke', helm('test')),
    ];
    await app.up(version(1), WAIT);
    expect(trace.lines()).toEqual(['b-early', 'a-late', 'web-1', 'notify']);
    expect(await app.listed()).toEqual(['a-late', 'notify', 'web']);
    expect((await status(app.session)).objects.map(({ id }) => id)).toEqual([
      `${app.namespace}/Deployment/web`,
    ]);

    await app.up(version(1), WAIT);
    await app.up(version(2), WAIT);
    await app.rollback(undefined, WAIT);
    await app.down(WAIT);
    expect(trace.lines().slice(4)).toEqual([
      'migrate',
      'web-2',
      'notify',
      'undo',
      'web-1',
      'backup',
      'farewell',
    ]);
    const jobs = await app.api.list({ apiVersion: 'batch/v1', kind: 'Job' }, { namespace: app.namespace });
    expect([jobs.items, (await app.ledger()).exists]).toEqual([[], false]);
  });

  test("Argo CD's phases come in order, and a wave waits for the one before", LONG, async () => {
    const { app, trace, job, server } = await traced();
    const objects = [
      job('post', argo({ hook: 'PostSync' })),
      server('web'),
      job('seed', argo({ hook: 'Sync', 'sync-wave': '-1' })),
      server('db', 'db', argo({ 'sync-wave': '-2' })),
      job('pre', argo({ hook: 'PreSync', 'sync-wave': '5' })),
      job('alarm', argo({ hook: 'SyncFail' })),
      job('never', argo({ hook: 'Skip' })),
    ];
    // These waits decide the order, so not even --no-wait skips them.
    await app.up(objects, { ...WAIT, wait: false });
    expect(trace.lines()).toEqual(['pre', 'db', 'seed', 'web', 'post']);
  });

  test(
    'a failed hook stops the release, and another attempt runs only what has not finished',
    LONG,
    async () => {
      const { app, trace, job } = await traced();
      await app.up([configMap('settings', { version: 'one' })]);
      const next = [
        configMap('settings', { version: 'two' }),
        job('backup', helm('pre-upgrade', '1')),
        job('migrate', helm('pre-upgrade', '2'), 'test -e /trace/go'),
        job('alarm', argo({ hook: 'SyncFail' })),
      ];
      await expect(app.up(next, WAIT)).rejects.toMatchObject({ outcome: 'failed', code: 'up/unhealthy' });
      expect((await app.live(configMap('settings'))).data).toEqual({ version: 'one' });

      writeFileSync(join(trace.folder, 'go'), '');
      expect(await app.up(next, WAIT)).toMatchObject({ outcome: 'succeeded', revision: 2 });
      expect(trace.lines()).toEqual(['backup', 'migrate', 'alarm', 'migrate']);
    },
  );

  test('when one of two tasks that run together fails, the other runs only once', LONG, async () => {
    const { app, trace, job } = await traced();
    const annotations = argo({ hook: 'PreSync', 'hook-delete-policy': 'HookFailed' });
    const objects = [
      job('slow', annotations, 'until test -e /trace/go; do sleep 0.2; done'),
      job('flaky', annotations, 'test -e /trace/go'),
    ];
    await expect(app.up(objects, WAIT)).rejects.toMatchObject({ outcome: 'failed' });
    expect(await app.listed()).toEqual(['slow']);
    writeFileSync(join(trace.folder, 'go'), '');
    await app.up(objects, WAIT);
    expect(trace.lines().sort()).toEqual(['flaky', 'flaky', 'slow']);
  });

  test(
    'down removes a pre-delete Job first, and keeps what a post-delete Job needs until last',
    LONG,
    async () => {
      const { app, job } = await traced();
      const farewell = job('farewell', helm('post-delete'));
      farewell.spec.template.spec.containers[0].envFrom = [{ secretRef: { name: 'token' } }];
      const token = annotated(secret('token', { TOKEN: 'generated' }), helm('pre-install'));
      await app.up([configMap('settings'), token, job('backup', helm('pre-delete')), farewell]);
      await app.down(WAIT);
      const deleted = app.progress
        .filter(({ outcome }) => outcome === 'deleted')
        .map(({ id }) => id.split('/')[2]);
      expect(deleted).toEqual(['backup', 'settings', 'farewell', 'token']);
    },
  );

  test('a failed delete hook stops down, unless it is forced', LONG, async () => {
    const { app, job } = await traced();
    await app.up([configMap('settings'), job('backup', helm('pre-delete'), 'false')]);
    await expect(app.down(WAIT)).rejects.toMatchObject({
      outcome: 'failed',
      next: expect.stringContaining('--force'),
    });
    expect(await app.configMapNames()).toEqual(['settings']);
    await app.down({ ...WAIT, force: true });
    expect(await app.configMapNames()).toEqual([]);
  });

  test('a Secret that only the install renders as a hook outlives later revisions', async () => {
    const { app } = await traced();
    const password = {
      ...secret('password', { value: 'generated' }),
      metadata: { name: 'password', annotations: helm('pre-install') },
    };
    await app.up([configMap('a'), password]);
    const { uid } = (await app.live(password)).metadata;
    await app.up([configMap('b'), password]);
    await app.up([configMap('c')]);
    expect((await app.live(password)).metadata.uid).toBe(uid);
  });

  test('after SIGKILL at seeded points, the next run finishes and each hook has run once', LONG, async () => {
    async function upKilledAt(writeNumber) {
      const { app, trace, job } = await traced();
      const objects = [
        configMap('settings'),
        job('first', helm('pre-install', '1', 'hook-succeeded')),
        job('last', helm('post-install')),
      ];
      const { cluster, writes } = await tap(app.cluster, {
        onReply: (request) => request.writeNumber === writeNumber && run.child.kill('SIGKILL'),
      });
      const args = ['up', '-f', '-', '--name', 'app', '-n', app.namespace, '--yes'];
      const run = startKeelson(args, { env: cluster.env, stdin: writeYamlStream(objects) });
      await run.finished;
      await app.up(objects, WAIT);
      await eventually(() => expect(trace.lines()).toEqual(['first', 'last']));
      expect((await history(app.session)).revisions).toMatchObject([{ revision: 1, status: 'succeeded' }]);
      return writes;
    }

    const writes = await upKilledAt(0);
    const numbers = writes.map((_, index) => index + 1);
    const ofJobs = numbers.filter((number) => writes[number - 1].includes('/jobs'));
    const [others] = fc.sample(fc.shuffledSubarray(numbers, { minLength: 3, maxLength: 3 }), {
      seed: 7,
      numRuns: 1,
    });
    await Promise.all([...new Set([...ofJobs, ...others])].map(upKilledAt));
  });
});
