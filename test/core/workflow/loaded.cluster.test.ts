import { describe, expect, test } from 'vitest';
import { writeYaml } from '../../../src/core/objects/yaml/write.js';
import { noCluster, uniqueName } from '../../support/cluster.js';
import { missing } from '../../support/programs.js';
import { configMap, deployment, secret, withSpec } from '../release/support.js';
import { httpServer } from './servers.js';
import { applying, exporting, policy, settings, steps, TestApplication } from './support.js';

describe.skipIf(noCluster())('ref-objects', () => {
  const copying = (properties, namespace, more = {}) => ({
    components: [{ name: 'web', type: 'ref-objects', properties, ...more }],
    policies: [policy('topology', { namespace })],
  });

  test('copies live objects by name, by label and from a URL, and down leaves the originals', async () => {
    const [oam, there] = [await TestApplication.create(), await TestApplication.create()];
    const service = withSpec(
      { apiVersion: 'v1', kind: 'Service', metadata: { name: 'web' } },
      { ports: [{ port: 80 }] },
    );
    const shared = configMap('shared', undefined, { labels: { share: 'yes' } });
    await oam.app.plant(deployment('web'), service, shared, configMap('private'));
    const server = await httpServer(() => [200, writeYaml(configMap('fetched'))]);
    const objects = [
      { resource: 'deployment', group: 'apps' },
      { resource: 'services' },
      { resource: 'configmap', labelSelector: { share: 'yes' } },
    ];
    const traits = [{ type: 'labels', properties: { copy: 'yes' } }];
    await oam.up(copying({ objects, urls: [server.url] }, there.app.namespace, { traits }));
    expect(await there.names()).toEqual(['fetched', 'shared']);
    expect((await there.app.live(deployment('web'))).metadata.labels.copy).toBe('yes');
    expect((await there.app.live(service)).spec.clusterIP).not.toBe(
      (await oam.app.live(service)).spec.clusterIP,
    );
    await oam.app.down();
    expect([await there.names(), await oam.names()]).toEqual([[], ['private', 'shared']]);
  });

  test('is refused before any write if an object or its kind is missing', async () => {
    const oam = await TestApplication.create();
    const planning = (resource) => oam.release(copying({ objects: [{ resource }] }, 'other'));
    await expect(planning('secret')).rejects.toThrow(`has no ${oam.app.namespace}/Secret/web to copy`);
    await expect(planning('secrit')).rejects.toThrow('has no resource "secrit"');
  });
});

describe.skipIf(noCluster() || missing('helm'))('helmchart', () => {
  const head = 'apiVersion: v1\nkind: ConfigMap\nmetadata:';
  const chart = {
    'chart/Chart.yaml': 'apiVersion: v2\nname: demo\nversion: 1.0.0\n',
    'chart/values.yaml': 'a: chart\nb: chart\nc: chart\n',
    'chart/templates/map.yaml': `${head} {name: "{{ .Release.Name }}"}\ndata: {{ toJson .Values }}\n`,
    'chart/templates/hook.yaml': `${head} {name: hook, annotations: {helm.sh/hook: pre-install}}\n`,
  };
  const release = (properties, more) => ({
    name: 'demo',
    type: 'helmchart',
    properties: { chart: { source: './chart' }, ...properties },
    ...more,
  });
  const create = async () => Object.assign(await TestApplication.create(), { files: chart });

  test('runs the hooks, and takes values from the cluster, from the same release and from the component', async () => {
    const oam = await create();
    await oam.app.plant(secret('base', { 'values.yaml': '{a: secret, b: secret, c: secret}' }));
    const valuesFrom = [
      { kind: 'Secret', name: 'base' },
      { kind: 'ConfigMap', name: 'own' },
      { kind: 'ConfigMap', name: 'absent', optional: true },
    ];
    const version = (b) => ({
      components: [
        settings('own', { 'values.yaml': `b: ${b}` }),
        release({ valuesFrom, values: { c: 'inline' } }),
      ],
    });
    await oam.up(version('first'));
    expect(oam.writes[0]).toBe('hook');
    await oam.up(version('second'));
    expect((await oam.data()).demo).toEqual({ a: 'secret', b: 'second', c: 'inline' });
  });

  test('is rendered during the run if an earlier step makes its values', async () => {
    const oam = await create();
    const properties = { valuesFrom: [{ kind: 'ConfigMap', name: 'made' }], options: { skipHooks: true } };
    const version = (a) => ({
      components: [release(properties)],
      ...steps(exporting('made', { 'values.yaml': `a: ${a}` }), applying('demo')),
    });
    for (const a of ['first', 'second']) {
      await oam.up(version(a));
      expect((await oam.data()).demo.a).toBe(a);
    }
  });

  test("creates the release's namespace, keeps it, and waits for healthStatus", async () => {
    const oam = await create();
    const namespace = uniqueName('release');
    const properties = { release: { namespace }, options: { skipHooks: true } };
    await oam.up({ components: [release(properties)] });
    const healthStatus = [{ resource: { kind: 'ConfigMap' }, condition: { type: 'Ready' } }];
    const waiting = oam.up(
      { components: [release({ ...properties, healthStatus })] },
      { wait: true, timeoutMs: 0 },
    );
    await expect(waiting).rejects.toThrow('no condition Ready');
    expect(await oam.app.listed()).toEqual(['demo', 'demo-helm-release', namespace]);
  });
});
