import { describe, expect, test } from 'vitest';
import { findEnvironments } from '../../../src/core/sources/environments.js';
import { render } from '../../../src/core/sources/render.js';
import { missing } from '../../support/programs.js';
import {
  chart,
  configMap,
  DEPLOYMENT,
  idsIn,
  named,
  OWN_URL,
  repository,
  useOwnCache,
  yaml,
} from './support.js';

const argo = (kind, name, spec) => ({
  apiVersion: 'argoproj.io/v1alpha1',
  kind,
  metadata: { name, namespace: 'argocd' },
  spec,
});
const specOf = (source, destination = {}) => ({
  source: { repoURL: OWN_URL, ...source },
  destination: { namespace: 'shop', ...destination },
});
const application = (name, source, destination?) => argo('Application', name, specOf(source, destination));
const applicationSet = (generators, name, source, more = {}) =>
  argo('ApplicationSet', 'set', {
    generators,
    template: { metadata: { name }, spec: specOf(source) },
    ...more,
  });
const inShop = ({ objects }) => idsIn(objects).flatMap((id) => id.match(/^shop\/\w+\/(.*)/)?.[1] ?? []);

describe.skipIf(missing('kustomize', 'helm'))('Argo CD', () => {
  useOwnCache();

  test('is followed from an app of apps to folders, kustomizations and charts', async () => {
    const cwd = repository({
      'root.yaml': yaml(application('root', { path: 'apps' }, { namespace: 'argocd' })),
      'apps/all.yaml': yaml(
        application('plain', { path: 'plain', directory: { recurse: true, exclude: '{skip/*,*.json}' } }),
        application('web', {
          path: 'web',
          kustomize: { namePrefix: 'p-', images: ['nginx=mirror:5000/nginx:2'] },
        }),
        application('chart', { path: 'hello', helm: { parameters: [{ name: 'greeting', value: 'a,b' }] } }),
      ),
      'plain/deep/a.yaml': yaml(configMap('a')),
      'plain/skip/b.yaml': yaml(configMap('b')),
      'web/kustomization.yaml': 'resources: [web.yaml]',
      'web/web.yaml': DEPLOYMENT,
      ...chart('hello'),
    });
    const bundle = await render({ cwd, offline: true });
    expect(inShop(bundle)).toEqual(['a', 'chart-hello', 'p-web']);
    expect(named(bundle, 'p-web').object.spec.template.spec.containers[0].image).toBe('mirror:5000/nginx:2');
    expect(named(bundle, 'chart-hello').object.data.greeting).toBe('a,b');
    expect(idsIn(bundle.resources.map(({ source }) => source))).toEqual(['argocd/Application/root']);
  });

  test('takes a chart from another repository, and its values from this one', async () => {
    const sources = [
      {
        repoURL: `file://${repository(chart('hello'))}`,
        targetRevision: 'v1.0.0',
        path: 'hello',
        helm: { valueFiles: ['$own/values/prod.yaml'] },
      },
      { repoURL: OWN_URL, ref: 'own' },
    ];
    const cwd = repository({
      'app.yaml': yaml(argo('Application', 'a', { sources, destination: { namespace: 'shop' } })),
      'values/prod.yaml': 'greeting: prod',
    });
    expect((await render({ cwd, offline: true })).unseen).toMatchObject([
      { namespace: 'shop', at: { file: 'app.yaml' } },
    ]);
    const { objects, warnings } = await render({ cwd });
    expect([objects[1].object.data.greeting, objects[1].origin.file, warnings]).toEqual([
      'prod',
      'app.yaml',
      [],
    ]);
  });

  test('has an environment for each other cluster, which up refuses', async () => {
    const cwd = repository({
      'argocd/apps.yaml': yaml(
        application('east', { path: 'app' }, { name: 'east' }),
        application('west', { path: 'app' }, { server: 'https://west.invalid' }),
      ),
      'app/a.yaml': yaml(configMap('a')),
    });
    expect((await findEnvironments({ cwd })).map(({ name }) => name)).toEqual([
      'argocd',
      'argocd@east',
      'argocd@west.invalid',
    ]);
    expect(inShop(await render({ cwd }))).toEqual([]);
    expect(idsIn((await render({ cwd, environment: 'argocd@east' })).objects)).toEqual(['shop/ConfigMap/a']);
    await expect(render({ cwd, environment: 'argocd@east', purpose: 'apply' })).rejects.toMatchObject({
      code: 'environment/followed',
    });
  });

  const list = { list: { elements: [{ tier: 'free' }, { tier: 'paid' }] } };
  const folders = {
    git: { repoURL: OWN_URL, directories: [{ path: 'charts/*' }, { path: 'charts/old', exclude: true }] },
  };
  const files = { git: { repoURL: OWN_URL, files: [{ path: 'teams/**/config.json' }] } };

  test.each([
    ['list', applicationSet([list], '{{tier}}', { path: 'charts/a' }), ['free-a', 'paid-a']],
    ['git folder', applicationSet([folders], '{{path.basename}}', { path: '{{path}}' }), ['a-a', 'b-b']],
    [
      'git file',
      applicationSet(
        [files],
        '{{ .team.name }}-{{index .path.segments 1}}',
        { path: 'charts/a' },
        { goTemplate: true },
      ),
      ['red-one-a'],
    ],
    [
      'matrix',
      applicationSet([{ matrix: { generators: [folders, list] } }], '{{tier}}-{{path[1]}}', {
        path: '{{path}}',
      }),
      ['free-a-a', 'free-b-b', 'paid-a-a', 'paid-b-b'],
    ],
  ])('expands a %s generator', async (_generator, set, names) => {
    const charts = { ...chart('charts/a', 'a'), ...chart('charts/b', 'b'), ...chart('charts/old', 'old') };
    const cwd = repository({
      'set.yaml': yaml(set),
      ...charts,
      'teams/one/config.json': '{"team": {"name": "red"}}',
    });
    expect(inShop(await render({ cwd, files: ['set.yaml'], offline: true }))).toEqual(names);
  });

  test('lists a plugin as unseen, and not as a fault', async () => {
    const cwd = repository({ 'app.yaml': yaml(application('a', { path: 'a', plugin: {} })), 'a/a.nix': '' });
    expect(await render({ cwd })).toMatchObject({ faults: [], unseen: [{ namespace: 'shop' }] });
  });

  test('lists a generator that needs a cluster as unseen', async () => {
    const cwd = repository({
      'set.yaml': yaml(applicationSet([{ clusters: {} }], '{{name}}', { path: 'a' })),
    });
    expect((await render({ cwd, offline: true })).unseen).toMatchObject([
      { message: expect.stringContaining('clusters generator') },
    ]);
  });
});
