import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeYamlStream } from '../src/core/objects/yaml/write.js';
import { CLI, run } from '../test/support/cli.js';
import { openControlPlane } from '../test/support/cluster-plane.js';
import { program } from '../test/support/programs.js';
import { type Benchmark, inTempFolder, inTurns } from './measure.js';

const SERVICES = 100;
const ROUNDS = 3;

/** Five objects that refer to each other. With no replicas, the controllers stay out of the measurement. */
function service(name: string) {
  const metadata = { name };
  const labels = { app: name };
  const container = { name, image: 'nginx', envFrom: [{ configMapRef: { name } }, { secretRef: { name } }] };
  const template = { metadata: { labels }, spec: { serviceAccountName: name, containers: [container] } };
  return [
    { apiVersion: 'v1', kind: 'ServiceAccount', metadata },
    { apiVersion: 'v1', kind: 'ConfigMap', metadata, data: { MODE: 'production' } },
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

const benchmark: Benchmark = () =>
  inTempFolder(async (folder) => {
    const file = join(folder, 'app.yaml');
    const objects = Array.from({ length: SERVICES }, (_, index) => service(`service-${index}`)).flat();
    writeFileSync(file, writeYamlStream(objects));
    const plane = await openControlPlane();

    // Not `timeProcess`: that blocks, and this process has the control plane's stand-in kubelet to run.
    async function time(command: string, ...args: string[]) {
      const started = performance.now();
      const result = await run(command, args, {
        env: { KUBECONFIG: plane.kubeconfig, NODE_EXTRA_CA_CERTS: undefined },
      });
      if (result.code !== 0) throw new Error(`${command} ${args.join(' ')}: ${result.stderr}`);
      return performance.now() - started;
    }
    const kubectl = (...args: string[]) => time(program('kubectl'), ...args);
    const up = (namespace: string) =>
      time(process.execPath, CLI, 'up', '-f', file, '--name', 'bench', '-n', namespace, '--yes', '--no-wait');
    const apply = (namespace: string) => kubectl('apply', '--server-side', '-f', file, '-n', namespace);

    const namespaces: string[] = [];
    async function fresh() {
      const name = `bench-${process.pid}-${namespaces.length}`;
      namespaces.push(name);
      await kubectl('create', 'namespace', name);
      return name;
    }

    try {
      const first = await inTurns(
        ROUNDS,
        async () => up(await fresh()),
        async () => apply(await fresh()),
      );
      const [ours, theirs] = namespaces;
      const unchanged = await inTurns(
        ROUNDS,
        () => up(ours),
        () => apply(theirs),
      );
      const peer = '`kubectl apply --server-side`';
      return [
        { name: `A first \`up\`, ${objects.length} objects`, peer, ...first, atMost: 1 },
        { name: `An unchanged \`up\`, ${objects.length} objects`, peer, ...unchanged, atMost: 0.4 },
      ];
    } finally {
      await kubectl('delete', 'namespace', '--wait=false', ...namespaces).finally(() => plane.stop());
    }
  });

export default benchmark;
