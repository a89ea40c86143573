import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { eventually } from '../../support/cluster.js';
import { busybox, newTrace, noNode, READY_FILE, realNode } from '../../support/node.js';
import { actionsOf, configMap, envFromKey, TestApp } from './support.js';

const waiting = { wait: true, timeoutMs: 120_000 };

describe.skipIf(noNode())('on running Pods', () => {
  test('a changed ConfigMap reaches the app, and a rollback brings the old value back', async () => {
    const app = await TestApp.create({ cluster: realNode() });
    const trace = newTrace();
    const container = { ...READY_FILE, ...envFromKey('settings', 'key') };
    const web = busybox('Deployment', 'web', 'echo $SETTING >>/trace/log; touch /tmp/ready; sleep inf', {
      trace,
      container,
    });
    await app.up([configMap('settings', { key: 'old' }), web], waiting);
    await app.up([configMap('settings', { key: 'new' }), web], waiting);
    await app.rollback(1, waiting);
    expect(trace.lines()).toEqual(['old', 'new', 'old']);
  });

  test('the next up runs a failed Job again', async () => {
    const app = await TestApp.create({ cluster: realNode() });
    const trace = newTrace();
    const job = busybox('Job', 'migrate', 'test -e /trace/database', { trace });
    await expect(app.up([job], waiting)).rejects.toThrow('Job/migrate');
    writeFileSync(join(trace.folder, 'database'), '');
    expect(actionsOf(await app.up([job], waiting))).toEqual({ 'Job/migrate': 'replace' });
    expect((await app.live(job)).status.succeeded).toBe(1);
  });

  test('a rollback replaces the Pod on which a StatefulSet is stuck', async () => {
    const app = await TestApp.create({ cluster: realNode() });
    const db = (script) => busybox('StatefulSet', 'db', `${script}; sleep inf`, { container: READY_FILE });
    await app.up([db('touch /tmp/ready')], waiting);
    await app.up([db('true')]);
    await eventually(async () => {
      expect((await app.live(db(''))).status).toMatchObject({
        replicas: 1,
        updatedReplicas: 1,
        availableReplicas: 0,
      });
    });
    expect((await app.rollback(1, waiting)).changes).toMatchObject([{ note: 'deletes the stuck Pod db-0' }]);
    expect((await app.live(db(''))).status.readyReplicas).toBe(1);
  });
});
