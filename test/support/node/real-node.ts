import { type ChildProcess, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readlinkSync, rmSync, writeFileSync } from 'node:fs';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { ROOT } from '../cli.js';
import { PLANE_PROGRAMS } from '../cluster-plane.js';
import { program } from '../programs.js';
import { relay } from './relay.js';

export const NODE_PROGRAMS = [
  ...PLANE_PROGRAMS,
  ...['kube-scheduler', 'kubelet', 'containerd', 'ctr', 'runc', 'busybox', 'ip', 'unshare'],
];
export const CNI_PLUGINS = '/usr/lib/cni';

/** Containers run as many users, so the node's user namespace needs a whole range of ids. */
const ID_MAP = '0 0 65536';
const NAMESPACES = ['--mount', '--pid', '--net', '--uts', '--ipc', '--cgroup'];
/** Says that the user namespace exists, and goes on once its ids have been mapped from outside. */
const AWAIT_ID_MAP = 'echo; read -r _; exec "$@"';
/** A shell stays as process 1, because it collects orphaned processes and Node does not. */
const INIT = '"$@"; exit';

/** Why this machine cannot run a node although it has the programs, or undefined if it can. */
export function whyNoNode(): string | undefined {
  if (process.platform !== 'linux' || process.getuid?.() !== 0) return 'a node needs root on Linux.';
  if (!existsSync(join(CNI_PLUGINS, 'bridge'))) {
    return 'the CNI plugins are not installed; get them with `apt-get install containernetworking-plugins`.';
  }
  const trial = spawnSync('unshare', ['--map-root-user', ...NAMESPACES, '--fork', '--mount-proc', 'true']);
  return trial.status === 0 ? undefined : 'this machine does not allow private namespaces.';
}

/**
 * Starts a one-node cluster whose containers really run. All of it lives in private namespaces, with no way
 * out to the network. The host sees only a temporary folder, and the API server on a loopback port.
 */
export async function startRealNode() {
  const folder = mkdtempSync(join(tmpdir(), 'keelson-node-'));
  const socket = join(folder, 'api.sock');
  const server = await relay({ host: '127.0.0.1', port: 0 }, { path: socket });
  const { port } = server.address() as AddressInfo;
  const child = spawnInNamespaces(folder, [readlinkSync('/proc/self/ns/mnt'), socket, String(port)]);
  const exited = once(child, 'exit');

  /** The node ends when its input does, and so also when this process is killed. */
  async function stop() {
    server.close();
    child.stdin.end();
    await exited;
    rmSync(folder, { recursive: true, force: true });
  }

  try {
    const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
    await lines.next();
    mapIds(child);
    const { value: kubeconfig, done } = await lines.next();
    if (done) throw new Error('The node did not start. Its own message is above.');
    return { kubeconfig, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

function spawnInNamespaces(folder: string, args: string[]) {
  const boot = [process.execPath, '--import', 'tsx', join(import.meta.dirname, 'boot.ts'), ...args];
  const isolated = [
    program('unshare'),
    ...NAMESPACES,
    '--kill-child',
    '--mount-proc',
    'sh',
    '-c',
    INIT,
    'init',
  ];
  return spawn(program('unshare'), ['--user', 'sh', '-c', AWAIT_ID_MAP, 'node', ...isolated, ...boot], {
    cwd: ROOT,
    env: {
      PATH: process.env.PATH,
      KUBEBUILDER_ASSETS: process.env.KUBEBUILDER_ASSETS,
      HOME: folder,
      TMPDIR: folder,
    },
    stdio: ['pipe', 'pipe', 'inherit'],
    // Ctrl-C is for this process, which then stops the node and removes its folder.
    detached: true,
  });
}

function mapIds(child: ChildProcess) {
  for (const file of ['uid_map', 'gid_map']) writeFileSync(`/proc/${child.pid}/${file}`, ID_MAP);
  child.stdin?.write('\n');
}
