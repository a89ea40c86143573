import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { WebSocket } from 'ws';
import { writeYamlStream } from '../src/core/objects/yaml/write.js';
import { startKeelson } from '../test/support/cli.js';
import { type Benchmark, inTempFolder, percentile, ROUNDS } from './measure.js';

const APPS = 2500;
const APPS_PER_NAMESPACE = 100;
/** An even number, so that the files end as they began. */
const EDITS = 6;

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

/** Starts a server, and gives the time of its first load and the median time of its edits. */
async function loadAndEdit(folder: string): Promise<{ load: number; edit: number }> {
  const started = performance.now();
  const server = startKeelson(['graph', 'serve', '-f', '.', '--port', '0'], {
    cwd: folder,
    env: { NODE_EXTRA_CA_CERTS: undefined },
  });
  try {
    await Promise.race([once(server.child.stdout, 'data'), server.finished]);
    const url = server.output.stdout.trim();
    if (url === '' || (await countFindings(url)) > 0)
      throw new Error(`No clean start. ${server.output.stderr}`);
    const load = performance.now() - started;
    return { load, edit: percentile(await timeEdits(url, folder), 0.5) };
  } finally {
    server.child.kill();
    await server.finished;
  }
}

const benchmark: Benchmark = () =>
  inTempFolder(async (folder) => {
    for (let index = 0; index < APPS; index++) writeApp(folder, index);
    const [loads, edits]: number[][] = [[], []];
    for (let round = 0; round < ROUNDS; round++) {
      const { load, edit } = await loadAndEdit(folder);
      loads.push(load);
      edits.push(edit);
    }
    const name = '`graph serve`, 10,000 objects in 2,500 files: check again after one edit';
    const [ours, theirs] = [percentile(edits, 0.5), percentile(loads, 0.5)];
    return [{ name, peer: 'its first load and check', ours, theirs, unit: 'ms', atMost: 0.1 }];
  });

export default benchmark;
