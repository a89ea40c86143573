import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { chart, configMap, DEPLOYMENT, useOwnCache, yaml } from '../core/sources/support.js';
import { ROOT } from '../support/cli.js';
import { noCluster } from '../support/cluster.js';
import { crd } from '../support/crd.js';
import { missing } from '../support/programs.js';
import { project } from './project.js';

/** Each source has a workload that reads this, which none of them defines. */
const READS_ABSENT = DEPLOYMENT.replace(
  'value: live',
  'valueFrom: {configMapKeyRef: {name: absent, key: a}}',
);
const env = [{ name: 'MODE', valueFrom: { configMapKeyRef: { name: 'absent', key: 'a' } } }];
const components = [{ name: 'web', type: 'worker', properties: { image: 'nginx:1', env } }];
const APPLICATION = {
  apiVersion: 'core.oam.dev/v1beta1',
  kind: 'Application',
  metadata: { name: 'shop' },
  spec: { components },
};

const SOURCES = {
  manifests: { 'app/web.yaml': READS_ABSENT, 'app/a.yaml': yaml(configMap('a')) },
  kustomization: {
    'app/kustomization.yaml': 'namePrefix: p-\nresources: [../base]',
    'base/kustomization.yaml': 'resources: [web.yaml]',
    'base/web.yaml': READS_ABSENT,
  },
  chart: { ...chart('app'), 'app/templates/web.yaml': READS_ABSENT },
  Appfile: {
    'app/vela.yaml': yaml({ name: 'shop', services: { web: { type: 'worker', image: 'nginx:1', env } } }),
  },
  'Application in a List': {
    'app/list.yaml': yaml({ apiVersion: 'v1', kind: 'List', items: [APPLICATION, configMap('a')] }),
  },
  devfile: {
    'keelson.yaml': 'sources: [app]',
    'app/devfile.yaml': yaml({
      schemaVersion: '2.2.0',
      metadata: { name: 'shop' },
      components: [{ name: 'web', kubernetes: { inlined: READS_ABSENT, deployByDefault: true } }],
    }),
  },
  'construct app': {
    'app/cdk8s.yaml': 'app: node main.cjs',
    'app/web.yaml': READS_ABSENT,
    'app/main.cjs': `const { App, Chart, Include } = require(${JSON.stringify(join(ROOT, 'lib/library/index.cjs'))});
const app = new App();
new Include(new Chart(app, 'shop'), 'web', { url: 'web.yaml' });
app.synth();`,
  },
};

describe.skipIf(noCluster() || missing('helm', 'kustomize'))('with a cluster', () => {
  useOwnCache();

  test.each(Object.entries(SOURCES))(
    'synth, graph, diff and up see the same objects and findings in a %s',
    async (_kind, files) => {
      const { keelson, namespace } = await project(files);
      const run = async (command) => (await keelson(`${command} -f app --name shop --json`)).json;
      const brokenIn = (problems) =>
        problems
          .filter(({ severity }) => severity === 'error')
          .map(({ code, at }) => [code, at.file, at.line]);
      const [synth, graph, check, diff, up] = await Promise.all(
        ['synth', 'graph', 'graph check', 'diff', 'up --yes'].map(run),
      );

      const ids = synth.objects.map(({ kind, metadata }) => `${namespace}/${kind}/${metadata.name}`).sort();
      const idsOf = (list) => list.map(({ id }) => id).sort();
      expect(idsOf(graph.resources)).toEqual(ids);
      expect(idsOf(diff.changes)).toEqual(ids);
      expect(brokenIn(check.findings)).toHaveLength(1);
      expect(brokenIn(diff.findings)).toEqual(brokenIn(check.findings));
      expect(brokenIn(up.error.problems)).toEqual(brokenIn(check.findings));
      expect(idsOf((await run('up --yes --force --no-wait')).changes)).toEqual(ids);
    },
  );

  test("a chart sees the cluster's version, APIs and objects, so its password survives the next up", async () => {
    const group = `g${Date.now()}.example.com`;
    const { keelson, data, cluster } = await project({
      ...chart('.'),
      'crds/widget.yaml': yaml(crd(group, 'Widget')),
      'templates/widget.yaml': yaml({ apiVersion: `${group}/v1`, kind: 'Widget', metadata: { name: 'a' } }),
      'templates/map.yaml': `{{- $live := lookup "v1" "ConfigMap" .Release.Namespace "kept" }}
apiVersion: v1
kind: ConfigMap
metadata: {name: kept}
data:
  password: {{ if $live }}{{ $live.data.password }}{{ else }}x{{ randAlpha 20 }}{{ end }}
  version: {{ .Capabilities.KubeVersion.Version }}
  hasJobs: {{ .Capabilities.APIVersions.Has "batch/v1/Job" | quote }}
`,
    });
    expect(await keelson('up --yes')).toMatchObject({ code: 0 });
    const first = await data();
    const { json } = await cluster.kubectl(['version', '-o=json']);
    expect(first.kept).toMatchObject({ version: json.serverVersion.gitVersion, hasJobs: 'true' });
    expect(await keelson('up --yes')).toMatchObject({ code: 0 });
    expect(await data()).toEqual(first);
    expect(await keelson('down --yes --delete-data')).toMatchObject({ code: 0 });
  });

  test('a chart is rendered as for an install until it has been shipped, and then as for an upgrade', async () => {
    const state = '{{ if .Release.IsUpgrade }}existing{{ else }}new{{ end }}';
    const { keelson, data } = await project({
      ...chart('.'),
      'templates/map.yaml': yaml(configMap('cluster', { state })),
    });
    await keelson('up --yes');
    expect((await data()).cluster).toEqual({ state: 'new' });
    await keelson('up --yes');
    expect((await data()).cluster).toEqual({ state: 'existing' });
  });

  test('up takes one environment, and goes to no other cluster than the one that it names', async () => {
    const environments = { here: {}, elsewhere: { context: 'absent' } };
    const { keelson, data } = await project({
      'keelson.yaml': yaml({ name: 'shop', sources: 'a.yaml', environments }),
      'a.yaml': yaml(configMap('a')),
    });
    expect((await keelson('up --yes --json')).json.error.code).toBe('environment/several');
    expect(await keelson('up --yes --env elsewhere')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('absent'),
    });
    expect(await data()).toEqual({});
    expect(await keelson('up --yes --env here')).toMatchObject({ code: 0 });
    expect(await keelson('status --env here')).toMatchObject({ code: 0 });
  });
});
