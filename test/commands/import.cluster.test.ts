import { createRequire } from 'node:module';
import { describe, expect, test } from 'vitest';
import { installKeelson, typeErrors } from '../core/synth/project.js';
import { noCluster, TestCluster, uniqueName } from '../support/cluster.js';
import { crd } from '../support/crd.js';
import { tempFolder } from '../support/files.js';

describe.skipIf(noCluster())('import cluster', () => {
  test('gives classes for the core kinds and the CRDs, whose objects the server accepts', async () => {
    const cluster = new TestCluster();
    const namespace = await cluster.freshNamespace();
    const group = `${uniqueName()}.example.com`;
    const openAPIV3Schema = {
      type: 'object',
      properties: { spec: { type: 'object', properties: { size: { type: 'integer' } } } },
    };
    await cluster.applyForTest(crd(group, 'Widget', { openAPIV3Schema }));
    await cluster.kubectl(['wait', '--for=condition=Established', `crd/widgets.${group}`]);
    const cwd = tempFolder({
      'main.ts': `import { App, Chart } from 'keelson';
        import { IntOrString, KubeRoleBinding, KubeService, KubeStatefulSet, Quantity, type Subject } from './imports/k8s.js';
        import { Widget } from './imports/${group}.js';
        const app = new App();
        const chart = new Chart(app, 'c', { namespace: '${namespace}' });
        const labels = { app: 'db' };
        const requests = { storage: Quantity.fromString('1Gi') };
        const subject: Subject = { kind: 'ServiceAccount', name: 'default' };
        new KubeService(chart, 'service', { spec: { clusterIp: 'None', ports: [{ port: 1, targetPort: IntOrString.fromNumber(2) }] } });
        new KubeStatefulSet(chart, 'db', { spec: {
          selector: { matchLabels: labels },
          template: { metadata: { labels }, spec: { containers: [{ name: 'db', image: 'postgres' }] } },
          volumeClaimTemplates: [{ metadata: { name: 'data' }, spec: { accessModes: ['ReadWriteOnce'], resources: { requests } } }],
        } });
        new KubeRoleBinding(chart, 'binding', { roleRef: { apiGroup: 'rbac.authorization.k8s.io', kind: 'ClusterRole', name: 'view' }, subjects: [subject] });
        new Widget(chart, 'widget', { spec: { size: 3 } });
        app.synth();`,
    });

    const { json } = await cluster.keelson(['import', 'cluster', '--json'], { cwd });
    const ours = json.modules.find(({ file }) => file === 'imports/k8s.ts').classes;
    // cdk8s-plus holds what `cdk8s import` made of the release before this one.
    const theirs = Object.keys(createRequire(import.meta.url)('cdk8s-plus-33').k8s);
    const stable = theirs.filter((name) => /^Kube/.test(name) && !/\d(Alpha|Beta)/.test(name));
    expect(ours).toEqual(expect.arrayContaining(stable));

    installKeelson(cwd);
    expect(await typeErrors(cwd, ['main.ts'], '--erasableSyntaxOnly')).toBe('');
    const synthesized = await cluster.keelson(['synth', '-p'], { cwd });
    expect(synthesized.stderr).toBe('');
    const applied = await cluster.kubectl(
      ['apply', '--dry-run=server', '-o', 'json', '-f', '-'],
      synthesized.stdout,
    );
    expect(applied.json.items).toMatchObject([
      { spec: { clusterIP: 'None', ports: [{ targetPort: 2 }] } },
      { spec: { volumeClaimTemplates: [{ spec: { resources: { requests: { storage: '1Gi' } } } }] } },
      { subjects: [{ name: 'default' }] },
      { spec: { size: 3 } },
    ]);
  });
});
