import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { start } from '../../support/cli.js';
import { eventually } from '../../support/cluster.js';
import { freePorts } from '../../support/cluster-plane.js';
import { tempFolder, writeFiles } from '../../support/files.js';
import { program } from '../../support/programs.js';
import { tool } from './support.js';

/** A registry on loopback, two key pairs, and a proxy that refuses and records calls to any other host. */
export async function startRegistry() {
  const home = mkdtempSync(join(tmpdir(), 'keelson-registry-'));
  const [port, proxyPort] = await freePorts(2);
  const host = `127.0.0.1:${port}`;
  const storage = { filesystem: { rootdirectory: join(home, 'data') } };
  writeFiles(home, { 'config.yml': JSON.stringify({ version: '0.1', storage, http: { addr: host } }) });
  const server = start(program('docker-registry'), ['serve', join(home, 'config.yml')]);

  const outsideCalls: string[] = [];
  const refuse = (request) => {
    outsideCalls.push(request.url);
    request.socket.destroy();
  };
  const proxy = createServer(refuse).on('connect', refuse).listen(proxyPort, '127.0.0.1');
  await once(proxy, 'listening');
  const proxyUrl = `http://127.0.0.1:${proxyPort}`;
  const env = {
    HOME: home,
    DOCKER_CONFIG: home,
    COSIGN_PASSWORD: '',
    HTTP_PROXY: proxyUrl,
    HTTPS_PROXY: proxyUrl,
    NO_PROXY: host,
  };

  await eventually(() => fetch(`http://${host}/v2/`));
  for (const name of ['publisher', 'stranger']) {
    await tool('cosign', ['generate-key-pair', `--output-key-prefix=${name}`], { cwd: home, env });
  }

  return {
    host,
    env,
    outsideCalls,
    log: () => server.output.stdout,
    publicKey: join(home, 'publisher.pub'),
    /** Pushes the named files and folders, by default all of `files`. Returns the digest. */
    async push(reference: string, files: Record<string, string | Buffer>, names = Object.keys(files)) {
      const args = ['push', '--plain-http', '--format=json', `${host}/${reference}`, ...names];
      return JSON.parse(await tool('oras', args, { cwd: tempFolder(files), env })).digest as string;
    },
    async sign(reference: string, signer = 'publisher', ...flags: string[]) {
      const offline = ['--use-signing-config=false', '--tlog-upload=false'];
      await tool(
        'cosign',
        ['sign', '--yes', `--key=${signer}.key`, ...offline, ...flags, `${host}/${reference}`],
        { cwd: home, env },
      );
    },
    /** Where the registry keeps the bytes that have this digest. */
    fileOf(digest: string) {
      const hex = digest.replace('sha256:', '');
      return join(home, 'data/docker/registry/v2/blobs/sha256', hex.slice(0, 2), hex, 'data');
    },
    async stop() {
      proxy.close();
      server.child.kill();
      await server.finished;
      rmSync(home, { recursive: true, force: true });
    },
  };
}
