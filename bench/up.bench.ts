import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeYamlStream } from '../src/core/objects/yaml/write.js';
import { CLI, run } from '../test/support/cli.js';
import { openControlPlane } from '../test/support/cluster-plane.js';
import { program } from '../test/support/programs.js';
import { type Benchmark, type Comparison, inTempFolder, inTurns, ROUNDS } from './measure.js';
import { startRelay } from './relay.js';

const ROUND_TRIP_MS = 50;

/** Five objects that refer to each other. With no replicas, the controllers stay out of the measurement. */
function service(name: string, mode: string) {
  const metadata = { name };
  const labels = { app: name };
  const container = { name, image: 'nginx', envFrom: [{ configMapRef: { name } }, { secretRef: { name } }] };
  const template = { metadata: { labels }, spec: { serviceAccountName: name, containers: [container] } };
  return [
    { apiVersion: 'v1', kind: 'ServiceAccount', metadata },
    { apiVersion: 'v1', kind: 'ConfigMap', metadata, data: { MODE: mode } },
    { apiVersion: 'v1', kind: 'Secret', metadata, stringData: { TOKEN: name } },
    {
      apiVersion: 'apps/v1',
      kind: 'Deployment',
      metadata,
      spec: { replicas: 0, selector: { matchLabels: labels }, template },
    },
    { apiVersion: 'v1', kind: 'Service', metadata, spec: { selector: labels, ports: [{ port: 80 }] } },
  ];
}

function writeApp(folder: string, objects: number, mode = 'production'): string {
  const file = join(folder, `${objects}-${mode}.yaml`);
  const services = Array.from({ length: objects / 5 }, (_, index) => service(`service-${index}`, mode));
  writeFileSync(file, writeYamlStream(services.flat()));
  return file;
}

/** Not `timeProcess`: that blocks, and this process has the relay and the stand-in kubelet to run. */
async function time(kubeconfig: string, command: string, args: string[], exitCode = 0): Promise<number> {
  const started = performance.now();
  const result = await run(command, args, {
    env: { KUBECONFIG: kubeconfig, NODE_EXTRA_CA_CERTS: undefined },
  });
  if (result.code !== exitCode) throw new Error(`${command} ${args.join(' ')}: ${result.stderr}`);
  return performance.now() - started;
}

type Tool = (kubeconfig: string, file: string, namespace: string) => Promise<number>;

function keelson(...args: string[]): Tool {
  return (kubeconfig, file, namespace) =>
    time(kubeconfig, process.execPath, [CLI, ...args, '--name', 'bench', '-f', file, '-n', namespace]);
}

function kubectl(verb: string, exitCode = 0): Tool {
  return (kubeconfig, file, namespace) =>
    time(kubeconfig, program('kubectl'), [verb, '--server-side', '-f', file, '-n', namespace], exitCode);
}

const up = keelson('up', '--yes', '--no-wait');
const apply = kubectl('apply');

const benchmark: Benchmark = () =>
  inTempFolder(async (folder): Promise<Comparison[]> => {
    const plane = await openControlPlane();
    const relay = await startRelay(plane.kubeconfig, ROUND_TRIP_MS, folder);
    const [near, far] = [plane.kubeconfig, relay.kubeconfig];
    const namespaces: string[] = [];

    async function fresh(): Promise<string> {
      const name = `bench-${process.pid}-${namespaces.length}`;
      namespaces.push(name);
      await time(near, program('kubectl'), ['create', 'namespace', name]);
      return name;
    }

    function firstTime(kubeconfig: string, file: string) {
      return inTurns(
        ROUNDS,
        async () => up(kubeconfig, file, await fresh()),
        async () => apply(kubeconfig, file, await fresh()),
      );
    }

    async function afterShipping(shipped: string, kubeconfig: string, file: string, [ours, theirs]: Tool[]) {
      const [ourNamespace, theirNamespace] = [await fresh(), await fresh()];
      await up(near, shipped, ourNamespace);
      await apply(near, shipped, theirNamespace);
      return inTurns(
        ROUNDS,
        () => ours(kubeconfig, file, ourNamespace),
        () => theirs(kubeconfig, file, theirNamespace),
      );
    }

    try {
      const [small, medium, large] = [100, 200, 500].map((objects) => writeApp(folder, objects));
      const edited = writeApp(folder, 100, 'staging');
      const peer = '`kubectl apply --server-side`';
      const delay = `behind ${ROUND_TRIP_MS} ms of delay`;
      return [
        { name: 'A first `up`, 500 objects', peer, ...(await firstTime(near, large)), atMost: 0.7 },
        {
          name: 'An unchanged `up`, 500 objects',
          peer,
          ...(await afterShipping(large, near, large, [up, apply])),
          atMost: 0.2,
        },
        {
          name: `A first \`up\`, 500 objects, ${delay}`,
          peer,
          ...(await firstTime(far, large)),
          atMost: 0.25,
        },
        {
          name: `A first \`up\`, 200 objects, ${delay}`,
          peer,
          ...(await firstTime(far, medium)),
          atMost: 0.25,
        },
        {
          name: `\`diff\`, 100 objects with 20 edited, ${delay}`,
          peer: '`kubectl diff --server-side`',
          ...(await afterShipping(small, far, edited, [keelson('diff'), kubectl('diff', 1)])),
          atMost: 0.25,
        },
      ];
    } finally {
      relay.stop();
      const cleanUp = time(near, program('kubectl'), ['delete', 'namespace', '--wait=false', ...namespaces]);
      await cleanUp.finally(() => plane.stop());
    }
  });

export default benchmark;
