import { describe, expect, test } from 'vitest';
import { configMap, object, repository, workload, yaml } from '../core/review/support.js';
import { run } from '../support/cli.js';
import { noCluster, TestCluster } from '../support/cluster.js';
import { tempFolder, writeFiles } from '../support/files.js';
import { missing, program } from '../support/programs.js';

const marked = (written, metadata) => ({ ...written, metadata: { ...written.metadata, ...metadata } });
const FLUX = {
  labels: {
    'kustomize.toolkit.fluxcd.io/name': 'apps',
    'kustomize.toolkit.fluxcd.io/namespace': 'flux-system',
  },
};
const ARGO = { annotations: { 'argocd.argoproj.io/tracking-id': 'shop:/ConfigMap:shop/settings' } };

async function liveNamespace(manager, ...objects) {
  const cluster = new TestCluster();
  const namespace = await cluster.freshNamespace();
  const apply = ['-n', namespace, 'apply', '--server-side', '--field-manager', manager, '-f', '-'];
  if (objects.length > 0) await cluster.kubectl(apply, yaml(...objects));
  return {
    cluster,
    namespace,
    keelson: (cwd, ...args) => cluster.keelson([...args, '-n', namespace], { cwd }),
  };
}

describe.skipIf(noCluster())('diff previews what another tool owns', () => {
  test.each([
    ['the Flux Kustomization flux-system/apps', 'kustomize-controller', FLUX],
    ['the Argo CD Application shop', 'argocd-controller', ARGO],
  ])('%s, with no app name', async (owner, manager, marks) => {
    const idle = workload('web', { spec: { replicas: 0 } });
    const live = [
      marked(configMap('settings', { mode: 'a', old: 'x' }), marks),
      marked(idle, marks),
      configMap('by-hand', {}),
    ];
    const { keelson } = await liveNamespace(manager, ...live);
    const cwd = tempFolder({
      'app.yaml': yaml(configMap('settings', { mode: 'b' }), idle, configMap('by-hand', {})),
    });
    const { code, json } = await keelson(cwd, 'diff', '-f', 'app.yaml', '--json', '--exit-code');
    expect(json.findings).toEqual([]);
    expect(json.changes).toMatchObject([
      {
        action: 'update',
        owner,
        fields: [
          { path: 'data.mode', after: 'b' },
          { path: 'data.old', before: 'x' },
        ],
      },
      { action: 'unchanged', owner },
      { action: 'unchanged' },
    ]);
    expect(code).toBe(3);
    for (const refusing of [
      ['up', '--yes'],
      ['diff', '--output', 'plan.json'],
    ]) {
      const refused = await keelson(cwd, ...refusing, '-f', 'app.yaml', '--name', 'app');
      expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining('--adopt') });
    }
  });

  test.skipIf(missing('helm'))('a Helm release, without its hooks', async () => {
    const { cluster, namespace, keelson } = await liveNamespace('none');
    const hook = marked(configMap('hook', {}), {
      annotations: { 'helm.sh/hook': 'pre-install,pre-upgrade' },
    });
    const cwd = tempFolder({
      'Chart.yaml': 'apiVersion: v2\nname: shop\nversion: 1.0.0\n',
      'values.yaml': 'mode: a',
      'templates/a.yaml': yaml(configMap('settings', { mode: 'is-{{ .Values.mode }}' }), hook),
    });
    const installed = await run(program('helm'), ['install', 'shop', '.', '-n', namespace], {
      cwd,
      env: cluster.env,
    });
    expect(installed).toMatchObject({ code: 0 });
    expect(await keelson(cwd, 'diff', '-f', '.', '--exit-code')).toMatchObject({ code: 0, stderr: '' });
    writeFiles(cwd, { 'values.yaml': 'mode: b' });
    const { stdout } = await keelson(cwd, 'diff', '-f', '.');
    expect(stdout).toContain(`ConfigMap/settings (owned by the Helm release ${namespace}/shop)`);
    expect(stdout).toContain('~ data.mode: "is-a" -> "is-b"');
  });

  test('what an Argo CD Application would apply', async () => {
    const { cluster, namespace, keelson } = await liveNamespace(
      'argocd-controller',
      marked(configMap('settings', { mode: 'a' }), ARGO),
    );
    const schema = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };
    const names = { kind: 'Application', plural: 'applications' };
    const spec = {
      group: 'argoproj.io',
      scope: 'Namespaced',
      names,
      versions: [{ name: 'v1alpha1', served: true, storage: true, schema }],
    };
    await cluster.applyForTest(
      object('apiextensions.k8s.io/v1', 'CustomResourceDefinition', 'applications.argoproj.io', { spec }),
    );
    await cluster.kubectl(['wait', '--for=condition=Established', 'crd/applications.argoproj.io']);
    const application = object('argoproj.io/v1alpha1', 'Application', 'shop', {
      spec: {
        source: { repoURL: 'https://example.invalid/repo', path: 'shop' },
        destination: { server: 'https://kubernetes.default.svc', namespace },
      },
    });
    const cwd = repository({
      'root.yaml': yaml(application),
      'shop/a.yaml': yaml(configMap('settings', { mode: 'b' })),
    });
    const { json } = await keelson(cwd, 'diff', '-f', 'root.yaml', '--json');
    expect(json.changes).toMatchObject([
      { id: `${namespace}/Application/shop`, action: 'create' },
      {
        id: `${namespace}/ConfigMap/settings`,
        owner: 'the Argo CD Application shop',
        fields: [{ after: 'b' }],
      },
    ]);
  });

  test('sources that no tool ships still need a name', async () => {
    const { keelson } = await liveNamespace('none');
    const { json } = await keelson(
      tempFolder({ 'a.yaml': yaml(configMap('a', {})) }),
      'diff',
      '-f',
      'a.yaml',
      '--json',
    );
    expect(json.error.code).toBe('app/unnamed');
  });
});
