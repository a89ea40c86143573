import { describe, expect, test } from 'vitest';
import { eventually } from './cluster.js';
import { busybox, newTrace, noNode, realNode } from './node.js';

describe.skipIf(noNode())('the test node', () => {
  test('runs containers that share a folder with the test and have no route out', async () => {
    const node = realNode();
    const namespace = await node.freshNamespace();
    const trace = newTrace();
    const script = 'echo started >>/trace/log; sleep inf';
    await node.apply(busybox('Pod', 'probe', script, { metadata: { namespace }, trace }));
    await node.kubectl(['wait', '-n', namespace, 'pod/probe', '--for=condition=Ready', '--timeout=90s']);
    await eventually(() => expect(trace.lines()).toEqual(['started']));
    const routes = await node.kubectl(['exec', '-n', namespace, 'probe', '--', 'ip', 'route']);
    expect(routes.stdout).toMatch(/^10\.88\.0\.0\/24 [^\n]*\n$/);
  });
});
