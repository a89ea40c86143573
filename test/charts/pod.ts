import { spawnSync } from 'node:child_process';
import { readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { CLI, start } from '../support/cli.js';
import type { TestCluster } from '../support/cluster.js';
import { tempFolder, writeFiles } from '../support/files.js';
import { untilServing } from '../support/serve.js';

const PRIVATE_MOUNTS = ['--map-root-user', '--mount'];

/** Puts the folder $0 where the kubelet mounts an account. No other process sees that. */
const MOUNT_ACCOUNT_AND_RUN = `
  mount -t tmpfs tmpfs /var/run &&
  mkdir -p /var/run/secrets/kubernetes.io &&
  ln -s "$0" /var/run/secrets/kubernetes.io/serviceaccount &&
  exec "$@"`;

/** For `describe.skipIf(noPrivateMounts())`. */
export function noPrivateMounts() {
  if (spawnSync('unshare', [...PRIVATE_MOUNTS, 'mount', '-t', 'tmpfs', 'tmpfs', '/var/run']).status === 0)
    return false;
  process.stderr.write('Skipping a suite: this system does not let `unshare` make a mount namespace.\n');
  return true;
}

export async function secretValue(cluster: TestCluster, namespace: string, { name, key }) {
  const { json } = await cluster.kubectl(['get', 'secret', name, '-n', namespace, '-o', 'json']);
  return atob(json.data[key]);
}

/**
 * Runs the installed Deployment's container as the kubelet would: with its arguments, its variables and its
 * account's files, and no kubeconfig. Only the address differs, which is loopback.
 */
export async function runPod(cluster: TestCluster, namespace: string) {
  const { json } = await cluster.kubectl(['get', 'deployment', 'keelson', '-n', namespace, '-o', 'json']);
  const { serviceAccountName, containers } = json.spec.template.spec;
  const [container] = containers;
  const { server, 'certificate-authority': authority } = cluster.fields.cluster;
  const account = tempFolder({ namespace, 'ca.crt': readFileSync(authority) });

  /** Replaces the token file. The token is good for as long as the Secret `anchor` exists. */
  async function issueToken(anchor: string) {
    await cluster.apply({ apiVersion: 'v1', kind: 'Secret', metadata: { name: anchor, namespace } });
    const binding = ['--bound-object-kind=Secret', `--bound-object-name=${anchor}`];
    const { stdout } = await cluster.kubectl([
      'create',
      'token',
      serviceAccountName,
      '-n',
      namespace,
      ...binding,
    ]);
    writeFiles(account, { next: stdout });
    renameSync(join(account, 'next'), join(account, 'token'));
    return stdout.trim();
  }
  const accountToken = await issueToken('first');

  const env = {};
  for (const { name, value, valueFrom } of container.env) {
    env[name] = value ?? (await secretValue(cluster, namespace, valueFrom.secretKeyRef));
  }
  const command = ['sh', '-c', MOUNT_ACCOUNT_AND_RUN, account, process.execPath, CLI, ...container.args];
  const running = start('unshare', [...PRIVATE_MOUNTS, ...command], {
    cwd: tempFolder(),
    env: {
      ...env,
      HOME: tempFolder(),
      KUBECONFIG: undefined,
      KUBERNETES_SERVICE_HOST: new URL(server).hostname,
      KUBERNETES_SERVICE_PORT: new URL(server).port,
      KEELSON_HOST: '127.0.0.1',
    },
  });
  return { ...(await untilServing(running)), container, accountToken, issueToken };
}
