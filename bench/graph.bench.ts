import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeYamlStream } from '../src/core/objects/yaml/write.js';
import { CLI } from '../test/support/cli.js';
import { program } from '../test/support/programs.js';
import { type Benchmark, inTempFolder, inTurns, timeKeelson, timeProcess } from './measure.js';

const MEMORY_LIMIT_MB = 1500;

/** Five objects that refer to each other by name, key, port, selector and host name. */
function app(number: number): object[] {
  const name = `app-${number}`;
  const labels = { 'app.kubernetes.io/part-of': 'shop', app: name };
  const metadata = { name, namespace: 'shop', labels };
  const container = {
    name: 'main',
    image: 'example/app:1',
    ports: [{ name: 'http', containerPort: 8080 }],
    envFrom: [{ configMapRef: { name } }],
    env: [
      { name: 'TOKEN', valueFrom: { secretKeyRef: { name, key: 'token' } } },
      { name: 'PEER_URL', value: `http://app-${Math.floor(number / 2)}:80` },
    ],
  };
  const template = { metadata: { labels }, spec: { serviceAccountName: name, containers: [container] } };
  const ports = [{ port: 80, targetPort: 'http' }];
  return [
    { apiVersion: 'v1', kind: 'ConfigMap', metadata, data: { mode: 'fast' } },
    { apiVersion: 'v1', kind: 'Secret', metadata, stringData: { token: 'example' } },
    { apiVersion: 'v1', kind: 'ServiceAccount', metadata },
    {
      apiVersion: 'apps/v1',
      kind: 'Deployment',
      metadata,
      spec: { selector: { matchLabels: labels }, template },
    },
    { apiVersion: 'v1', kind: 'Service', metadata, spec: { selector: labels, ports } },
  ];
}

function manyObjects(count: number): object[] {
  return Array.from({ length: count / 5 }, (_, index) => app(index)).flat();
}

function writeManifests(folder: string, objects: number): string {
  const file = join(folder, `${objects}.yaml`);
  writeFileSync(file, writeYamlStream(manyObjects(objects)));
  return file;
}

/** As `kubectl get -o json` prints it. */
function writeJsonList(folder: string, objects: number): string {
  const file = join(folder, `${objects}.json`);
  writeFileSync(
    file,
    JSON.stringify({ apiVersion: 'v1', kind: 'List', items: manyObjects(objects) }, null, 4),
  );
  return file;
}

function checkBesideKubectl(file: string, command = ['graph', 'check']) {
  const check = () => timeKeelson([...command, '-f', file]);
  const label = () => timeProcess(program('kubectl'), ['label', '--local', '-f', file, 'a=b', '-o', 'name']);
  return inTurns(5, check, label);
}

/** One run of the check, which writes down its own peak memory as it exits. */
function checkWithMemory(file: string, folder: string): { ms: number; megabytes: number } {
  const [probe, report] = [join(folder, 'probe.cjs'), join(folder, 'memory')];
  const write = `require('node:fs').writeFileSync(${JSON.stringify(report)}, String(process.resourceUsage().maxRSS))`;
  writeFileSync(probe, `process.on('exit', () => ${write});`);
  const ms = timeProcess(process.execPath, ['--require', probe, CLI, 'graph', 'check', '-f', file]);
  return { ms, megabytes: (Number(readFileSync(report, 'utf8')) * 1024) / 1e6 };
}

const benchmark: Benchmark = () =>
  inTempFolder(async (folder) => {
    const [small, large, huge] = [10, 10_000, 100_000].map((objects) => writeManifests(folder, objects));
    const againstKubectl = await checkBesideKubectl(large);
    const { ms, megabytes } = checkWithMemory(huge, folder);
    return [
      {
        name: '`graph check`, 10,000 objects',
        peer: '`kubectl label --local`',
        ...againstKubectl,
        atMost: 0.8,
      },
      {
        name: '`check`, 10,000 objects',
        peer: '`kubectl label --local`',
        ...(await checkBesideKubectl(large, ['check'])),
        atMost: 0.8,
      },
      {
        name: '`check`, 10 objects',
        peer: 'bare `node`',
        ...(await inTurns(
          15,
          () => timeKeelson(['check', '-f', small]),
          () => timeProcess(process.execPath, ['-e', '']),
        )),
        atMost: 5,
      },
      {
        name: '`graph check`, 10,000 objects in one JSON `List`',
        peer: '`kubectl label --local`',
        ...(await checkBesideKubectl(writeJsonList(folder, 10_000))),
        atMost: 1,
      },
      {
        name: '`graph check`, 100,000 objects',
        peer: 'the same on 10,000',
        ours: ms,
        theirs: againstKubectl.ours,
        unit: 'ms',
        atMost: 12,
      },
      {
        name: '`graph check`, 100,000 objects: peak memory',
        peer: 'the limit',
        ours: megabytes,
        theirs: MEMORY_LIMIT_MB,
        unit: 'MB',
        atMost: 1,
      },
    ];
  });

export default benchmark;
