import { PassThrough } from 'node:stream';
import { Exec } from '@kubernetes/client-node/dist/exec.js';
import { describe, expect, test } from 'vitest';
import { busybox, noNode, realNode } from '../../support/node.js';
import { TestApp } from '../release/support.js';

describe.skipIf(noNode())("a connection's KubeConfig", () => {
  test('lets the client library run a command in a container', async () => {
    const app = await TestApp.create({ cluster: realNode() });
    await app.up([busybox('Pod', 'box', 'sleep inf')], { wait: true });
    const exec = new Exec(await app.api.kubeConfig());
    const stdout = new PassThrough().setEncoding('utf8');
    await exec.exec(app.namespace, 'box', 'main', ['echo', 'hello'], stdout, null, null, false);
    expect((await stdout.toArray()).join('')).toBe('hello\n');
  });
});
