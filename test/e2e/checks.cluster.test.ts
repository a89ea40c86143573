import { describe, expect, test } from 'vitest';
import { writeYamlStream } from '../../src/core/objects/yaml/write.js';
import { noCluster } from '../support/cluster.js';
import { writeFiles } from '../support/files.js';
import { project } from './project.js';

function workload(name: string, env: object[] = []) {
  const labels = { app: name };
  const template = { metadata: { labels }, spec: { containers: [{ name, image: 'nginx', env }] } };
  return {
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: { name },
    spec: { selector: { matchLabels: labels }, template },
  };
}

const app = (url: string) => [
  workload('web', [{ name: 'ORDERS', value: url }]),
  workload('orders'),
  {
    apiVersion: 'v1',
    kind: 'Service',
    metadata: { name: 'orders' },
    spec: { selector: { app: 'orders' }, ports: [{ port: 80 }] },
  },
];
const SETTINGS = 'name: shop\nsources: app.yaml\n';

describe.skipIf(noCluster())('up and diff run the checks', () => {
  test('a host name with the wrong port stops up, until keelson.yaml silences it', async () => {
    const files = { 'keelson.yaml': SETTINGS, 'app.yaml': writeYamlStream(app('http://orders:8080')) };
    const { keelson, cwd } = await project(files);
    expect(await keelson('up --yes --no-wait')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('connects to port 8080 of "orders"'),
    });
    const entry = '{code: network/missing-port, object: "*/Deployment/web", reason: A proxy takes it.}';
    writeFiles(cwd, { 'keelson.yaml': `${SETTINGS}checks: {ignore: [${entry}]}\n` });
    expect((await keelson('up --yes --no-wait')).code).toBe(0);
  });

  test('a new NetworkPolicy is judged against the workloads that are running', async () => {
    const objects = app('http://orders');
    const { keelson, cwd } = await project({
      'keelson.yaml': SETTINGS,
      'app.yaml': writeYamlStream(objects),
    });
    expect((await keelson('up --yes --no-wait')).code).toBe(0);
    const policy = {
      apiVersion: 'networking.k8s.io/v1',
      kind: 'NetworkPolicy',
      metadata: { name: 'deny' },
      spec: { podSelector: {} },
    };
    writeFiles(cwd, { 'app.yaml': writeYamlStream([...objects, policy]) });
    expect((await keelson('diff')).stderr).toContain('cannot reach Service "orders"');
    expect((await keelson('check --live --json')).json.findings).toMatchObject([{ code: 'network/blocked' }]);
  });
});
