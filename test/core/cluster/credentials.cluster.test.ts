import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { type AddressInfo, connect, createServer as createTcpServer } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { describe, expect, onTestFinished, test } from 'vitest';
import { run } from '../../support/cli.js';
import { kubeconfigFile, noCluster, privatePlane, TestCluster } from '../../support/cluster.js';
import { type ContextFields, freePorts } from '../../support/cluster-plane.js';
import { tempFolder } from '../../support/files.js';
import { missing, program } from '../../support/programs.js';

function graphWith(fields: ContextFields) {
  return new TestCluster(kubeconfigFile(fields)).keelson(['graph', '--live', '-n', 'default', '--json']);
}

async function expectToRead(fields: ContextFields) {
  const result = await graphWith(fields);
  expect(result, result.json.error?.message).toMatchObject({ code: 0, stderr: '' });
  expect(result.json.resources.map(({ id }) => id)).toContain('default/Service/kubernetes');
}

/** A credential plugin that notes each run in a file. */
function plugin(status: object) {
  const log = join(tempFolder({ runs: '' }), 'runs');
  const script = 'fs.appendFileSync(process.argv[1], "x"); console.log(process.argv[2])';
  const args = ['-e', script, log, JSON.stringify({ kind: 'ExecCredential', status })];
  const exec = { apiVersion: 'client.authentication.k8s.io/v1', command: process.execPath, args };
  return { user: { exec }, runs: () => readFileSync(log, 'utf8').length };
}

/** An HTTP proxy that tunnels every connection to one port of this machine. */
async function proxyTo(port: number) {
  const asked: string[] = [];
  const proxy = createServer().on('connect', (request, client) => {
    asked.push(`${request.url} ${request.headers['proxy-authorization']}`);
    client.write('HTTP/1.1 200 OK\r\n\r\n');
    pipeline(client, connect(port, '127.0.0.1'), client, () => {});
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void proxy.close());
  return { asked, host: `127.0.0.1:${(proxy.address() as AddressInfo).port}` };
}

/** A SOCKS5 proxy that does the same. */
async function socksProxyTo(port: number) {
  const proxy = createTcpServer(async (client) => {
    await once(client, 'data');
    client.write(Buffer.of(5, 0));
    await once(client, 'data');
    client.write(Buffer.of(5, 0, 0, 1, 0, 0, 0, 0, 0, 0));
    pipeline(client, connect(port, '127.0.0.1'), client, () => {});
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void proxy.close());
  return `socks5://127.0.0.1:${(proxy.address() as AddressInfo).port}`;
}

describe.skipIf(noCluster())('reaching a real API server as the kubeconfig says', () => {
  test('with a credential plugin, which runs once', async () => {
    const { fields } = new TestCluster();
    const { user, runs } = plugin({ token: fields.user.token });
    await expectToRead({ ...fields, user });
    expect(runs()).toBe(1);
  });

  test('through a proxy, on connections that are kept', async () => {
    const { fields } = new TestCluster();
    const { asked, host } = await proxyTo(Number(new URL(String(fields.cluster.server)).port));
    // Nothing listens here, so only the proxy can reach the server.
    const hidden = `127.0.0.1:${(await freePorts(1))[0]}`;
    const cluster = { ...fields.cluster, server: `https://${hidden}`, 'proxy-url': `http://me:pw@${host}` };
    await expectToRead({ ...fields, cluster });
    expect(new Set(asked)).toEqual(new Set([`${hidden} Basic ${btoa('me:pw')}`]));
    expect(asked.length).toBeLessThan(20);
  });

  test('through the proxy that HTTPS_PROXY names', async () => {
    const { fields } = new TestCluster();
    const { asked, host } = await proxyTo(Number(new URL(String(fields.cluster.server)).port));
    const cluster = { ...fields.cluster, server: 'https://api.invalid', 'tls-server-name': 'kubernetes' };
    const env = { HTTPS_PROXY: host, NO_PROXY: 'other.invalid' };
    const behind = new TestCluster(kubeconfigFile({ ...fields, cluster }));
    expect(await behind.keelson(['graph', '--live', '-n', 'default'], { env })).toMatchObject({ code: 0 });
    expect(asked[0]).toMatch(/^api\.invalid:443 /);
  });

  test('through a SOCKS proxy', async () => {
    const { fields } = new TestCluster();
    const proxy = await socksProxyTo(Number(new URL(String(fields.cluster.server)).port));
    const server = `https://127.0.0.1:${(await freePorts(1))[0]}`;
    await expectToRead({ ...fields, cluster: { ...fields.cluster, server, 'proxy-url': proxy } });
  });

  test.skipIf(missing('openssl'))('with a client certificate, from files or from a plugin', async () => {
    const folder = tempFolder();
    const [certificate, key] = [join(folder, 'user.crt'), join(folder, 'user.key')];
    const subject = '/CN=tester/O=system:masters';
    const request = ['req', '-x509', '-newkey', 'rsa:2048', '-nodes', '-subj', subject];
    await run(program('openssl'), [...request, '-out', certificate, '-keyout', key]);
    const apiServerFlags = [`--client-ca-file=${certificate}`];
    const { fields } = (await privatePlane({ controllers: false, apiServerFlags })).cluster;

    await expectToRead({ ...fields, user: { 'client-certificate': certificate, 'client-key': key } });
    const [clientCertificateData, clientKeyData] = [certificate, key].map((file) =>
      readFileSync(file, 'utf8'),
    );
    await expectToRead({ ...fields, user: plugin({ clientCertificateData, clientKeyData }).user });
  });

  test('a token that is no longer good is one clear error', async () => {
    const { fields } = new TestCluster();
    const expired = new TestCluster(
      kubeconfigFile({ ...fields, context: 'prod', user: { token: 'expired' } }),
    );
    const { code, stdout, stderr } = await expired.keelson(['graph', '--live']);
    expect({ code, stdout }).toEqual({ code: 1, stdout: '' });
    expect(stderr.trimEnd().split('\n')).toEqual([
      expect.stringContaining('Cluster "prod" rejected your credentials, which may have expired.'),
      expect.stringContaining('Log in again'),
    ]);
  });

  test('the certificate must be for tls-server-name, where that is given', async () => {
    const { fields } = new TestCluster();
    const named = (name: string) => ({ ...fields, cluster: { ...fields.cluster, 'tls-server-name': name } });
    await expectToRead(named('kubernetes.default'));
    expect((await graphWith(named('other.invalid'))).json.error.message).toContain('does not match');
  });

  test('a server that the kubeconfig does not vouch for is refused', async () => {
    const { fields } = new TestCluster();
    const result = await graphWith({ ...fields, cluster: { server: fields.cluster.server } });
    expect(result.json.error).toMatchObject({
      code: 'cluster/unreachable',
      message: expect.stringContaining('certificate'),
    });
  });
});
