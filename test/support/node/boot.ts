// Runs inside the namespaces that `startRealNode` makes, and prints the kubeconfig's path once Pods can run.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, readlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ControlPlane } from '../cluster-plane.js';
import { program } from '../programs.js';
import { BUSYBOX, writeBusyBoxImage } from './image.js';
import { CNI_PLUGINS } from './real-node.js';
import { relay } from './relay.js';

const NODE = { name: 'node', bridge: 'pods', address: '10.88.0.1', subnet: '10.88.0.0/24' };

function run(name: string, ...args: string[]) {
  return execFileSync(program(name), args, { stdio: 'pipe' });
}

/** The kubelet and containerd write to fixed paths and tune the kernel. None of that may reach the host. */
function shieldHost() {
  run('mount', '--make-rshared', '/');
  for (const path of ['/run', '/var/lib', '/var/log']) run('mount', '-t', 'tmpfs', 'none', path);
  for (const line of readFileSync('/proc/self/mounts', 'utf8').split('\n')) {
    const [, path, type] = line.split(' ');
    if (type?.startsWith('cgroup')) run('mount', '-o', 'remount,bind,ro,nosuid,nodev,noexec', path);
  }
  for (const settings of ['fs', 'kernel', 'vm']) {
    const path = `/proc/sys/${settings}`;
    run('mount', '--bind', path, path);
    run('mount', '-o', 'remount,bind,ro', path);
  }
}

function createNetwork() {
  run('ip', 'link', 'set', 'lo', 'up');
  run('ip', 'link', 'add', NODE.bridge, 'up', 'type', 'bridge');
  run('ip', 'address', 'add', `${NODE.address}/24`, 'dev', NODE.bridge);
}

async function startContainerd(plane: ControlPlane) {
  const networks = join(plane.folder, 'cni');
  const ipam = { type: 'host-local', subnet: NODE.subnet };
  const plugins = [{ type: 'bridge', bridge: NODE.bridge, isGateway: true, ipam }];
  mkdirSync(networks);
  writeFileSync(
    join(networks, 'pods.conflist'),
    JSON.stringify({ cniVersion: '0.4.0', name: 'pods', plugins }),
  );
  // A user namespace has no cgroups, AppArmor profiles or overlay mounts to give.
  const config = `
    version = 2
    [plugins."io.containerd.internal.v1.opt"]
    path = "/run/containerd-opt"
    [plugins."io.containerd.grpc.v1.cri"]
    sandbox_image = "${BUSYBOX}"
    containerd = { snapshotter = "native" }
    cni = { bin_dir = "${CNI_PLUGINS}", conf_dir = "${networks}" }
    disable_apparmor = true
    disable_cgroup = true
    disable_hugetlb_controller = true
    restrict_oom_score_adj = true`;
  writeFileSync(join(plane.folder, 'containerd.toml'), config);
  plane.spawn('containerd', ['--config=containerd.toml']);
  await plane.waitFor('containerd', async () => run('ctr', 'version'));
  run(
    'ctr',
    '--namespace=k8s.io',
    'images',
    'import',
    '--snapshotter=native',
    writeBusyBoxImage(plane.folder),
  );
}

async function startKubelet(plane: ControlPlane) {
  const config = {
    apiVersion: 'kubelet.config.k8s.io/v1beta1',
    kind: 'KubeletConfiguration',
    featureGates: { KubeletInUserNamespace: true },
    // Its port exists only in the private network, where the API server calls it without credentials.
    authentication: { anonymous: { enabled: true }, webhook: { enabled: false } },
    authorization: { mode: 'AlwaysAllow' },
    cgroupsPerQOS: false,
    enforceNodeAllocatable: [],
    localStorageCapacityIsolation: false,
    imageGCHighThresholdPercent: 100,
    volumePluginDir: '/run/volume-plugins',
    failSwapOn: false,
    makeIPTablesUtilChains: false,
    // Nothing answers there, but without an address every Pod gets a warning event.
    clusterDNS: ['10.96.0.10'],
    resolvConf: '',
  };
  writeFileSync(join(plane.folder, 'kubelet.json'), JSON.stringify(config));
  const identity = [`--hostname-override=${NODE.name}`, `--node-ip=${NODE.address}`];
  plane.spawn('kubelet', ['--config=kubelet.json', '--kubeconfig=kubeconfig', ...identity]);
  plane.spawn('kube-scheduler', ['--kubeconfig=kubeconfig', '--leader-elect=false', '--secure-port=0']);
  const isReady = ['wait', `node/${NODE.name}`, '--for=condition=Ready', '--timeout=5s'];
  await plane.waitFor('kubelet', async () => run('kubectl', '--kubeconfig', plane.kubeconfig, ...isReady));
}

const [hostMounts, socket, port] = process.argv.slice(2);
if (!hostMounts?.startsWith('mnt:') || hostMounts === readlinkSync('/proc/self/ns/mnt')) {
  throw new Error('This file mounts over system folders, so only `startRealNode` may run it.');
}
process.stdin.on('end', () => process.exit()).resume();

shieldHost();
createNetwork();
const plane = await ControlPlane.start({
  context: 'keelson-node',
  // The same port on both sides of the relay lets one kubeconfig serve both.
  port: Number(port),
  kubeletStandIn: false,
  apiServerFlags: ['--kubelet-preferred-address-types=InternalIP'],
});
await startContainerd(plane);
await startKubelet(plane);
await relay({ path: socket }, { host: '127.0.0.1', port: Number(port) });
console.log(plane.kubeconfig);
