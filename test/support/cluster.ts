import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { connect } from '../../src/core/cluster/connect.js';
import type { KubeObject } from '../../src/core/objects/object.js';
import { readOneDocument } from '../../src/core/objects/yaml/read.js';
import { keelson, type RunOptions, run } from './cli.js';
import {
  type ContextFields,
  ControlPlane,
  kubeconfigText,
  PLANE_PROGRAMS,
  type PlaneOptions,
} from './cluster-plane.js';
import { tempFolder } from './files.js';
import { missing, program } from './programs.js';

const RBAC = 'rbac.authorization.k8s.io';
export const READ_VERBS = ['get', 'list', 'watch'];

/** For `describe.skipIf(noCluster())`. */
export function noCluster() {
  return missing(...PLANE_PROGRAMS);
}

/** Retries `check` until it stops throwing. */
export function eventually<T>(check: () => T | Promise<T>, timeout = 60_000) {
  return vi.waitFor(check, { timeout, interval: 100 });
}

export function uniqueName(prefix: string) {
  return `${prefix}-${randomBytes(4).toString('hex')}`;
}

/** A kubeconfig with these contexts, removed when the calling test ends. */
export function kubeconfigFile(...contexts: ContextFields[]) {
  return join(tempFolder({ kubeconfig: kubeconfigText(...contexts) }), 'kubeconfig');
}

export interface AccountOptions {
  /** Where the account lives. It is also its context's namespace. */
  namespace: string;
  /** Whether its rights reach past that namespace. */
  clusterWide?: boolean;
  /** Default: everything. */
  rules?: { apiGroups: string[]; resources: string[]; verbs: string[] }[];
}

/** A cluster as one user sees it. What its methods create is removed when the calling test ends. */
export class TestCluster {
  /** The default is the run's shared control plane, as its administrator. */
  constructor(readonly kubeconfig = process.env.KEELSON_TEST_KUBECONFIG ?? '') {
    if (!kubeconfig) throw new Error('Only tests named *.cluster.test.ts get a control plane.');
  }

  get env() {
    return { KUBECONFIG: this.kubeconfig };
  }

  /** The parts of its kubeconfig, to build another from. */
  get fields(): ContextFields {
    const config = readOneDocument(readFileSync(this.kubeconfig, 'utf8'), this.kubeconfig)?.value;
    const [{ name, context }] = config.contexts;
    const [{ cluster }] = config.clusters;
    return { context: name, namespace: context.namespace, cluster, user: config.users[0].user };
  }

  connect() {
    return connect({ kubeconfig: this.kubeconfig });
  }

  keelson(args: string[], options: RunOptions = {}) {
    return keelson(args, { ...options, env: { ...this.env, ...options.env } });
  }

  /** Throws unless kubectl succeeds. */
  async kubectl(args: string[], stdin?: string) {
    const result = await run(program('kubectl'), args, { env: this.env, stdin });
    if (result.code !== 0) throw new Error(`kubectl ${args.join(' ')}: ${result.stderr}`);
    return result;
  }

  /** Applies objects in order, as a manager other than Keelson. They are not removed afterwards. */
  async apply(...objects: KubeObject[]) {
    const cluster = await this.connect();
    for (const object of objects) await applyAndAwaitKind(cluster, object);
  }

  async freshNamespace(prefix = 'test') {
    const name = uniqueName(prefix);
    await this.applyForTest({ apiVersion: 'v1', kind: 'Namespace', metadata: { name } });
    // No Pod is admitted until this exists.
    await this.apply({
      apiVersion: 'v1',
      kind: 'ServiceAccount',
      metadata: { name: 'default', namespace: name },
    });
    return name;
  }

  /** Applies objects in order, and deletes them when the calling test ends. */
  async applyForTest(...objects: KubeObject[]) {
    const cluster = await this.connect();
    for (const object of objects) {
      const { apiVersion, kind, metadata } = await applyAndAwaitKind(cluster, object);
      const ref = { apiVersion, kind, name: metadata.name ?? '', namespace: metadata.namespace };
      onTestFinished(async () => void (await cluster.delete(ref)));
    }
  }

  /** The cluster as a new service account sees it, by default one that is confined to `namespace`. */
  async account({ namespace, clusterWide = false, rules }: AccountOptions) {
    const name = uniqueName('account');
    const role = clusterWide ? 'ClusterRole' : 'Role';
    const metadata = clusterWide ? { name } : { name, namespace };
    const granted = rules ?? [{ apiGroups: ['*'], resources: ['*'], verbs: ['*'] }];
    await this.applyForTest(
      { apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name, namespace } },
      { apiVersion: `${RBAC}/v1`, kind: role, metadata, rules: granted },
      {
        apiVersion: `${RBAC}/v1`,
        kind: `${role}Binding`,
        metadata,
        roleRef: { apiGroup: RBAC, kind: role, name },
        subjects: [{ kind: 'ServiceAccount', name, namespace }],
      },
    );
    const token = (await this.kubectl(['create', 'token', name, '-n', namespace])).stdout.trim();
    return new TestCluster(kubeconfigFile({ ...this.fields, user: { token }, namespace }));
  }

  /** An account that may get, list and watch everything, and nothing more. */
  readOnlyAccount(namespace: string) {
    const rules = [{ apiGroups: ['*'], resources: ['*'], verbs: READ_VERBS }];
    return this.account({ namespace, clusterWide: true, rules });
  }
}

/** A control plane that the calling test has to itself, and may break or restart. */
export async function privatePlane(options?: PlaneOptions) {
  const plane = await ControlPlane.start(options);
  onTestFinished(() => plane.stop());
  return { plane, cluster: new TestCluster(plane.kubeconfig) };
}

/** The server starts to serve a CRD's kind a moment after it has accepted the CRD. */
async function applyAndAwaitKind(cluster, object: KubeObject) {
  const live = await cluster.apply(object, { fieldManager: 'test', force: true });
  if (live.kind !== 'CustomResourceDefinition') return live;
  const { group, names, versions } = live.spec;
  await eventually(async () => {
    const discovery = await cluster.discover({ fresh: true });
    for (const { name, served } of versions) {
      const isServed = discovery.find({ apiVersion: `${group}/${name}`, kind: names.kind }) !== undefined;
      if (isServed !== served) throw new Error(`The server has not caught up with ${group}/${name}.`);
    }
  });
  return live;
}
