import { once } from 'node:events';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { configMap, put, remove } from '../core/history/fixtures.js';
import { serveObjects } from '../support/serve.js';

const NAMESPACE = { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'new' } };

async function subscribed(filter = {}, socketOptions = {}) {
  const server = await serveObjects([configMap('a')]);
  const client = await server.watch([], socketOptions);
  client.send({ type: 'SUBSCRIBE', ...filter });
  await client.settle();
  return { ...server, ...client };
}

test.each([
  [{ level: 'cluster' }, ['a', 'b', 'far', 'new']],
  [{ level: 'namespace', namespace: 'shop' }, ['a', 'b', 'new']],
  [{ level: 'resource', namespace: 'shop', kind: 'ConfigMap', name: 'b' }, ['b']],
  [{ level: 'workload', namespace: '_', kind: 'Namespace', name: 'new' }, ['new']],
])('a subscription to %j hears of %j', async (filter, names) => {
  const { graph, frames, settle } = await subscribed(filter);
  remove(graph, configMap('a'));
  put(graph, configMap('b'), configMap('far', {}, 'other'), NAMESPACE);
  await settle();
  expect(frames.map(({ name }) => name)).toEqual(names);
});

test('a later subscription replaces the first, PING is answered, and UNSUBSCRIBE ends it', async () => {
  const { graph, socket, frames, send, settle } = await subscribed();
  send({ type: 'SUBSCRIBE', level: 'namespace', namespace: 'other' });
  send({ type: 'PING' });
  await settle();
  put(graph, configMap('b'), configMap('far', {}, 'other'));
  send({ type: 'UNSUBSCRIBE' });
  expect((await once(socket, 'close'))[0]).toBe(1000);
  expect(frames).toEqual([
    { type: 'PONG' },
    {
      type: 'GRAPH_UPDATE',
      level: 'cluster',
      namespace: 'other',
      kind: 'ConfigMap',
      name: 'far',
      revision: graph.revision,
    },
  ]);
});

test.each([
  ['{"type":"PING"}', 1008],
  ['{"type":"SUBSCRIBE","level":"galaxy"}', 1008],
  ['not JSON', 1008],
  ['x'.repeat(5000), 1009],
])('a bad first frame closes the connection (%#)', async (frame, code) => {
  const { socket } = await (await serveObjects([configMap('a')])).watch();
  socket.send(frame);
  expect((await once(socket, 'close'))[0]).toBe(code);
});

test('a client that does not read has frames skipped, and is told to refetch once it does', async () => {
  const { graph, socket, frames, get } = await subscribed();
  const skipped = async () =>
    Number(/^keelson_watch_skipped_total (\d+)/m.exec((await get('/metrics')).text)[1]);
  const wide = configMap('x'.repeat(20_000));
  const sent = 1500;
  socket.pause();
  for (let count = 0; count < sent; count++) {
    put(graph, wide);
    await nextTurn();
  }
  const missed = await skipped();
  expect(missed).toBeGreaterThan(sent / 2);

  socket.resume();
  const refetch = { type: 'GRAPH_UPDATE', level: 'cluster', revision: graph.revision };
  await vi.waitFor(() => expect(frames.at(-1)).toEqual(refetch), { timeout: 30_000 });
  expect(frames.filter(({ name }) => name)).toHaveLength(sent - missed);
});

test('sends PING every 30 seconds, and drops a client that has gone silent', async () => {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  onTestFinished(() => void vi.useRealTimers());
  const { socket, frames, settle } = await subscribed({}, { autoPong: false });
  vi.advanceTimersByTime(30_000);
  await settle();
  socket.pong();
  await settle();
  vi.advanceTimersByTime(30_000);
  await settle();
  expect(frames).toEqual([{ type: 'PING' }, { type: 'PING' }]);

  vi.advanceTimersByTime(30_000);
  expect((await once(socket, 'close'))[0]).toBe(1006);
});

test('takes no more than 256 clients', async () => {
  const { watch } = await serveObjects([configMap('a')]);
  await Promise.all(Array.from({ length: 256 }, () => watch()));
  await expect(watch()).rejects.toThrow('429');
});
