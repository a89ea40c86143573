import { delimiter, dirname, join } from 'node:path';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { connectReader } from '../../../src/core/cluster/connect.js';
import { kubeconfigFile } from '../../support/cluster.js';
import { kubeconfigText } from '../../support/cluster-plane.js';
import { tempFolder } from '../../support/files.js';
import { reply, stubServer } from './stub-server.js';

afterEach(() => vi.unstubAllEnvs());

const context = (name: string, server: string) => ({ context: name, cluster: { server }, user: {} });

test('merges the files of KUBECONFIG as kubectl does: the first wins, and a missing one is passed over', async () => {
  const first = kubeconfigFile(context('a', 'https://first.invalid'));
  const second = kubeconfigFile(
    context('b', 'https://second.invalid/'),
    context('a', 'https://loser.invalid'),
  );
  vi.stubEnv('KUBECONFIG', [join(tempFolder(), 'absent'), first, second].join(delimiter));
  expect(await connectReader()).toMatchObject({ context: 'a', server: 'https://first.invalid' });
  expect(await connectReader({ context: 'b' })).toMatchObject({ server: 'https://second.invalid' });
});

test('reads a kubeconfig that PowerShell saved', async () => {
  const text = `\ufeff${kubeconfigText({ ...context('a', 'https://a.invalid'), namespace: 'shop' })}`;
  const folder = tempFolder({ config: Buffer.from(text.replaceAll('\n', '\r\n'), 'utf16le') });
  expect(await connectReader({ kubeconfig: join(folder, 'config') })).toMatchObject({ namespace: 'shop' });
});

test('says where it looked when there is no kubeconfig', async () => {
  const absent = join(tempFolder(), 'absent');
  vi.stubEnv('KUBECONFIG', absent).stubEnv('KUBERNETES_SERVICE_HOST', undefined);
  await expect(connectReader()).rejects.toMatchObject({
    code: 'cluster/no-kubeconfig',
    message: `There is no kubeconfig at ${absent}.`,
  });
});

test('suggests a near context', async () => {
  const kubeconfig = kubeconfigFile(context('staging', 'https://a.invalid'));
  await expect(connectReader({ kubeconfig, context: 'stagign' })).rejects.toMatchObject({
    next: 'Did you mean "staging"?',
  });
});

test('points at a cluster whose server is no URL', async () => {
  const kubeconfig = kubeconfigFile(context('a', 'a.invalid:6443'));
  await expect(connectReader({ kubeconfig })).rejects.toMatchObject({ at: { file: kubeconfig, line: 5 } });
});

async function headersFor(user: Record<string, unknown>) {
  const stub = await stubServer((_, response) => reply(response, 200, {}), user);
  await (await connectReader(stub)).document('/version');
  return stub.requests[0].headers;
}

const plugin = (script: string, more = {}) => ({
  exec: {
    apiVersion: 'client.authentication.k8s.io/v1',
    command: process.execPath,
    args: ['-e', script],
    ...more,
  },
});

test('gives a credential plugin its environment and the cluster', async () => {
  const script = `const { apiVersion, spec } = JSON.parse(process.env.KUBERNETES_EXEC_INFO);
    const token = [process.env.WHO, apiVersion, new URL(spec.cluster.server).hostname].join();
    console.log(JSON.stringify({ status: { token } }))`;
  const headers = await headersFor(
    plugin(script, { env: [{ name: 'WHO', value: 'me' }], provideClusterInfo: true }),
  );
  expect(headers.authorization).toBe('Bearer me,client.authentication.k8s.io/v1,127.0.0.1');
});

test.for([
  [plugin('process.exit(3)'), /failed with exit code 3\.$/],
  [plugin('console.log("hunter2")'), /printed no token or certificate\.$/],
  [
    plugin('', { command: './no-such-plugin' }),
    /^The credential plugin \.\/no-such-plugin is not installed\.$/,
  ],
  [plugin('', { interactiveMode: 'Always' }), /needs a terminal\.$/],
  [{ 'client-certificate': 'absent.pem' }, /^Cannot load the credentials of context "stub": .*absent\.pem/],
] as const)('explains credentials that cannot be had: %#', async ([user, message]) => {
  await expect(headersFor(user)).rejects.toThrow(message);
});

test('runs a credential plugin again once its token has expired, without waiting to be refused', async () => {
  const script = `const expirationTimestamp = new Date(Date.now() + 3600_000);
    console.log(JSON.stringify({ status: { token: String(process.pid), expirationTimestamp } }))`;
  const stub = await stubServer((_, response) => reply(response, 200, {}), plugin(script));
  const reader = await connectReader(stub);
  await reader.document('/');
  await reader.document('/');
  onTestFinished(() => void vi.useRealTimers());
  vi.setSystemTime(Date.now() + 2 * 3600_000);
  await reader.document('/');
  const [first, second, third] = stub.requests.map(({ headers }) => headers.authorization);
  expect(second).toBe(first);
  expect(third).not.toBe(first);
});

test.for([{ token: 'private' }, { username: 'me', password: 'private' }, plugin('process.exit(3)')])(
  'sends no credentials without TLS: %#',
  async (user) => {
    const stub = await stubServer((_, response) => reply(response, 401, {}));
    const kubeconfig = kubeconfigFile({ context: 'plain', cluster: { server: stub.url }, user });
    await expect((await connectReader({ kubeconfig })).document('/')).rejects.toThrow('which has no TLS');
    expect(stub.requests.filter(({ headers }) => headers.authorization)).toEqual([]);
  },
);

test.for(['SSL_CERT_FILE', 'SSL_CERT_DIR'])(
  'trusts what %s names if the kubeconfig names no authority',
  async (name) => {
    const stub = await stubServer((_, response) => reply(response, 200, 'trusted'), {});
    const kubeconfig = kubeconfigFile({ context: 'public', cluster: { server: stub.url }, user: {} });
    const ask = async () => (await connectReader({ kubeconfig })).document('/');
    await expect(ask()).rejects.toMatchObject({ code: 'cluster/unreachable' });
    vi.stubEnv(name, name === 'SSL_CERT_DIR' ? dirname(stub.authority) : stub.authority);
    expect(await ask()).toBe('trusted');
  },
);

test("in a Pod, an empty kubeconfig does not hide its account, and a context without a namespace gets the Pod's", async () => {
  const serviceAccount = tempFolder({ token: 'pod', namespace: 'shop', empty: 'kind: Config' });
  vi.stubEnv('KUBERNETES_SERVICE_HOST', '127.0.0.1').stubEnv('KUBERNETES_SERVICE_PORT', '1');
  const empty = { serviceAccount, kubeconfig: join(serviceAccount, 'empty') };
  expect(await connectReader(empty)).toMatchObject({ context: 'in-cluster', namespace: 'shop' });
  vi.stubEnv('POD_NAMESPACE', 'other');
  const kubeconfig = kubeconfigFile({ ...context('own', 'https://127.0.0.1:1'), namespace: '' });
  expect(await connectReader({ serviceAccount, kubeconfig })).toMatchObject({
    context: 'own',
    namespace: 'other',
  });
});

test('impersonates the user and the groups', async () => {
  expect(
    await headersFor({ as: 'viewer', 'as-groups': ['a', 'b'], 'as-user-extra': { 'acme.com/team': ['x'] } }),
  ).toMatchObject({
    'impersonate-user': 'viewer',
    'impersonate-group': 'a, b',
    'impersonate-extra-acme.com%2fteam': 'x',
  });
});
