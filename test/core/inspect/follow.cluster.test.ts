import pLimit from 'p-limit';
import { describe, expect, test } from 'vitest';
import { refOf } from '../../../src/core/cluster/writer.js';
import { openGraph } from '../../../src/core/inspect/open.js';
import { writeYamlStream } from '../../../src/core/objects/yaml/write.js';
import { eventually, noCluster, privatePlane, TestCluster } from '../../support/cluster.js';
import { tempFolder, writeFiles } from '../../support/files.js';
import { configMap, secret, widgets } from '../cluster/fixtures.js';
import { contentsOf, follow } from './following.js';

describe.skipIf(noCluster())('following a live cluster', () => {
  test('a viewer sees changes, masked Secrets, and kinds that come and go', async () => {
    const admin = new TestCluster();
    const namespace = await admin.freshNamespace();
    const { kubeconfig } = await admin.readOnlyAccount(namespace);
    const { graph, following } = await follow({
      sources: { cwd: tempFolder(), namespace },
      live: { kubeconfig },
    });

    await admin.apply(secret(namespace, 'db', { password: 'hunter2' }));
    await eventually(() =>
      expect(graph.node(`${namespace}/Secret/db`)?.object.data).toEqual({ password: '***' }),
    );

    const { group, definition, widget } = widgets(namespace);
    await admin.applyForTest(definition, widget);
    await eventually(() => expect(graph.node(`${namespace}/Widget/knob`)).toBeDefined(), 25_000);
    expect(graph.coverage()?.covers(group, 'Widget', namespace)).toBe(true);

    await admin.kubectl(['delete', 'crd', definition.metadata.name]);
    await eventually(() => expect(graph.coverage()?.covers(group, 'Widget', 'elsewhere')).toBe(true));
    expect(graph.node(`${namespace}/Widget/knob`)).toBeUndefined();
    await eventually(() => expect(following.status.stale).toEqual([]));
  });

  test("a confined user's file hides the live object of that id until the file no longer has it", async () => {
    const admin = new TestCluster();
    const namespace = await admin.freshNamespace();
    const { kubeconfig } = await admin.account({ namespace });
    const cwd = tempFolder({ 'a.yaml': writeYamlStream([configMap(namespace, 'a', { from: 'file' })]) });
    const { graph } = await follow({ sources: { cwd, files: ['a.yaml'] }, live: { kubeconfig } });
    const dataOf = (name: string) => graph.node(`${namespace}/ConfigMap/${name}`)?.object.data;

    await admin.apply(...['a', 'b'].map((name) => configMap(namespace, name, { from: 'cluster' })));
    await eventually(() => expect(dataOf('b')).toEqual({ from: 'cluster' }));
    expect(dataOf('a')).toEqual({ from: 'file' });
    writeFiles(cwd, { 'a.yaml': writeYamlStream([configMap(namespace, 'c')]) });
    await eventually(() => expect(dataOf('a')).toEqual({ from: 'cluster' }));
  });

  test('is stale while the API server is down, and equals a fresh read once it is back', async () => {
    const { plane, cluster: admin } = await privatePlane({ controllers: false, context: 'flaky' });
    const cluster = await admin.connect();
    const maps = Array.from({ length: 100 }, (_, index) => configMap('default', `map-${index}`));
    await pLimit(16).map(maps.slice(0, 60), (object) => cluster.apply(object));
    const options = {
      sources: { cwd: tempFolder(), namespace: 'default' },
      live: { kubeconfig: plane.kubeconfig },
    };
    const { opened, following } = await follow(options);

    await plane.stopApiServer();
    await eventually(() => expect(following.status.stale).toMatchObject([{ cluster: 'flaky' }]));
    await plane.startApiServer();
    await pLimit(16).map(maps.slice(0, 30), (object) => cluster.delete(refOf(object)));
    await pLimit(16).map(maps.slice(50), (object) => cluster.apply({ ...object, data: { changed: 'yes' } }));

    await eventually(() => expect(following.status.stale).toEqual([]));
    await eventually(async () => expect(contentsOf(opened)).toEqual(contentsOf(await openGraph(options))));
    expect(opened.graph.nodes().filter(({ name }) => name.startsWith('map-'))).toHaveLength(70);
  });
});
