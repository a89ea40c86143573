import pLimit from 'p-limit';
import { describe, expect, test } from 'vitest';
import { configMap, deployment, service } from '../core/history/fixtures.js';
import { eventually, kubeconfigFile, noCluster, privatePlane, TestCluster } from '../support/cluster.js';
import { tempFolder } from '../support/files.js';
import { serveCli } from '../support/serve.js';

const OBJECTS = 1000;
const APPLY = { fieldManager: 'test', force: true };

describe.skipIf(noCluster())('graph serve --live', () => {
  test('equals a fresh read after 5,000 changes, and is unready while the cluster is away', {
    timeout: 600_000,
  }, async () => {
    const { plane, cluster } = await privatePlane({ controllers: false });
    await cluster.apply({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'shop' } });
    const [cwd, flags] = [tempFolder(), ['--live', '-n', 'shop']];
    const { get } = await serveCli(flags, { cwd, env: cluster.env });

    const writer = await cluster.connect();
    const apply = (object) => writer.apply(object, APPLY);
    const remove = ({ apiVersion, kind, metadata }) => writer.delete({ apiVersion, kind, ...metadata });
    // Five changes each. Between them they move references, move selectors, and delete targets and holders.
    async function churn(index: number) {
      const [name, next] = [`n${index}`, `n${index + 1}`];
      await apply(configMap(name));
      await apply(deployment(name, [name]));
      if (index % 10 === 0) {
        const headless = (app: string) => ({
          ...service(name),
          spec: { ...service(name, app).spec, clusterIP: 'None' },
        });
        await apply(headless(name));
        await apply(headless(next));
      } else {
        await apply(deployment(name, [next]));
        await apply(configMap(name, { edited: 'yes' }));
      }
      await remove(index % 3 === 0 ? deployment(name) : configMap(name));
    }
    await pLimit(16).map(Array(OBJECTS).keys(), churn);

    const fresh = (await cluster.keelson(['graph', ...flags, '--only-namespace', 'shop', '--json'], { cwd }))
      .json;
    expect(fresh.resources.length).toBeGreaterThanOrEqual(OBJECTS * 1.1);
    await eventually(async () => expect((await get('dump?namespace=shop')).json).toEqual(fresh));

    await plane.stopApiServer();
    await eventually(async () => expect((await get('/readyz')).status).toBe(503));
    expect((await get('dump?namespace=shop')).json).toEqual(fresh);
    await plane.startApiServer();
    await eventually(async () => expect((await get('/readyz')).status).toBe(200));
  });

  test('federates several contexts, with an account that can only read', async () => {
    const admin = new TestCluster();
    const namespace = await admin.freshNamespace();
    const { fields } = await admin.readOnlyAccount(namespace);
    const kubeconfig = kubeconfigFile({ ...fields, context: 'east' }, { ...fields, context: 'west' });
    const flags = ['--kubeconfig', kubeconfig, '--context', 'west', '--context', 'east', '-n', namespace];
    const { get, watch } = await serveCli(flags, { cwd: tempFolder() });
    const { frames, send, settle } = await watch();
    send({ type: 'SUBSCRIBE', cluster: 'west' });
    await settle();

    await admin.apply({
      apiVersion: 'v1',
      kind: 'Secret',
      metadata: { name: 'login', namespace },
      stringData: { a: 'hunter2' },
    });
    await eventually(() =>
      expect(frames).toContainEqual(expect.objectContaining({ cluster: 'west', name: 'login' })),
    );
    expect(frames.filter(({ cluster }) => cluster === 'east')).toEqual([]);

    const id = `west:${namespace}/Secret/login`;
    const path = `resources/${namespace}/Secret/login`;
    expect((await get('federation/clusters')).json).toEqual({
      mode: 'federated',
      clusters: ['east', 'west'],
    });
    expect((await get(`${path}?cluster=west`)).json.resource).toMatchObject({ id, clusterId: 'west' });
    expect((await get(path)).json.error).toBe('cluster is required. The clusters are east, west.');
    expect((await get('federation/graph?cluster=north')).status).toBe(400);
    expect((await get('snapshots/diff?from=1h&cluster=west')).json.added).toContainEqual(
      expect.objectContaining({ id }),
    );
    expect((await get('dump')).text).not.toMatch(/hunter2|aHVudGVyMg/);

    const { nodes } = (await get('federation/graph?cluster=west')).json;
    expect(nodes).toContainEqual({
      id,
      type: 'resource',
      clusterId: 'west',
      kind: 'Secret',
      namespace,
      name: 'login',
    });
    expect(nodes.filter(({ clusterId }) => clusterId !== 'west')).toEqual([]);
    expect((await get('federation/graph?cluster=west,east&level=cluster')).json).toMatchObject({
      nodes: ['east', 'west'].map((name) => ({ id: name, type: 'cluster', namespaceCount: 1 })),
      edges: [],
    });
  });
});
