import { type ChildProcess, spawn } from 'node:child_process';
import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { closeSync, mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { connect } from '../../src/core/cluster/connect.js';
import { writeYaml } from '../../src/core/objects/yaml/write.js';
import { run } from './cli.js';
import { runKubeletStandIn } from './cluster-kubelet.js';
import { program } from './programs.js';

export const PLANE_PROGRAMS = ['etcd', 'kube-apiserver', 'kube-controller-manager', 'kubectl'];

export interface PlaneOptions {
  /** The name of its kubeconfig's context. */
  context?: string;
  /** False leaves out the controller manager and the kubelet stand-in, which starts sooner. */
  controllers?: boolean;
  /** False leaves Pods to a real kubelet. */
  kubeletStandIn?: boolean;
  /** The API server's. Default: a free one. */
  port?: number;
  apiServerFlags?: string[];
}

const START_MS = 150_000;

/** A real etcd, API server and controller manager on loopback. */
export class ControlPlane {
  readonly folder = mkdtempSync(join(tmpdir(), 'keelson-plane-'));
  readonly kubeconfig = join(this.folder, 'kubeconfig');
  readonly #running = new Map<string, ChildProcess>();
  readonly #stopping = new AbortController();
  readonly #killAll = () => {
    for (const child of this.#running.values()) child.kill('SIGKILL');
  };
  #apiServerFlags: string[] = [];

  static async start(options: PlaneOptions = {}) {
    const plane = new ControlPlane();
    process.on('exit', plane.#killAll);
    try {
      await plane.#start(options);
    } catch (error) {
      await plane.stop();
      throw error;
    }
    return plane;
  }

  async #start(options: PlaneOptions) {
    const {
      context = 'keelson-test',
      controllers = true,
      kubeletStandIn = true,
      apiServerFlags = [],
    } = options;
    const [etcdPort, peerPort, sparePort] = (await freePorts(4)).filter((port) => port !== options.port);
    const apiPort = options.port ?? sparePort;
    const [etcd, peer] = [etcdPort, peerPort].map((port) => `http://127.0.0.1:${port}`);
    this.#writeCredentials(context, `https://127.0.0.1:${apiPort}`);
    this.spawn('etcd', [
      '--data-dir=etcd',
      '--unsafe-no-fsync',
      `--listen-client-urls=${etcd}`,
      `--advertise-client-urls=${etcd}`,
      `--listen-peer-urls=${peer}`,
      `--initial-advertise-peer-urls=${peer}`,
      `--initial-cluster=default=${peer}`,
    ]);
    this.#apiServerFlags = [
      `--etcd-servers=${etcd}`,
      '--cert-dir=certs',
      `--secure-port=${apiPort}`,
      '--bind-address=127.0.0.1',
      '--advertise-address=127.0.0.1',
      '--endpoint-reconciler-type=none',
      '--token-auth-file=tokens.csv',
      '--authorization-mode=RBAC',
      '--allow-privileged',
      '--service-cluster-ip-range=10.96.0.0/16',
      '--service-account-key-file=sa.key',
      '--service-account-signing-key-file=sa.key',
      '--service-account-issuer=https://localhost',
      ...apiServerFlags,
    ];
    await this.startApiServer();
    if (controllers) await this.#startControllers(kubeletStandIn);
  }

  /** Returns once it is ready, on the same port and with the same data as before. */
  async startApiServer() {
    this.spawn('kube-apiserver', this.#apiServerFlags);
    await this.waitFor('kube-apiserver', async () => {
      const probe = await run(program('kubectl'), ['--kubeconfig', this.kubeconfig, 'get', '--raw=/readyz']);
      return probe.code === 0;
    });
  }

  /** Kills it, as a crash would. */
  stopApiServer() {
    return this.#kill('kube-apiserver');
  }

  async restartApiServer() {
    await this.stopApiServer();
    await this.startApiServer();
  }

  async stop() {
    this.#stopping.abort();
    await Promise.all([...this.#running.keys()].map((name) => this.#kill(name)));
    process.off('exit', this.#killAll);
    rmSync(this.folder, { recursive: true, force: true });
  }

  async #startControllers(kubeletStandIn: boolean) {
    this.spawn('kube-controller-manager', [
      '--kubeconfig=kubeconfig',
      '--leader-elect=false',
      '--secure-port=0',
      '--kube-api-qps=200',
      '--kube-api-burst=400',
      '--service-account-private-key-file=sa.key',
      '--root-ca-file=certs/apiserver.crt',
    ]);
    const cluster = await connect({ kubeconfig: this.kubeconfig, signal: this.#stopping.signal });
    const account = { apiVersion: 'v1', kind: 'ServiceAccount', name: 'default' };
    await this.waitFor('kube-controller-manager', () => cluster.get(account));
    if (kubeletStandIn) void runKubeletStandIn(cluster, this.#stopping.signal);
  }

  #writeCredentials(context: string, server: string) {
    const token = randomUUID();
    const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
    writeFileSync(join(this.folder, 'sa.key'), privateKey.export({ type: 'sec1', format: 'pem' }));
    writeFileSync(join(this.folder, 'tokens.csv'), `${token},admin,1,system:masters\n`);
    const cluster = { server, 'certificate-authority': join(this.folder, 'certs/apiserver.crt') };
    writeFileSync(this.kubeconfig, kubeconfigText({ context, cluster, user: { token } }));
  }

  /** Runs a program in the plane's folder, until the plane stops. */
  spawn(name: string, args: string[]) {
    const log = openSync(join(this.folder, `${name}.log`), 'a');
    this.#running.set(name, spawn(program(name), args, { cwd: this.folder, stdio: ['ignore', log, log] }));
    closeSync(log);
  }

  async #kill(name: string) {
    const child = this.#running.get(name);
    this.#running.delete(name);
    if (child?.kill('SIGKILL')) await once(child, 'exit');
  }

  async waitFor(name: string, isReady: () => Promise<unknown>) {
    const deadline = Date.now() + START_MS;
    while (!(await isReady().catch(() => false))) {
      const exited = [...this.#running].find(([, child]) => child.exitCode !== null)?.[0];
      if (exited || Date.now() > deadline) {
        const log = readFileSync(join(this.folder, `${exited ?? name}.log`), 'utf8');
        throw new Error(`${exited ?? name} did not start:\n${log.slice(-2000)}`);
      }
      await sleep(500);
    }
  }
}

/** The running plane that KEELSON_TEST_KUBECONFIG names, else a new one. `stop` ends only a new one. */
export async function openControlPlane(): Promise<Pick<ControlPlane, 'kubeconfig' | 'stop'>> {
  const kubeconfig = process.env.KEELSON_TEST_KUBECONFIG;
  return kubeconfig ? { kubeconfig, stop: async () => {} } : ControlPlane.start();
}

export interface ContextFields {
  context: string;
  cluster: Record<string, unknown>;
  user: Record<string, unknown>;
  namespace?: string;
}

/** A kubeconfig with these contexts, of which the first is the current one. */
export function kubeconfigText(...contexts: ContextFields[]) {
  return writeYaml({
    apiVersion: 'v1',
    kind: 'Config',
    'current-context': contexts[0].context,
    clusters: contexts.map(({ context: name, cluster }) => ({ name, cluster })),
    users: contexts.map(({ context: name, user }) => ({ name, user })),
    contexts: contexts.map(({ context: name, namespace = 'default' }) => {
      return { name, context: { cluster: name, user: name, namespace } };
    }),
  });
}

export async function freePorts(count: number) {
  const servers = Array.from({ length: count }, () => createServer().listen(0, '127.0.0.1'));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const ports = servers.map((server) => (server.address() as AddressInfo).port);
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return ports;
}
