import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { Agent, get } from 'node:http';
import { join } from 'node:path';
import { start, startKeelson } from '../test/support/cli.js';
import { type Benchmark, type Comparison, inTempFolder, percentile } from './measure.js';

const [CONFIG_MAPS, DEPLOYMENTS, SERVICES, MAPS_EACH] = [10_000, 2000, 400, 5];

/** Answers every request with the bytes of one file, and prints its URL. */
const BUFFER_SERVER = `
  const body = require('node:fs').readFileSync(process.argv[1]);
  const server = require('node:http').createServer((request, response) => response.end(body));
  server.listen(0, '127.0.0.1', () => console.log('http://127.0.0.1:' + server.address().port));`;

const agent = new Agent({ keepAlive: true });

function times<T>(count: number, make: (index: number) => T): T[] {
  return Array.from({ length: count }, (_, index) => make(index));
}

/** A Deployment with no replicas, and the ReplicaSet that a cluster would make for it. */
function workload(index: number): object[] {
  const name = `app-${index}`;
  const envFrom = times(MAPS_EACH, (each) => ({ configMapRef: { name: `map-${index * MAPS_EACH + each}` } }));
  const template = {
    metadata: { labels: { app: name } },
    spec: { containers: [{ name, image: 'app', envFrom }] },
  };
  const spec = { replicas: 0, selector: { matchLabels: { app: name } }, template };
  const ownerReferences = [{ apiVersion: 'apps/v1', kind: 'Deployment', name, controller: true }];
  return [
    { apiVersion: 'apps/v1', kind: 'Deployment', metadata: { name }, spec },
    { apiVersion: 'apps/v1', kind: 'ReplicaSet', metadata: { name: `${name}-1`, ownerReferences }, spec },
  ];
}

/** The shape of KubeAtlas's 10K fixture, but each Service selects a Deployment. */
function fixture(): object[] {
  return [
    ...times(CONFIG_MAPS, (index) => ({
      apiVersion: 'v1',
      kind: 'ConfigMap',
      metadata: { name: `map-${index}` },
    })),
    ...times(DEPLOYMENTS, workload).flat(),
    ...times(SERVICES, (index) => {
      const spec = { selector: { app: `app-${index}` }, ports: [{ port: 80 }] };
      return { apiVersion: 'v1', kind: 'Service', metadata: { name: `app-${index}` }, spec };
    }),
  ];
}

async function timeRequest(url: string): Promise<number> {
  const started = performance.now();
  const [response] = await once(get(url, { agent }), 'response');
  if (response.statusCode !== 200) throw new Error(`${url} answered ${response.statusCode}.`);
  await once(response.resume(), 'end');
  return performance.now() - started;
}

/** The p95 of two URLs that are asked in turns, after as many requests again to warm both up. */
async function compare(
  requests: number,
  ours: (round: number) => string,
  theirs: string,
): Promise<Omit<Comparison, 'name' | 'peer'>> {
  const samples = { ours: [] as number[], theirs: [] as number[] };
  for (let round = 0; round < requests * 2; round++) {
    samples.ours.push(await timeRequest(ours(round)));
    samples.theirs.push(await timeRequest(theirs));
  }
  const p95 = (all: number[]) => percentile(all.slice(requests), 0.95);
  return { ours: p95(samples.ours), theirs: p95(samples.theirs), unit: 'ms', atMost: 2 };
}

async function withServer<T>(
  server: ReturnType<typeof start>,
  work: (url: string) => Promise<T>,
): Promise<T> {
  try {
    await Promise.race([once(server.child.stdout, 'data'), server.finished]);
    if (server.output.stdout === '') throw new Error(server.output.stderr);
    return await work(server.output.stdout.trim());
  } finally {
    server.child.kill();
    await server.finished;
  }
}

async function measure(url: string, folder: string): Promise<Comparison[]> {
  const api = `${url}/api/v1`;
  const namespaceView = `${api}/graph?level=namespace&namespace=load`;
  const blastRadius = (round: number) => `${api}/blast-radius/load/ConfigMap/map-${round}`;
  const bytes = join(folder, 'view');
  writeFileSync(bytes, await (await fetch(namespaceView)).text());
  return [
    {
      name: '`graph serve`, 14,400 objects: cluster view, p95',
      peer: 'its `/healthz`',
      ...(await compare(2000, () => `${api}/graph?level=cluster`, `${url}/healthz`)),
    },
    {
      name: '`graph serve`, 14,400 objects: blast radius, p95',
      peer: 'its `/healthz`',
      ...(await compare(2000, () => blastRadius(0), `${url}/healthz`)),
    },
    // The other rows repeat one request, as KubeAtlas's figures do, and so are answered from the cache.
    {
      name: '`graph serve`, 14,400 objects: blast radius of another object each time, p95',
      peer: 'its `/healthz`',
      ...(await compare(2000, blastRadius, `${url}/healthz`)),
      atMost: 4,
    },
    {
      name: '`graph serve`, 14,400 objects: namespace view, p95',
      peer: 'the same bytes from a buffer',
      ...(await withServer(start(process.execPath, ['-e', BUFFER_SERVER, bytes]), (peer) =>
        compare(200, () => namespaceView, peer),
      )),
    },
  ];
}

const benchmark: Benchmark = () =>
  inTempFolder((folder) => {
    const stdin = JSON.stringify({ apiVersion: 'v1', kind: 'List', items: fixture() });
    const server = startKeelson(['graph', 'serve', '-f', '-', '-n', 'load', '--port', '0'], {
      cwd: folder,
      stdin,
    });
    return withServer(server, (url) => measure(url, folder));
  });

export default benchmark;
