import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { connectReader } from '../../../src/core/cluster/connect.js';
import { kubeconfigFile } from '../../support/cluster.js';
import { freePorts } from '../../support/cluster-plane.js';
import { tempFolder } from '../../support/files.js';
import { CONFIG_MAPS, reply, stubServer } from './stub-server.js';

test('retries a 5xx, a reset and a reply that is cut short', async () => {
  const stub = await stubServer((request, response) => {
    const turn = stub.requests.length;
    if (turn === 1) reply(response, 503, { message: 'starting' });
    else if (turn === 2) request.socket.destroy();
    else if (turn === 3) response.writeHead(200).write('{"major"', () => request.socket.destroy());
    else reply(response, 200, { major: '1' });
  });
  const reader = await connectReader(stub);
  expect(await reader.document('/version')).toEqual({ major: '1' });
  expect(stub.requests).toHaveLength(4);
});

test('waits as long as Retry-After asks', async () => {
  const times: number[] = [];
  const stub = await stubServer((_, response) => {
    times.push(performance.now());
    reply(response, times.length === 1 ? 429 : 200, {}, { 'retry-after': '1' });
  });
  await (await connectReader(stub)).document('/version');
  expect(times[1] - times[0]).toBeGreaterThan(950);
});

test("gives up with the server's own words", async () => {
  const stub = await stubServer((_, response) => reply(response, 500, { message: 'etcd is full' }));
  const reading = (await connectReader(stub)).document('/version', { retryMs: 300 });
  await expect(reading).rejects.toMatchObject({ code: 'cluster/unavailable', message: 'etcd is full.' });
});

test('goes by the status of an error whose body is not the JSON that it claims to be', async () => {
  const stub = await stubServer((_, response) => {
    if (stub.requests.length === 1) response.writeHead(502, { 'content-type': 'application/json' }).end();
    else reply(response, 200, { major: '1' });
  });
  expect(await (await connectReader(stub)).document('/version')).toEqual({ major: '1' });
});

test('does not retry a refusal', async () => {
  const stub = await stubServer((_, response) => response.writeHead(403).end('<h1>No</h1>'));
  await expect((await connectReader(stub)).document('/version')).rejects.toMatchObject({
    reason: 'Forbidden',
    message: 'Cluster "stub" answered with HTTP status 403.',
  });
  expect(stub.requests).toHaveLength(1);
});

test('an abort ends a request that hangs, with its own reason', async () => {
  const stop = new AbortController();
  const stub = await stubServer(() => stop.abort(new Error('enough')));
  const reader = await connectReader({ ...stub, signal: stop.signal });
  await expect(reader.document('/version')).rejects.toThrow('enough');
});

test('keeps one connection for requests that follow one another, and reads gzip', async () => {
  const stub = await stubServer((_, response) => {
    response.writeHead(200, { 'content-encoding': 'gzip' }).end(gzipSync('{"name":"ü"}'));
  });
  const reader = await connectReader(stub);
  for (let turn = 0; turn < 5; turn++) expect(await reader.document('/version')).toEqual({ name: 'ü' });
  expect(new Set(stub.requests.map(({ socket }) => socket)).size).toBe(1);
});

test('reads a rotated token once the old one is rejected', async () => {
  const tokenFile = join(tempFolder({ token: 'old\n' }), 'token');
  const stub = await stubServer(
    (request, response) => {
      writeFileSync(tokenFile, 'new\n');
      reply(response, request.headers.authorization === 'Bearer new' ? 200 : 401, {});
    },
    { tokenFile },
  );
  await (await connectReader(stub)).document('/version');
  expect(stub.requests.map(({ headers }) => headers.authorization)).toEqual(['Bearer old', 'Bearer new']);
});

test('names the cluster that cannot be reached', async () => {
  const server = `https://127.0.0.1:${(await freePorts(1))[0]}`;
  const reader = await connectReader({
    kubeconfig: kubeconfigFile({ context: 'off', cluster: { server }, user: {} }),
  });
  await expect(reader.discover()).rejects.toMatchObject({
    code: 'cluster/unreachable',
    message: `Cannot reach cluster "off" at ${server}: the connection was refused.`,
  });
});

test('a reply that is not JSON is never quoted', async () => {
  const stub = await stubServer((_, response) => response.end('hunter2'));
  await expect((await connectReader(stub)).document('/version')).rejects.toThrow(
    /: its reply is not JSON\.$/,
  );
});

test('a list whose pages expire is read again in one piece', async () => {
  const item = (name: string) => ({ metadata: { name } });
  const stub = await stubServer((_, response, { searchParams }) => {
    if (searchParams.has('continue')) reply(response, 410, { reason: 'Expired' });
    else if (searchParams.has('limit'))
      reply(response, 200, { items: [item('a')], metadata: { continue: 'x' } });
    else reply(response, 200, { items: [item('a'), item('b')], metadata: { resourceVersion: '7' } });
  });
  const { items } = await (await connectReader(stub)).list(CONFIG_MAPS);
  expect(items.map(({ kind, metadata }) => `${kind}/${metadata.name}`)).toEqual([
    'ConfigMap/a',
    'ConfigMap/b',
  ]);
});

test('discovers a cluster from before aggregated discovery, with one dead API', async () => {
  const group = (name: string) => ({ name, versions: [{ version: 'v1' }] });
  const documents: Record<string, unknown> = {
    '/api': { versions: ['v1'] },
    '/apis': { groups: [group('apps'), group('metrics.k8s.io')] },
    '/api/v1': { resources: [{ name: 'nodes', kind: 'Node', namespaced: false }] },
    '/apis/apps/v1': {
      resources: [
        { name: 'deployments', kind: 'Deployment', namespaced: true },
        { name: 'deployments/scale', kind: 'Scale', namespaced: true },
      ],
    },
  };
  const stub = await stubServer((_, response, { pathname }) => {
    reply(response, documents[pathname] ? 200 : 503, documents[pathname] ?? {});
  });
  const discovery = await (await connectReader(stub)).discover();
  expect(discovery.resources.map(({ apiVersion, kind }) => `${apiVersion} ${kind}`)).toEqual([
    'v1 Node',
    'apps/v1 Deployment',
  ]);
  expect(discovery.unavailable).toEqual(['metrics.k8s.io/v1']);
});

test('a busy server of that age is waited for, with a bounded number of requests', async () => {
  const groups = Array.from({ length: 100 }, (_, n) => ({ name: `g${n}.io`, versions: [{ version: 'v1' }] }));
  let refusals = 2;
  const stub = await stubServer((_, response, { pathname }) => {
    if (pathname === '/apis/g0.io/v1' && refusals-- > 0)
      return reply(response, 429, {}, { 'retry-after': '1' });
    const resources = [{ name: 'things', kind: 'Thing', namespaced: true }];
    reply(response, 200, { '/api': {}, '/apis': { groups } }[pathname] ?? { resources });
  });
  const discovery = await (await connectReader(stub)).discover();
  expect(discovery.resources).toHaveLength(100);
  expect(new Set(stub.requests.map(({ socket }) => socket)).size).toBeLessThan(50);
});
