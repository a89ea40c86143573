import { once } from 'node:events';
import { createServer } from 'node:net';
import { describe, expect, onTestFinished, test } from 'vitest';
import { writeYamlStream } from '../../src/core/objects/yaml/write.js';
import { soon, useBrowser } from '../support/browser.js';
import { start } from '../support/cli.js';
import { eventually } from '../support/cluster.js';
import { tempFolder, writeFiles } from '../support/files.js';
import { missing, program } from '../support/programs.js';
import { serveCli } from '../support/serve.js';
import { mounting } from './fixtures.js';

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** The settings of docs/serve.md. The second location serves the page with no final slash, as Traefik does. */
async function nginxBefore(upstream: string) {
  const port = await freePort();
  const folders = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map(
    (name) => `${name}_temp_path ${name};`,
  );
  const config = `daemon off; master_process off; pid pid; events {}
    http { access_log off; ${folders.join(' ')}
      server {
        listen 127.0.0.1:${port};
        proxy_http_version 1.1;
        proxy_set_header Host $http_host;
        proxy_set_header Upgrade $http_upgrade;
        proxy_set_header Connection $http_connection;
        location /tools/keelson/ { proxy_pass ${upstream}/; }
        location = /tools/keelson { proxy_pass ${upstream}/; }
      }
    }`;
  const folder = tempFolder({ 'nginx.conf': config });
  const nginx = start(program('nginx'), ['-p', folder, '-c', 'nginx.conf', '-e', 'stderr']);
  onTestFinished(async () => {
    nginx.child.kill();
    await nginx.finished;
  });
  const url = `http://127.0.0.1:${port}/tools/keelson`;
  await eventually(async () => expect((await fetch(`${url}/healthz`)).status).toBe(200));
  return url;
}

describe.skipIf(missing('chromium', 'nginx'))('the page behind a proxy with a path prefix', () => {
  const open = useBrowser();

  test('takes the token, and follows changes through the WebSocket', async () => {
    const token = 'a-token-of-0123456789';
    const cwd = tempFolder({ 'app.yaml': writeYamlStream([mounting('first')]) });
    const server = await serveCli(['-f', 'app.yaml'], { cwd, env: { KEELSON_TOKEN: token } });
    const prefix = await nginxBefore(server.url);
    for (const [url, name] of [
      [`${prefix}/`, 'second'],
      [prefix, 'third'],
    ]) {
      const tab = await open(url);
      await tab.page.getByLabel("The server's token").fill(token);
      await tab.press('Enter');
      await soon(() => tab.texts('#connection')).toEqual(['Live']);
      writeFiles(cwd, { 'app.yaml': writeYamlStream([mounting(name)]) });
      await soon(() => tab.boxes()).toEqual([`Deployment ${name}`]);
      expect(tab.requests).toContain(`${prefix.replace('http', 'ws')}/api/v1/watch`);
    }
  });
});
