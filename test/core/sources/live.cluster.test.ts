import { describe, expect, test } from 'vitest';
import { readLive } from '../../../src/core/sources/live.js';
import {
  eventually,
  kubeconfigFile,
  noCluster,
  privatePlane,
  READ_VERBS,
  TestCluster,
} from '../../support/cluster.js';
import { configMap, deployment, secret, widgets } from '../cluster/fixtures.js';

const PASSWORD = 'correct-horse-battery';

/** A Deployment that uses a ConfigMap that exists, and a Secret that does not. */
async function setUp(admin = new TestCluster()) {
  const namespace = await admin.freshNamespace();
  const envFrom = [{ configMapRef: { name: 'settings' } }, { secretRef: { name: 'absent' } }];
  await admin.apply(configMap(namespace, 'settings'), deployment(namespace, 'web', { envFrom }));
  return { admin, namespace };
}

const idsIn = (graph: { resources: { id: string }[] }) => graph.resources.map(({ id }) => id);
const errorsIn = ({ findings }: { findings: { severity: string; target: string }[] }) =>
  findings.filter(({ severity }) => severity === 'error').map(({ target }) => target);

describe.skipIf(noCluster())('reading a live cluster', () => {
  test('an account that may only get, list and watch sees everything, custom resources too', async () => {
    const { admin, namespace } = await setUp();
    const { definition, widget } = widgets(namespace);
    await admin.applyForTest(definition, widget);
    const viewer = await admin.readOnlyAccount(namespace);

    const graph = await viewer.keelson(['graph', '--live', '--json']);
    expect(graph.code).toBe(0);
    expect(idsIn(graph.json)).toEqual(
      expect.arrayContaining([`${namespace}/Widget/knob`, '/Namespace/default']),
    );
    expect(graph.json.edges).toContainEqual(
      expect.objectContaining({ from: `${namespace}/Deployment/web`, to: `${namespace}/ConfigMap/settings` }),
    );
    const check = await viewer.keelson(['graph', 'check', '--live', '-n', namespace, '--json']);
    expect(check.code).toBe(1);
    expect(errorsIn(check.json)).toEqual([`${namespace}/Secret/absent`]);
  });

  test('a user confined to one namespace gets that namespace, and one warning', async () => {
    const { admin, namespace } = await setUp();
    const tenant = await admin.account({ namespace });
    const { code, json, stderr } = await tenant.keelson(['graph', '--live', '--json']);
    expect(code).toBe(0);
    expect(idsIn(json)).toContain(`${namespace}/Deployment/web`);
    expect(idsIn(json)).not.toContain('default/Service/kubernetes');
    expect(stderr.trimEnd().split('\n')).toEqual([expect.stringContaining(`only in ${namespace}.`)]);
  });

  test('a reference into a forbidden kind is unknown, not broken', async () => {
    const { admin, namespace } = await setUp();
    const rules = [{ apiGroups: ['', 'apps'], resources: ['configmaps', 'deployments'], verbs: READ_VERBS }];
    const tenant = await admin.account({ namespace, rules });
    const check = await tenant.keelson(['graph', 'check', '--live', '--json']);
    expect(errorsIn(check.json)).toEqual([]);
    expect(check).toMatchObject({ code: 0, stderr: expect.stringContaining('you may not list') });
  });

  test('a user who may list nothing gets an error, not an empty graph', async () => {
    const { admin, namespace } = await setUp();
    const nobody = await admin.account({ namespace, rules: [] });
    const { code, json } = await nobody.keelson(['graph', '--live', '--json']);
    expect([code, json.error.code]).toEqual([1, 'cluster/forbidden']);
  });

  test('reads only the kinds and namespaces asked for, and knows what it has not read', async () => {
    const { admin, namespace } = await setUp();
    const progress: unknown[] = [];
    const { objects, coverage, warnings } = await readLive(await admin.connect(), {
      namespaces: [namespace],
      kinds: [{ group: 'apps', kind: 'Deployment' }],
      onProgress: (step) => progress.push(step),
    });
    expect(objects.map(({ object }) => object.metadata.name)).toEqual(['web']);
    expect(progress).toEqual([{ done: 1, total: 1, objects: 1 }]);
    expect(warnings).toEqual([]);
    expect(coverage.covers('apps', 'Deployment', namespace)).toBe(true);
    expect(coverage.covers('apps', 'Deployment', 'default')).toBe(false);
    expect(coverage.covers('', 'ConfigMap', namespace)).toBe(false);
    expect(coverage.covers('absent.example.com', 'Gadget', namespace)).toBe(true);
  });

  test('a mistyped namespace is pointed out', async () => {
    const { stderr } = await new TestCluster().keelson(['graph', 'check', '--live', '-n', 'defualt']);
    expect(stderr).toMatch(/has no namespace "defualt"\.\n.*Did you mean "default"\?/);
  });

  test('no output holds a Secret value', async () => {
    const { admin, namespace } = await setUp();
    // A client-side apply also copies the value into an annotation.
    await admin.kubectl(
      ['apply', '-f', '-'],
      JSON.stringify(secret(namespace, 'absent', { password: PASSWORD })),
    );
    const { objects } = await readLive(await admin.connect(), { namespaces: [namespace] });
    const outputs = [JSON.stringify(objects)];
    for (const command of ['--json', '--format=dot', '--format=tree', 'impact secret/absent --json']) {
      const { stdout, stderr } = await admin.keelson([
        'graph',
        ...command.split(' '),
        '--live',
        '-n',
        namespace,
      ]);
      outputs.push(stdout + stderr);
    }
    for (const output of outputs) {
      expect(output).toContain('absent');
      expect(output).not.toContain(PASSWORD);
      expect(output).not.toContain(btoa(PASSWORD));
    }
  });

  test('two contexts give one graph, and a dead aggregated API in one gives one warning', async () => {
    const { admin, namespace } = await setUp();
    const { cluster: edge } = await privatePlane({ context: 'edge', controllers: false });
    const service = { namespace: 'default', name: 'absent' };
    await edge.apply({
      apiVersion: 'apiregistration.k8s.io/v1',
      kind: 'APIService',
      metadata: { name: 'v1.dead.example.com' },
      spec: {
        group: 'dead.example.com',
        version: 'v1',
        groupPriorityMinimum: 1,
        versionPriority: 1,
        service,
      },
    });
    await eventually(async () => {
      const { coverage } = await readLive(await edge.connect(), { kinds: [] });
      expect(coverage.covers('dead.example.com', 'Anything', 'default')).toBe(false);
    });

    const both = new TestCluster(kubeconfigFile({ ...admin.fields, context: 'main' }, edge.fields));
    const { code, json, stderr } = await both.keelson([
      'graph',
      '--live',
      '--context=main',
      '--context=edge',
      '--json',
    ]);
    expect(code).toBe(0);
    expect(idsIn(json)).toEqual(
      expect.arrayContaining([`main:${namespace}/Deployment/web`, 'edge:default/Service/kubernetes']),
    );
    expect(idsIn(json)).not.toContain(`edge:${namespace}/Deployment/web`);
    expect(stderr.split('\n').filter((line) => line.includes('"edge"'))).toEqual([
      expect.stringContaining('there is no answer from dead.example.com/v1'),
    ]);
  });
});
