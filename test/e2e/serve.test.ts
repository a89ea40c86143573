import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { get as httpsGet } from 'node:https';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { writeYamlStream } from '../../src/core/objects/yaml/write.js';
import { configMap } from '../core/history/fixtures.js';
import { keelson, run } from '../support/cli.js';
import { tempFolder, writeFiles } from '../support/files.js';
import { noPostgres, postgresForSuite, sql } from '../support/postgres.js';
import { missing, program } from '../support/programs.js';
import { serveCli } from '../support/serve.js';

const TOKEN = '0123456789abcdef';
const APP = ['-f', 'app.yaml'];
const PATIENCE = { timeout: 30_000, interval: 100 };

const appOf = (...names: string[]) => ({ 'app.yaml': writeYamlStream(names.map((name) => configMap(name))) });

test('serves on loopback, prints only its URL, and stops cleanly while a client is connected', async () => {
  const server = await serveCli(APP, { cwd: tempFolder(appOf('a')) });
  expect((await server.get('dump')).json.resources).toHaveLength(1);
  await server.watch();

  const second = await keelson(['graph', 'serve', '-f', '-', '--port', new URL(server.url).port], {
    stdin: appOf('a')['app.yaml'],
  });
  expect(second).toMatchObject({ code: 1, stderr: expect.stringContaining('Choose another --port') });

  server.child.kill('SIGTERM');
  expect(await server.finished).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^http:\/\/127.0.0.1:\d+\n$/),
  });
});

test('takes its settings from variables', async () => {
  const env = {
    KEELSON_RETENTION: '36h',
    KEELSON_TOKEN: TOKEN,
    KEELSON_ALLOW_ORIGINS: 'https://a.example, https://b.example',
  };
  const { get } = await serveCli(APP, { cwd: tempFolder(appOf('a')), env });
  expect((await get('dump')).status).toBe(401);
  const headers = { authorization: `Bearer ${TOKEN}`, origin: 'https://b.example' };
  expect((await get('dump', { headers })).status).toBe(200);
});

test.skipIf(missing('openssl'))('serves HTTPS, with a token from a file as Windows saves it', async () => {
  const cwd = tempFolder({ ...appOf('a'), token: Buffer.from(`\uFEFF${TOKEN}\r\n`, 'utf16le') });
  const subject = ['-subj', '/CN=test', '-addext', 'subjectAltName=IP:127.0.0.1'];
  await run(
    program('openssl'),
    ['req', '-x509', '-newkey', 'ed25519', '-nodes', '-keyout', 'key', '-out', 'cert', ...subject],
    { cwd },
  );
  const { url } = await serveCli(
    [...APP, '--token-file', 'token', '--tls-cert', 'cert', '--tls-key', 'key'],
    { cwd },
  );
  const statusWith = async (headers: Record<string, string>) => {
    const [response] = await once(
      httpsGet(`${url}/api/v1/dump`, { ca: readFileSync(join(cwd, 'cert')), headers }),
      'response',
    );
    return response.resume().statusCode;
  };
  expect([await statusWith({}), await statusWith({ authorization: `Bearer ${TOKEN}` })]).toEqual([401, 200]);
});

test.each([
  [['--store', 'mysql://root:hunter2@127.0.0.1/db'], 'neither "memory" nor a postgres:// URL'],
  [['--store', 'postgres://root:hunter2@127.0.0.1:port/db'], "The store's URL cannot be used"],
  [['--retention', 'forever'], 'Expected a duration'],
  [['--tls-cert', 'app.yaml', '--tls-key', 'app.yaml'], 'The certificate and key cannot be used'],
])('%j is wrong usage', async (flags, words) => {
  const { code, stderr } = await keelson(['graph', 'serve', ...APP, '--port', '0', ...flags], {
    cwd: tempFolder(appOf('a')),
  });
  expect({ code, stderr }).toEqual({ code: 2, stderr: expect.stringContaining(words) });
  expect(stderr).not.toContain('hunter2');
});

describe.skipIf(noPostgres())('with Postgres', () => {
  const postgres = postgresForSuite();

  test('keeps history through an outage and a restart', async () => {
    const store = await postgres.freshDatabase();
    const options = { cwd: tempFolder(appOf('kept', 'doomed')), env: { KEELSON_STORE: store } };
    const first = await serveCli(APP, options);
    const readiness = (status: number) =>
      vi.waitFor(async () => expect((await first.get('/readyz')).status).toBe(status), PATIENCE);

    await postgres.crash();
    await readiness(503);
    writeFiles(options.cwd, appOf('kept', 'doomed', 'new'));
    await vi.waitFor(async () => expect((await first.get('dump')).json.resources).toHaveLength(3), PATIENCE);
    expect((await first.get('/healthz')).status).toBe(200);
    expect(await first.get('snapshots')).toMatchObject({ status: 503, json: { code: 'unavailable' } });
    await postgres.start();
    await readiness(200);
    expect(await sql(store, 'SELECT name FROM keelson.events')).toEqual([{ name: 'new' }]);

    first.child.kill('SIGINT');
    const { code, stderr } = await first.finished;
    expect({ code, stderr }).toEqual({
      code: 0,
      stderr: expect.stringContaining('The store has caught up.'),
    });
    expect(stderr).not.toContain(postgres.password);

    writeFiles(options.cwd, appOf('kept', 'new'));
    const second = await serveCli(APP, options);
    expect((await second.get('snapshots/diff?from=1h')).json).toMatchObject({
      added: [{ name: 'new' }],
      removed: [{ name: 'doomed' }],
      modified: [],
    });
  });
});
