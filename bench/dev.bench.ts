import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { writeYaml } from '../src/core/objects/yaml/write.js';
import { run, startKeelson } from '../test/support/cli.js';
import { writeFiles } from '../test/support/files.js';
import { BUSYBOX } from '../test/support/node/image.js';
import { startRealNode } from '../test/support/node/real-node.js';
import { program } from '../test/support/programs.js';
import { type Benchmark, type Comparison, inTempFolder, inTurns } from './measure.js';

const PROJECT_SIZES = [50, 5000];
const FILES_PER_FOLDER = 50;
const ROUNDS = 21;

/** With no run command, the loop prints this each time that a copy has ended. */
const COPIED = 'The devfile has no run command.';

const DEVFILE = writeYaml({
  schemaVersion: '2.3.0',
  metadata: { name: 'bench' },
  components: [
    {
      name: 'tools',
      attributes: { 'container-overrides': { imagePullPolicy: 'Never' } },
      container: { image: BUSYBOX },
    },
  ],
});

function sourceFiles(count: number) {
  const name = (index: number) => `src/${Math.floor(index / FILES_PER_FOLDER)}/${index}.js`;
  return Object.fromEntries(
    Array.from({ length: count }, (_, index) => [name(index), '// code\n'.repeat(200)]),
  );
}

async function compare(fileCount: number, cwd: string, kubeconfig: string): Promise<Comparison> {
  writeFiles(cwd, { 'devfile.yaml': DEVFILE, ...sourceFiles(fileCount) });
  const namespace = `bench-dev-${fileCount}`;
  const env = { KUBECONFIG: kubeconfig, NODE_EXTRA_CA_CERTS: undefined };
  const dev = startKeelson(['dev', '-n', namespace, '--create-namespace'], { cwd, env });
  const lines = createInterface({ input: dev.child.stderr });
  const ended = dev.finished.then(({ stderr }) =>
    Promise.reject(new Error(`keelson dev has ended: ${stderr}`)),
  );
  lines.on('line', (line) => line.startsWith(COPIED) && lines.emit('copied'));
  const copied = () => Promise.race([once(lines, 'copied'), ended]);

  async function kubectl(...args: string[]) {
    const result = await run(program('kubectl'), ['-n', namespace, ...args], { env });
    if (result.code !== 0) throw new Error(`kubectl ${args.join(' ')}: ${result.stderr}`);
    return result.stdout.trim();
  }
  async function time(work: () => Promise<unknown>) {
    const started = performance.now();
    await work();
    return performance.now() - started;
  }
  let saves = 0;
  function save() {
    writeFileSync(join(cwd, 'src/0/0.js'), String(++saves));
    return copied();
  }

  try {
    await copied();
    const pod = await kubectl('get', 'pods', '-o', 'name');
    const medians = await inTurns(
      ROUNDS,
      () => time(save),
      () => time(() => kubectl('exec', pod, '--', 'true')),
    );
    const arrived = await kubectl('exec', pod, '--', 'cat', '/projects/src/0/0.js');
    if (arrived !== String(saves)) throw new Error(`The container has save ${arrived} of ${saves}.`);
    const name = `\`dev\`: one saved file of ${fileCount.toLocaleString('en-US')} reaches the container`;
    return { name, peer: '`kubectl exec … true`', ...medians, atMost: 1.5 };
  } finally {
    dev.child.kill('SIGINT');
    await ended.catch(() => {});
  }
}

const benchmark: Benchmark = async () => {
  const given = process.env.KEELSON_TEST_NODE_KUBECONFIG;
  const node = given ? { kubeconfig: given, stop: async () => {} } : await startRealNode();
  try {
    const comparisons: Comparison[] = [];
    for (const size of PROJECT_SIZES)
      comparisons.push(await inTempFolder((folder) => compare(size, folder, node.kubeconfig)));
    return comparisons;
  } finally {
    await node.stop();
  }
};

export default benchmark;
