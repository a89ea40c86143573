import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { connectReader } from '../../../src/core/cluster/connect.js';
import { kubeconfigFile } from '../../support/cluster.js';
import { tempFolder, writeFiles } from '../../support/files.js';
import { missing, program } from '../../support/programs.js';

/** A server below a root and an intermediate authority, which answers with the credentials that it got. */
async function serverInChain() {
  const folder = tempFolder();
  function issue(name: string, extension: string, issuer?: string) {
    const signing = issuer ? `-CA ${issuer}.pem -CAkey ${issuer}.key` : '';
    const key = `-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout ${name}.key`;
    const args = `req -x509 ${key} -subj /CN=${name} -addext ${extension} -out ${name}.pem ${signing}`;
    execFileSync(program('openssl'), args.trim().split(' '), { cwd: folder, stdio: 'ignore' });
  }
  issue('root', 'keyUsage=keyCertSign');
  issue('intermediate', 'keyUsage=keyCertSign', 'root');
  issue('sibling', 'keyUsage=keyCertSign', 'root');
  issue('server', 'subjectAltName=IP:127.0.0.1', 'intermediate');
  const [key, cert] = ['server.key', 'server.pem'].map((name) => readFileSync(join(folder, name)));
  const server = createServer({ key, cert }, (request, response) => {
    if (request.url === `/refuse/${request.headers.authorization?.split(' ')[1]}`) response.statusCode = 401;
    response.end(JSON.stringify(request.headers.authorization ?? 'anonymous'));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());

  const { port } = server.address() as AddressInfo;

  async function ask(authority: string, user = {}) {
    const cluster = { server: `https://127.0.0.1:${port}`, 'certificate-authority': join(folder, authority) };
    const reader = await connectReader({ kubeconfig: kubeconfigFile({ context: 'chain', cluster, user }) });
    return reader.document('/');
  }
  return { ask, folder, port };
}

describe.skipIf(missing('openssl'))("a kubeconfig's certificate authority", () => {
  test('may be an intermediate one, which vouches only for its own servers', async () => {
    const { ask } = await serverInChain();
    expect(await ask('intermediate.pem')).toBe('anonymous');
    await expect(ask('sibling.pem')).rejects.toMatchObject({ code: 'cluster/unreachable' });
  });

  test('reaches a credential plugin as data', async () => {
    const { ask, folder } = await serverInChain();
    const script = `const { cluster } = JSON.parse(process.env.KUBERNETES_EXEC_INFO).spec;
      console.log(JSON.stringify({ status: { token: cluster['certificate-authority-data'] } }))`;
    const exec = { command: process.execPath, args: ['-e', script], provideClusterInfo: true };
    const data = readFileSync(join(folder, 'intermediate.pem'), 'base64');
    expect(await ask('intermediate.pem', { exec })).toBe(`Bearer ${data}`);
  });
});

test.skipIf(missing('openssl'))(
  'in a Pod, its own account is used, and a rotated token is read',
  async () => {
    const { folder, port } = await serverInChain();
    const authority = (name: string) => ({ 'ca.crt': readFileSync(join(folder, name)) });
    const serviceAccount = tempFolder({
      ...authority('intermediate.pem'),
      token: 'first',
      namespace: 'shop',
    });
    onTestFinished(() => vi.unstubAllEnvs());
    vi.stubEnv('KUBECONFIG', join(folder, 'absent'));
    vi.stubEnv('KUBERNETES_SERVICE_HOST', '127.0.0.1').stubEnv('KUBERNETES_SERVICE_PORT', String(port));

    const reader = await connectReader({ serviceAccount });
    expect(reader).toMatchObject({ context: 'in-cluster', namespace: 'shop' });
    expect(await reader.document('/')).toBe('Bearer first');
    writeFiles(serviceAccount, { token: 'second' });
    expect(await reader.document('/refuse/first')).toBe('Bearer second');

    writeFiles(serviceAccount, authority('sibling.pem'));
    const distrustful = await connectReader({ serviceAccount });
    await expect(distrustful.document('/')).rejects.toMatchObject({ code: 'cluster/unreachable' });
  },
);
