import { once } from 'node:events';
import { createServer } from 'node:net';
import { expect, onTestFinished } from 'vitest';
import { writeYaml } from '../../../src/core/objects/yaml/write.js';
import { startKeelson } from '../../support/cli.js';
import { eventually } from '../../support/cluster.js';
import { tempFolder, writeFiles } from '../../support/files.js';
import { BUSYBOX, realNode } from '../../support/node.js';

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as { port: number };
  await once(server.close(), 'close');
  return port;
}

/** A container component. The node has no registry to pull from. */
export function container(fields = {}, name = 'tools') {
  const attributes = { 'container-overrides': { imagePullPolicy: 'Never' } };
  return { name, attributes, container: { image: BUSYBOX, ...fields } };
}

/** An exec command, which is the default of `kind` if that is given. */
export function exec(id: string, commandLine: string, { kind, ...fields }: Record<string, unknown> = {}) {
  const group = kind ? { kind, isDefault: true } : undefined;
  return { id, exec: { component: 'tools', commandLine, group, ...fields } };
}

export function devfileText(fields = {}) {
  return writeYaml({
    schemaVersion: '2.3.0',
    metadata: { name: 'shop' },
    components: [container()],
    ...fields,
  });
}

/** A folder with a devfile, and a namespace on the node to develop it in. */
export async function devProject(devfile: object, files = {}) {
  const cluster = realNode();
  const namespace = await cluster.freshNamespace('dev');
  const cwd = tempFolder({ 'devfile.yaml': devfileText(devfile), ...files });
  const kubectl = async (...args: string[]) => (await cluster.kubectl(['-n', namespace, ...args])).stdout;
  return {
    cluster,
    namespace,
    cwd,
    kubectl,
    save: (saved: Record<string, string | Buffer>) => writeFiles(cwd, saved),
    keelson: (...args: string[]) => cluster.keelson([...args, '-n', namespace], { cwd }),
    /** Runs a script in the source folder of the development container. */
    inside: (script: string) =>
      kubectl('exec', 'deploy/shop-dev', '-c', 'tools', '--', 'sh', '-c', `cd /projects; ${script}`),
    start: (args: string[] = [], env = cluster.env) => startDev([...args, '-n', namespace], { cwd, env }),
  };
}

function startDev(args: string[], options) {
  const { child, output, finished } = startKeelson(['dev', ...args], options);
  onTestFinished(() => void child.kill('SIGKILL'));
  const text = () => output.stderr + output.stdout;
  return {
    child,
    output,
    finished,
    /** Waits until the text has been printed this many times. */
    prints: (wanted: string, times = 1) =>
      eventually(
        () => expect(text().split(wanted).length - 1, text()).toBeGreaterThanOrEqual(times),
        120_000,
      ),
    /** Waits until the endpoint gives this answer. */
    answers: (wanted: string, endpoint = 'web') =>
      eventually(async () => {
        const url = new RegExp(`^${endpoint}: (\\S+)`, 'm').exec(output.stdout)?.[1] ?? '';
        const answer = await fetch(url, { signal: AbortSignal.timeout(20_000) }).then(
          (reply) => reply.text(),
          String,
        );
        expect(answer, text()).toBe(wanted);
      }, 120_000),
    stop() {
      child.kill('SIGINT');
      return finished;
    },
  };
}
