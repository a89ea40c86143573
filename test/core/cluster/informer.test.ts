import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { connectReader } from '../../../src/core/cluster/connect.js';
import { runInformer } from '../../../src/core/cluster/informer.js';
import { eventually } from '../../support/cluster.js';
import { CONFIG_MAPS, reply, stubServer } from './stub-server.js';

const item = (name: string, resourceVersion: string) => ({ metadata: { name, resourceVersion } });
const list = (resourceVersion: string, ...items: unknown[]) => ({ items, metadata: { resourceVersion } });
const line = (type: string, object: unknown) => `${JSON.stringify({ type, object })}\n`;

async function inform(kubeconfig: string) {
  const stop = new AbortController();
  onTestFinished(() => stop.abort());
  const seen: string[] = [];
  void runInformer(await connectReader({ kubeconfig }), CONFIG_MAPS, {
    signal: stop.signal,
    onUpsert: ({ metadata }) => seen.push(`+${metadata.name}`),
    onDelete: ({ metadata }) => seen.push(`-${metadata.name}`),
    onStale: (cause) => seen.push(cause ? 'stale' : 'fresh'),
  });
  return seen;
}

test('after 410 Gone it lists again, and reports only what it missed', async () => {
  const lists = [
    list('3', item('kept', '1'), item('changed', '2'), item('gone', '3')),
    list('9', item('kept', '1'), item('changed', '8'), item('new', '9')),
  ];
  const stub = await stubServer((_, response, { searchParams }) => {
    if (!searchParams.has('watch')) reply(response, 200, lists.shift());
    else if (searchParams.get('resourceVersion') === '9') response.write(line('ADDED', item('last', '10')));
    else response.end(line('ERROR', { code: 410, reason: 'Expired' }));
  });
  const seen = await inform(stub.kubeconfig);
  await eventually(() => expect(seen).toContain('+last'));
  expect(seen.slice(3)).toEqual(['-gone', '+changed', '+new', '+last']);
});

test('a watch that ends resumes from its last bookmark, and events may be split anywhere', async () => {
  const stub = await stubServer(async (_, response, { searchParams }) => {
    if (!searchParams.has('watch')) return reply(response, 200, list('1'));
    if (searchParams.get('resourceVersion') !== '5') return response.end(line('BOOKMARK', item('', '5')));
    for (const byte of Buffer.from(line('ADDED', item('é', '6')))) {
      response.write(Buffer.of(byte));
      await sleep(1);
    }
  });
  const seen = await inform(stub.kubeconfig);
  await eventually(() => expect(seen).toEqual(['+é']));
  expect(stub.requests).toHaveLength(3);
});

test('is stale from a broken connection until a watch is open again', async () => {
  const stub = await stubServer((request, response, { searchParams }) => {
    if (!searchParams.has('watch')) reply(response, 200, list('1'));
    else if (stub.requests.length === 2)
      response.write(line('ADDED', item('a', '2')), () => request.socket.end());
    else response.flushHeaders();
  });
  const seen = await inform(stub.kubeconfig);
  await eventually(() => expect(seen).toEqual(['+a', 'stale', '-a', 'fresh']));
});

test('backs off from a server that ends every watch at once', async () => {
  const stub = await stubServer((_, response, { searchParams }) => {
    if (searchParams.has('watch')) response.end();
    else reply(response, 200, list('1'));
  });
  await inform(stub.kubeconfig);
  await eventually(() => expect(stub.requests.length).toBeGreaterThan(2));
  await sleep(700);
  expect(stub.requests.length).toBeLessThan(10);
});
