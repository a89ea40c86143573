import { delimiter, join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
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
  [{ 'client-certificate': 'absent.pem' }, /^Cannot load the credentials of context "stub": .*absent\.pem/],
] as const)('explains credentials that cannot be had: %#', async ([user, message]) => {
  await expect(headersFor(user)).rejects.toThrow(message);
});

test('sends the token of an OIDC auth provider', async () => {
  const claims = Buffer.from(JSON.stringify({ exp: Date.now() / 1000 + 3600 })).toString('base64url');
  const token = `e30.${claims}.c2ln`;
  const headers = await headersFor({ 'auth-provider': { name: 'oidc', config: { 'id-token': token } } });
  expect(headers.authorization).toBe(`Bearer ${token}`);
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
