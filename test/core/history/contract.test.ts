import { randomBytes } from 'node:crypto';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { impactOf } from '../../../src/core/graph/analyses/impact.js';
import { byId } from '../../../src/core/graph/ids.js';
import { compareEdges } from '../../../src/core/graph/store/edges.js';
import { MemoryStore } from '../../../src/core/history/memory.js';
import { storeAt } from '../../../src/core/history/stores.js';
import type { HistoryStore } from '../../../src/core/history/types.js';
import { noPostgres, postgresForSuite } from '../../support/postgres.js';
import {
  changedIds,
  configMap,
  deployment,
  graphOf,
  moment,
  put,
  record,
  remove,
  service,
} from './fixtures.js';

const NOTHING = { added: [], modified: [], removed: [] };

function contract(newStore: () => Promise<HistoryStore>) {
  async function recorded(...objects) {
    const [graph, store] = [graphOf(...objects), await newStore()];
    return { graph, store, recorder: await record(graph, store) };
  }

  test('the first graph is where history starts, and no change', async () => {
    const { store } = await recorded(configMap('a'), deployment('web', ['a']));
    expect(await changedIds(store)).toEqual(NOTHING);
    expect(await store.snapshots()).toMatchObject([
      { id: 1, trigger: 'startup', resourceCount: 2, edgeCount: 2 },
    ]);
  });

  test('says what became of each object in a window', async () => {
    const { graph, store, recorder } = await recorded(
      configMap('edited'),
      configMap('gone'),
      configMap('back'),
    );
    put(graph, configMap('early'));
    const from = await moment();
    put(
      graph,
      configMap('edited', { a: '1' }),
      configMap('new'),
      configMap('new', { a: '1' }),
      configMap('brief'),
    );
    for (const name of ['gone', 'back', 'brief']) remove(graph, configMap(name));
    put(graph, configMap('back'), configMap('far', {}, 'other'));
    const to = await moment();
    put(graph, configMap('late'));
    await recorder.flush();

    expect(await changedIds(store, { from, to, namespace: 'shop' })).toEqual({
      added: ['shop/ConfigMap/new'],
      modified: ['shop/ConfigMap/back', 'shop/ConfigMap/edited'],
      removed: ['shop/ConfigMap/brief', 'shop/ConfigMap/gone'],
    });
    expect(await changedIds(store, { namespace: 'other' })).toEqual({
      ...NOTHING,
      added: ['other/ConfigMap/far'],
    });
  });

  test('keeps clusters apart', async () => {
    const { graph, store, recorder } = await recorded();
    for (const cluster of ['east', 'west']) graph.upsert({ object: configMap('a'), origin: {} }, { cluster });
    await recorder.flush();
    expect(await changedIds(store, { cluster: 'west' })).toEqual({
      ...NOTHING,
      added: ['west:shop/ConfigMap/a'],
    });
  });

  test('a new status is no change, but a new version of a Secret is', async () => {
    const versions = (resourceVersion: string) => [
      { ...service('web'), metadata: { name: 'web', resourceVersion }, status: { resourceVersion } },
      {
        apiVersion: 'v1',
        kind: 'Secret',
        metadata: { name: 'key', resourceVersion },
        data: { a: resourceVersion },
      },
    ];
    const { graph, store, recorder } = await recorded(...versions('1'));
    put(graph, ...versions('2'));
    await recorder.flush();
    expect(await changedIds(store)).toEqual({ ...NOTHING, modified: ['default/Secret/key'] });
  });

  test('after a restart, records what changed meanwhile and drops what was deleted', async () => {
    const { store, recorder } = await recorded(
      configMap('same'),
      configMap('edited'),
      deployment('gone', ['same']),
    );
    const { since } = store;
    await recorder.stop();
    await record(graphOf(configMap('same'), configMap('edited', { a: '1' }), configMap('new')), store);

    expect(await changedIds(store)).toEqual({
      added: ['shop/ConfigMap/new'],
      modified: ['shop/ConfigMap/edited'],
      removed: ['shop/Deployment/gone'],
    });
    expect(store.since).toEqual(since);
    const { resources, edges } = await store.open();
    expect(resources.map(({ name }) => name).sort()).toEqual(['edited', 'new', 'same']);
    expect(edges).toEqual([]);
  });

  test('walks the edges as they stood at a time', async () => {
    const { graph, store, recorder } = await recorded(
      configMap('a'),
      deployment('web', ['a']),
      service('web'),
    );
    const before = await moment();
    put(graph, deployment('web'), deployment('job', ['a']));
    await recorder.flush();
    const walk = async (options) => {
      const traversal = { id: 'shop/ConfigMap/a', at: before, depth: 5, edgeTypes: [], ...options };
      return (await store.dependents(traversal)).sort(byId);
    };
    const web = { id: 'shop/Deployment/web', depth: 1 };

    expect(await walk({})).toEqual([web, { id: 'shop/Service/web', depth: 2 }]);
    expect(await walk({ depth: 1 })).toEqual([web]);
    expect(await walk({ edgeTypes: ['USES_CONFIGMAP'] })).toEqual([web]);
    expect(await walk({ at: new Date() })).toEqual([{ id: 'shop/Deployment/job', depth: 1 }]);
  });

  test('pruning drops the past and keeps the present', async () => {
    const { graph, store, recorder } = await recorded(deployment('web', ['a', 'b']));
    const early = await moment();
    put(graph, deployment('web', ['b']));
    await recorder.flush();
    const cut = await moment();
    put(graph, configMap('b'));
    await recorder.flush();
    await store.prune(cut);

    const walk = (id: string) => store.dependents({ id, at: early, depth: 1, edgeTypes: [] });
    expect(await changedIds(store)).toEqual({ ...NOTHING, added: ['shop/ConfigMap/b'] });
    expect(await store.snapshots()).toEqual([]);
    expect(store.since).toEqual(cut);
    expect(await walk('shop/ConfigMap/a')).toEqual([]);
    expect(await walk('shop/ConfigMap/b')).toHaveLength(1);
  });

  test('takes any text, and finds it unchanged after a restart', async () => {
    const names = [
      `'); DROP TABLE x; --`,
      '$$"\\u0000',
      'nul\0',
      'half\ud800',
      randomBytes(4000).toString('hex'),
    ];
    const objects = [...names.map((name) => configMap(name, { [name]: name })), deployment('web', names)];
    const { store, recorder } = await recorded(...objects);
    await recorder.stop();
    await record(graphOf(...objects), store);

    expect(await changedIds(store)).toEqual(NOTHING);
    expect((await store.open()).resources.map(({ name }) => name)).toEqual(
      expect.arrayContaining(names.slice(0, 2)),
    );
  });

  test('after any changes, holds the graph that is built from scratch, and walks it alike', async () => {
    const name = fc.constantFrom('a', 'b', 'c');
    const owned = (child: string, owner: string) => {
      const ownerReferences = [{ apiVersion: 'v1', kind: 'ConfigMap', name: owner }];
      return { ...configMap(child), metadata: { name: child, namespace: 'shop', ownerReferences } };
    };
    const certificate = (own: string, secretName: string) => {
      return {
        ...configMap(own),
        apiVersion: 'cert-manager.io/v1',
        kind: 'Certificate',
        spec: { secretName },
      };
    };
    const object = fc.oneof(
      fc.tuple(name, name).map((pair) => owned(...pair)),
      fc.tuple(name, name).map((pair) => certificate(...pair)),
      fc.tuple(name, name).map((pair) => service(...pair)),
      fc.tuple(name, fc.uniqueArray(name), name).map((parts) => deployment(...parts)),
    );
    const steps = fc.array(fc.tuple(fc.constantFrom(put, put, remove), object), { maxLength: 8 });
    const { graph, store, recorder } = await recorded();
    const property = fc.asyncProperty(steps, async (changes) => {
      for (const [change, each] of changes) change(graph, each);
      await recorder.flush();
      const fresh = graphOf(...graph.nodes().map((node) => node.object));
      for (const { id } of fresh.nodes()) {
        const walked = await store.dependents({ id, at: new Date(), depth: 5, edgeTypes: [] });
        expect(walked.sort(byId)).toEqual(
          impactOf(fresh, id)
            .map(({ id, depth }) => ({ id, depth }))
            .sort(byId),
        );
      }
      const stored = await store.open();
      expect(stored.resources.map(({ id }) => id).sort()).toEqual(
        fresh
          .nodes()
          .map(({ id }) => id)
          .sort(),
      );
      expect(stored.edges.sort(compareEdges)).toEqual(
        fresh.edges().map(({ from, to, type }) => ({ from, to, type })),
      );
    });
    await fc.assert(property, { seed: 9, numRuns: 30 });
  });
}

describe('the memory store', () => contract(async () => new MemoryStore()));

describe.skipIf(noPostgres())('the Postgres store', () => {
  const postgres = postgresForSuite();
  contract(async () => storeAt(await postgres.freshDatabase()));
});
