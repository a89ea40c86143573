import { expect, test } from 'vitest';
import { MemoryStore } from '../../../src/core/history/memory.js';
import { changedIds } from './fixtures.js';

test('past 200,000 events, drops the oldest and says from when it knows', async () => {
  const store = new MemoryStore();
  const write = (name: string, time: number, length: number) => {
    const at = new Date(time);
    const event = { type: 'update' as const, at, id: name, namespace: '', kind: 'Node', name };
    return store.write({
      at,
      upserted: [],
      deleted: [],
      addedEdges: [],
      removedEdges: [],
      events: Array(length).fill(event),
    });
  };
  await write('old', 1000, 1);
  await write('new', 2000, 199_999);
  expect(store.since).toEqual(new Date(1000));

  await write('new', 3000, 1);
  expect(store.since).toEqual(new Date(1001));
  expect((await changedIds(store)).modified).toEqual(['new']);
});
