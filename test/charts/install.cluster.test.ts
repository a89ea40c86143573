import { once } from 'node:events';
import { get as httpGet } from 'node:http';
import { describe, expect, onTestFinished, test } from 'vitest';
import { widgets } from '../core/cluster/fixtures.js';
import { run } from '../support/cli.js';
import { eventually, kubeconfigFile, noCluster, TestCluster } from '../support/cluster.js';
import { freePorts } from '../support/cluster-plane.js';
import { noPostgres, postgresForSuite } from '../support/postgres.js';
import { missing, program } from '../support/programs.js';
import { CHART, EVERYTHING, helm, render } from './helm.js';
import { noPrivateMounts, runPod, secretValue } from './pod.js';

const TOKEN = { name: 'keelson-token', key: 'token' };

async function restrictedNamespace() {
  const cluster = new TestCluster();
  const namespace = await cluster.freshNamespace('chart');
  const labels = ['enforce', 'warn'].map((mode) => `pod-security.kubernetes.io/${mode}=restricted`);
  await cluster.kubectl(['label', 'namespace', namespace, ...labels]);
  onTestFinished(async () => {
    await run(program('helm'), ['uninstall', 'keelson', '-n', namespace], { env: cluster.env });
  });

  async function install(values: object = {}) {
    const [port] = await freePorts(1);
    const args = ['upgrade', '--install', 'keelson', CHART, '-n', namespace];
    const { code, stderr } = await helm(args, { port, ...values }, cluster.env);
    if (code !== 0) throw new Error(stderr);
  }
  return { cluster, namespace, install };
}

describe.skipIf(noCluster() || missing('helm'))('the chart on an API server', () => {
  test.each([
    ['defaults', {}],
    [
      'every option that needs no operator',
      { ...EVERYTHING, certManager: {}, postgres: { existingSecret: 'db' } },
    ],
  ])('passes a dry run in a restricted namespace with %s', async (_, values) => {
    const { cluster, namespace } = await restrictedNamespace();
    const { text } = await render(values, { namespace });
    const dryRun = ['apply', '--dry-run=server', '--validate=strict', '--warnings-as-errors', '-f', '-'];
    expect((await cluster.kubectl(dryRun, text)).stdout).toContain('deployment.apps/keelson created');

    const mayBeRoot = text.replace('runAsNonRoot: true', 'runAsNonRoot: false');
    await expect(cluster.kubectl(dryRun, mayBeRoot)).rejects.toThrow('would violate PodSecurity');
  });

  test('keeps its token through upgrades to Postgres and back', async () => {
    const { cluster, namespace, install } = await restrictedNamespace();
    await install();
    const token = await secretValue(cluster, namespace, TOKEN);
    await install({ postgres: { existingSecret: 'db' } });
    await install();
    expect(await secretValue(cluster, namespace, TOKEN)).toBe(token);
  });

  test('gives its account no right to write, or to run a command', async () => {
    const { cluster, namespace, install } = await restrictedNamespace();
    await install();
    const as = `--as=system:serviceaccount:${namespace}:keelson`;
    async function can(question: string) {
      const args = ['auth', 'can-i', as, ...question.split(' ')];
      return (await run(program('kubectl'), args, { env: cluster.env })).stdout.trim();
    }
    await eventually(async () => expect(await can('watch secrets -A')).toBe('yes'));
    const writes = ['create pods', 'patch deployments', 'delete secrets'];
    for (const question of [...writes, 'get pods --subresource=exec', 'get nodes --subresource=proxy']) {
      expect(await can(question), question).toBe('no');
    }
  });

  describe.skipIf(noPrivateMounts())('with the credentials of its Pod', () => {
    test('serves the whole cluster to holders of the token, and outlives its own token', async () => {
      const { cluster, namespace, install } = await restrictedNamespace();
      await install();
      const pod = await runPod(cluster, namespace);
      const { ports, startupProbe, livenessProbe, readinessProbe } = pod.container;
      expect(new URL(pod.url).port).toBe(String(ports[0].containerPort));
      for (const { httpGet } of [startupProbe, livenessProbe, readinessProbe]) {
        await eventually(async () => expect((await pod.get(httpGet.path)).status).toBe(200));
      }
      expect((await pod.get('dump')).status).toBe(401);

      const token = await secretValue(cluster, namespace, TOKEN);
      const get = (path: string) => pod.get(path, { headers: { authorization: `Bearer ${token}` } });
      expect((await get(`resources/${namespace}/Deployment/keelson/outgoing`)).json).toContainEqual(
        expect.objectContaining({ to: `${namespace}/Secret/keelson-token` }),
      );
      expect((await get('resources/default/Service/kubernetes')).status).toBe(200);
      expect((await get('dump')).text).not.toContain(btoa(token));
      expect(pod.output.stderr).not.toContain('you may');

      await pod.issueToken('second');
      await cluster.kubectl(['delete', 'secret', 'first', '-n', namespace]);
      const old = new TestCluster(kubeconfigFile({ ...cluster.fields, user: { token: pod.accountToken } }));
      await eventually(() => expect(old.kubectl(['get', 'namespaces'])).rejects.toThrow('logged in'));
      // Open watches outlast a token. A new kind needs new requests.
      const { definition, widget } = widgets(namespace);
      await cluster.applyForTest(definition);
      await eventually(() => cluster.apply(widget));
      await eventually(async () =>
        expect((await get(`resources/${namespace}/Widget/knob`)).status).toBe(200),
      );

      pod.child.kill('SIGTERM');
      expect((await pod.finished).code).toBe(0);
    });

    test('with no token and narrow rights, serves part of the graph under its own names only', async () => {
      const { cluster, namespace, install } = await restrictedNamespace();
      await install({
        auth: { disabled: true },
        ingress: { enabled: true, host: 'keelson.example' },
        rbac: { rules: [{ apiGroups: ['apps'], resources: ['deployments'] }] },
      });
      const { url, get } = await runPod(cluster, namespace);
      async function statusFor(host: string) {
        const [response] = await once(httpGet(`${url}/api/v1/info`, { headers: { host } }), 'response');
        return response.resume().statusCode;
      }
      const hosts = ['keelson.example', `keelson.${namespace}.svc`, 'other.example'];
      expect(await Promise.all(hosts.map(statusFor))).toEqual([200, 200, 403]);
      expect((await get('status')).json).toMatchObject({
        ready: true,
        warnings: [{ code: 'cluster/partial' }],
      });
      expect((await get(`findings?namespace=${namespace}`)).json.findings).toEqual([]);
    });

    describe.skipIf(noPostgres())('and Postgres', () => {
      const postgres = postgresForSuite();

      test('takes the database from a Secret', async () => {
        const { cluster, namespace, install } = await restrictedNamespace();
        const stringData = { uri: await postgres.freshDatabase() };
        await cluster.apply({
          apiVersion: 'v1',
          kind: 'Secret',
          metadata: { name: 'db', namespace },
          stringData,
        });
        await install({ auth: { disabled: true }, postgres: { existingSecret: 'db' } });
        const { get } = await runPod(cluster, namespace);
        expect((await get('status')).json.store.kind).toBe('postgres');
        expect((await get('snapshots')).json.count).toBe(1);
      });
    });
  });
});
