import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { namespaceView } from '../../src/core/graph/views/levels.js';
import { listGraph } from '../../src/core/graph/views/listing.js';
import { writeYamlStream } from '../../src/core/objects/yaml/write.js';
import { configMap, deployment, graphOf, put, remove, service } from '../core/history/fixtures.js';
import { tempFolder, writeFiles } from '../support/files.js';
import { serveObjects } from '../support/serve.js';

const PATIENCE = { timeout: 30_000 };

test('after any changes, the served graph equals one built from scratch', async () => {
  const name = fc.constantFrom('a', 'b', 'c');
  const object = fc.oneof(
    name.map((each) => configMap(each)),
    fc.tuple(name, name).map((parts) => service(...parts)),
    fc.tuple(name, fc.uniqueArray(name), name).map((parts) => deployment(...parts)),
  );
  const steps = fc.array(fc.tuple(fc.constantFrom(put, put, remove), object), { minLength: 1, maxLength: 5 });
  const { graph, get } = await serveObjects([configMap('a')]);
  const expected = new Map([['ConfigMap/a', configMap('a')]]);
  const property = fc.asyncProperty(steps, async (changes) => {
    for (const [change, each] of changes) {
      change(graph, each);
      if (change === put) expected.set(`${each.kind}/${each.metadata.name}`, each);
      else expected.delete(`${each.kind}/${each.metadata.name}`);
    }
    const fresh = graphOf(...expected.values());
    expect((await get('dump')).json).toEqual(listGraph(fresh));
    expect((await get('graph?level=namespace&namespace=shop')).json).toEqual(namespaceView(fresh, {}));
  });
  await fc.assert(property, { seed: 9, numRuns: 100 });
});

test('a saved file changes the findings and the history, and a broken one leaves the graph as it was', async () => {
  const web = deployment('web', ['settings']);
  const cwd = tempFolder({ 'app.yaml': writeYamlStream([configMap('settings'), web, service('web')]) });
  const { get } = await serveObjects([], { open: { sources: { cwd, files: ['app.yaml'] } } });
  expect((await get('findings')).json.count).toBe(0);

  writeFiles(cwd, { 'app.yaml': writeYamlStream([web, service('web', 'other')]) });
  await vi.waitFor(async () => expect((await get('findings')).json.count).toBe(2), PATIENCE);
  expect((await get('snapshots/diff?from=1h')).json).toMatchObject({
    added: [],
    removed: [{ namespace: 'shop', kind: 'ConfigMap', name: 'settings', eventType: 'delete' }],
    modified: [{ kind: 'Service', name: 'web', eventType: 'update' }],
  });

  writeFiles(cwd, { 'app.yaml': 'kind: [' });
  await vi.waitFor(async () => expect((await get('status')).json.problems).toHaveLength(1), PATIENCE);
  expect((await get('dump')).json.resources).toHaveLength(2);
  expect((await get('/readyz')).status).toBe(200);
});
