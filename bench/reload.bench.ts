import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { WebSocket } from 'ws';
import { writeYamlStream } from '../src/core/objects/yaml/write.js';
import { startKeelson } from '../test/support/cli.js';
import { type Benchmark, inTempFolder, percentile } from './measure.js';

const APPS = 2500;
const APPS_PER_NAMESPACE = 100;
const EDITS = 7;

/** Four objects in one file. With another `key` than `mode`, the Deployment's reference is broken. */
function writeApp(folder: string, index: number, key = 'mode'): void {
  const name = `app-${index}`;
  const metadata = { name, namespace: `team-${Math.floor(index / APPS_PER_NAMESPACE)}` };
  const labels = { app: name };
  const container = {
    name,
    image: 'example.com/app:1',
    ports: [{ name: 'http', containerPort: 8080 }],
    env: [{ name: 'MODE', valueFrom: { configMapKeyRef: { name, key: 'mode' } } }],
    envFrom: [{ secretRef: { name } }],
  };
  const template = { metadata: { labels }, spec: { containers: [container] } };
  const ports = [{ port: 80, targetPort: 'http' }];
  const objects = [
    { apiVersion: 'v1', kind: 'ConfigMap', metadata, data: { [key]: 'fast' } },
    { apiVersion: 'v1', kind: 'Secret', metadata, stringData: { TOKEN: name } },
    {
      apiVersion: 'apps/v1',
      kind: 'Deployment',
      metadata,
      spec: { selector: { matchLabels: labels }, template },
    },
    { apiVersion: 'v1', kind: 'Service', metadata, spec: { selector: labels, ports } },
  ];
  mkdirSync(join(folder, metadata.namespace), { recursive: true });
  writeFileSync(join(folder, metadata.namespace, `${name}.yaml`), writeYamlStream(objects));
}

async function countFindings(url: string): Promise<number> {
  const { count } = await (await fetch(`${url}/api/v1/findings`)).json();
  return count;
}

/** The time from each save until the server has the finding that the save brings or mends. */
async function timeEdits(url: string, folder: string): Promise<number[]> {
  const socket = new WebSocket(`${url}/api/v1/watch`);
  await once(socket, 'open');
  socket.send(JSON.stringify({ type: 'SUBSCRIBE' }));
  const times: number[] = [];
  for (let edit = 1; edit <= EDITS; edit++) {
    const broken = edit % 2;
    const started = performance.now();
    writeApp(folder, 0, broken ? 'other' : 'mode');
    do await once(socket, 'message');
    while ((await countFindings(url)) !== broken);
    times.push(performance.now() - started);
  }
  socket.close();
  return times;
}

const benchmark: Benchmark = () =>
  inTempFolder(async (folder) => {
    for (let index = 0; index < APPS; index++) writeApp(folder, index);
    const started = performance.now();
    const server = startKeelson(['graph', 'serve', '-f', '.', '--port', '0'], { cwd: folder });
    try {
      await Promise.race([once(server.child.stdout, 'data'), server.finished]);
      const url = server.output.stdout.trim();
      if (url === '' || (await countFindings(url)) > 0)
        throw new Error(`No clean start. ${server.output.stderr}`);
      const theirs = performance.now() - started;
      const ours = percentile(await timeEdits(url, folder), 0.5);
      const name = '`graph serve`, 10,000 objects in 2,500 files: check again after one edit';
      return [{ name, peer: 'its first load and check', ours, theirs, unit: 'ms', atMost: 0.1 }];
    } finally {
      server.child.kill();
      await server.finished;
    }
  });

export default benchmark;
