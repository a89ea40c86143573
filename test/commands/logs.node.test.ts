import { describe, expect, onTestFinished, test } from 'vitest';
import { secret, TestApp } from '../core/release/support.js';
import { startKeelson } from '../support/cli.js';
import { eventually } from '../support/cluster.js';
import { busybox, newTrace, noNode, realNode } from '../support/node.js';

describe.skipIf(noNode())('keelson logs', { timeout: 180_000 }, () => {
  test("prints the app's logs, or one workload's, and nobody else's", async () => {
    const app = await TestApp.create({ cluster: realNode() });
    await app.plant(busybox('Job', 'stranger', 'echo stranger'));
    const web = busybox('Deployment', 'web', 'echo first; echo pin 4711-4711; sleep inf');
    await app.up([secret('login', { pin: '4711-4711' }), web, busybox('Job', 'setup', 'echo set up')], {
      wait: true,
    });
    const logs = (...args) => app.cluster.keelson(['logs', '--name', 'app', '-n', app.namespace, ...args]);

    const { lines } = (await logs('--json')).json;
    expect(lines.map(({ text }) => text).sort()).toEqual(['first', 'pin ***', 'set up']);
    expect((await logs('deployment/web', '--tail', '1')).stdout).toMatch(/^web-\S+\/main pin \*\*\*\n$/);
    expect(await logs('wbe')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('no workload "wbe"'),
    });
  });

  test('follows restarts and the workloads of a later revision, and gives each line once', async () => {
    const app = await TestApp.create({ cluster: realNode() });
    const trace = newTrace();
    const script =
      'echo >>/trace/log; echo run $(wc -l </trace/log); sleep 5; mkdir /trace/x 2>&- || sleep inf';
    const web = busybox('Deployment', 'web', script, { trace });
    await app.up([web]);
    const args = ['logs', '--follow', '--name', 'app', '-n', app.namespace];
    const { child, output } = startKeelson(args, { env: app.cluster.env });
    onTestFinished(() => void child.kill());
    const texts = () =>
      output.stdout
        .split('\n')
        .filter(Boolean)
        .map((line) => line.replace(/^\S+ /, ''));

    await eventually(() => expect(texts()).toEqual(['run 1', 'run 2']));
    await app.up([web, secret('late', { pin: 'late-value' }), busybox('Job', 'late', 'echo is late-value')]);
    await eventually(() => expect(texts()).toEqual(['run 1', 'run 2', 'is ***']));
    expect(output.stderr).toBe('');
  });

  test('follows a Pod that is replaced under its name, and takes the tail only of what was there', async () => {
    const app = await TestApp.create({ cluster: realNode() });
    await app.up([busybox('StatefulSet', 'db', 'echo one; echo two; sleep inf')], { wait: true });
    const args = ['logs', '--follow', '--tail', '1', '--name', 'app', '-n', app.namespace];
    const { child, output } = startKeelson(args, { env: app.cluster.env });
    onTestFinished(() => void child.kill());
    await eventually(() => expect(output.stdout).toBe('db-0/main two\n'));
    await app.cluster.kubectl(['delete', 'pod', 'db-0', '-n', app.namespace]);
    await eventually(() => expect(output.stdout).toBe('db-0/main two\ndb-0/main one\ndb-0/main two\n'));
    expect(output.stderr).toBe('');
  });
});
