// biome-ignore-all lint/suspicious/noTemplateCurlyInString: These are Flux's variables.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { couldExplain } from '../../../src/core/objects/unseen.js';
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
  placeOf,
  repository,
  useOwnCache,
  yaml,
} from './support.js';

const flux = (group, kind, name, spec) => ({
  apiVersion: `${group}.toolkit.fluxcd.io/v1`,
  kind,
  metadata: { name, namespace: 'flux-system' },
  spec,
});
const sourceRef = { kind: 'GitRepository', name: 'flux-system' };
const kustomization = (name, path, spec = {}) =>
  flux('kustomize', 'Kustomization', name, { path, sourceRef, ...spec });
const helmRelease = (name, spec) => flux('helm', 'HelmRelease', name, spec);

const bootstrap = (cluster) => ({
  [`clusters/${cluster}/flux-system/kustomization.yaml`]: 'resources: [sync.yaml]',
  [`clusters/${cluster}/flux-system/sync.yaml`]: yaml(
    flux('source', 'GitRepository', 'flux-system', { url: OWN_URL }),
    kustomization('flux-system', `./clusters/${cluster}`),
  ),
});

const renderCluster = (objects, files = {}) =>
  render({
    cwd: repository({ ...bootstrap('prod'), 'clusters/prod/all.yaml': yaml(...objects), ...files }),
    offline: true,
  });

describe.skipIf(missing('kustomize', 'helm'))('Flux', () => {
  useOwnCache();

  test('follows files that are saved as UTF-16, and finds their lines', async () => {
    const cwd = repository({ ...bootstrap('prod'), 'apps/web.yaml': '' });
    const files = {
      'clusters/prod/apps.yaml': yaml(kustomization('apps', './apps', { targetNamespace: 'shop' })),
      'apps/web.yaml': DEPLOYMENT,
    };
    for (const [name, text] of Object.entries(files))
      writeFileSync(join(cwd, name), `\uFEFF${text}`, 'utf16le');
    const web = named(await render({ cwd, offline: true }), 'web');
    expect(web.object.metadata.namespace).toBe('shop');
    expect(placeOf(web, 'spec.replicas')).toBe('apps/web.yaml:6');
  });

  test("has an environment for each cluster, of which up applies only the cluster's own folder", async () => {
    const cwd = repository({
      ...bootstrap('prod'),
      ...bootstrap('staging'),
      'clusters/prod/apps.yaml': yaml(
        kustomization('apps', './apps', {
          targetNamespace: 'shop',
          images: [{ name: 'nginx', newTag: '2' }],
        }),
      ),
      'apps/deep/web.yaml': DEPLOYMENT,
      'apps/own/kustomization.yaml': 'resources: [a.yaml]',
      'apps/own/a.yaml': yaml(configMap('a')),
    });
    expect((await findEnvironments({ cwd })).map(({ name, kind }) => `${name} ${kind}`)).toEqual([
      'clusters/prod flux',
      'clusters/staging flux',
    ]);
    const bundle = await render({ cwd, environment: 'clusters/prod' });
    const own = [
      'flux-system/GitRepository/flux-system',
      'flux-system/Kustomization/apps',
      'flux-system/Kustomization/flux-system',
    ];
    expect(idsIn(bundle.resources.map(({ source }) => source))).toEqual(own);
    expect(idsIn(bundle.objects)).toEqual([...own, 'shop/ConfigMap/a', 'shop/Deployment/web']);
    expect(placeOf(named(bundle, 'web'), 'spec.template.spec.containers.0.image')).toBe(
      'clusters/prod/apps.yaml:13',
    );
    expect(bundle.inputs).toContain(`${cwd}/apps/own/a.yaml`);
  });

  test('finds the folder that an OCI artifact is made from, and passes over an app that is switched off', async () => {
    const fromArtifact = (name, path) =>
      yaml(kustomization(name, path, { sourceRef: { ...sourceRef, kind: 'OCIRepository' } }));
    const app = (name) => ({
      [`k8s/apps/${name}/ks.yaml`]: fromArtifact(name, `./apps/${name}/app`),
      [`k8s/apps/${name}/app/kustomization.yaml`]: 'resources: [a.yaml]',
      [`k8s/apps/${name}/app/a.yaml`]: yaml(configMap(name)),
    });
    const cwd = repository({
      'k8s/cluster/ks.yaml': fromArtifact('cluster', './enabled'),
      'k8s/enabled/kustomization.yaml': 'resources: [../apps/used/ks.yaml]',
      ...app('used'),
      ...app('retired'),
    });
    const { objects, warnings } = await render({ cwd, offline: true });
    expect(idsIn(objects)).toEqual([
      '/ConfigMap/used',
      'flux-system/Kustomization/cluster',
      'flux-system/Kustomization/used',
    ]);
    expect(warnings).toMatchObject([
      { message: expect.stringContaining('k8s/apps/retired/app, k8s/apps/retired/ks.yaml') },
    ]);
  });

  test('substitutes variables, also from what another Kustomization applies, and reports those that are unset', async () => {
    const data = {
      a: '${region}-${tier:=free}',
      b: '$${kept} ${region:0:2} ${region/west/east}',
      c: 'x${unset}',
    };
    const postBuild = {
      substitute: { count: '3' },
      substituteFrom: [{ kind: 'ConfigMap', name: 'settings' }],
    };
    const bundle = await renderCluster(
      [kustomization('apps', './apps', { postBuild }), kustomization('settings', './settings')],
      {
        'settings/a.yaml': yaml(configMap('settings', { region: 'eu-west' }, 'flux-system')),
        'apps/web.yaml': DEPLOYMENT.replace('replicas: 1', 'replicas: ${count}'),
        'apps/map.yaml': yaml(configMap('map', data)),
      },
    );
    expect(named(bundle, 'web').object.spec.replicas).toBe(3);
    expect(named(bundle, 'map').object.data).toEqual({ a: 'eu-west-free', b: '${kept} eu eu-east', c: 'x' });
    expect(bundle.faults).toMatchObject([{ code: 'gitops/unset-variable', field: ['data', 'c'] }]);
  });

  test('takes a variable as unknown if it may come from a Secret that is made elsewhere', async () => {
    const postBuild = { substituteFrom: [{ kind: 'Secret', name: 'elsewhere' }] };
    const bundle = await renderCluster([kustomization('apps', './apps', { postBuild })], {
      'apps/map.yaml': yaml(configMap('map', { a: '${b}' })),
    });
    expect([bundle.faults, named(bundle, 'map').unknownFields]).toEqual([[], [['data', 'a']]]);
  });

  test('reports a missing path, a cycle and a failed build, and renders the rest', async () => {
    const bundle = await renderCluster(
      [kustomization('gone', './gone'), kustomization('a', './a'), kustomization('broken', './broken')],
      {
        'a/b.yaml': yaml(kustomization('b', './b')),
        'b/a.yaml': yaml(kustomization('a', './a'), configMap('reached')),
        'broken/kustomization.yaml': 'resources: [absent.yaml]',
      },
    );
    expect(bundle.faults.map(({ source, code }) => `${source.object.metadata.name} ${code}`).sort()).toEqual([
      'b gitops/cycle',
      'broken file/unreadable',
      'gone gitops/missing-path',
    ]);
    expect(named(bundle, 'reached')).toBeDefined();
  });

  test('renders a HelmRelease with its values and post-renderers', async () => {
    const patch = yaml([{ op: 'add', path: '/data/patched', value: 'after' }]);
    const spec = {
      chart: { spec: { chart: './hello', sourceRef } },
      valuesFrom: [{ kind: 'ConfigMap', name: 'values' }],
    };
    const bundle = await renderCluster(
      [
        configMap('values', { 'values.yaml': 'greeting: from-map\n', word: 'targeted' }, 'flux-system'),
        helmRelease('a', {
          ...spec,
          targetNamespace: 'shop',
          postRenderers: [{ kustomize: { patches: [{ target: { kind: 'ConfigMap' }, patch }] } }],
        }),
        helmRelease('b', { ...spec, releaseName: 'named', values: { greeting: 'inline' } }),
        helmRelease('c', {
          ...spec,
          valuesFrom: [{ kind: 'ConfigMap', name: 'values', valuesKey: 'word', targetPath: 'greeting' }],
        }),
      ],
      chart('hello'),
    );
    expect(named(bundle, 'shop-a-hello').object).toMatchObject({
      metadata: { namespace: 'shop' },
      data: { greeting: 'from-map', patched: 'after' },
    });
    expect(['named-hello', 'c-hello'].map((name) => named(bundle, name).object.data.greeting)).toEqual([
      'inline',
      'targeted',
    ]);
    expect(placeOf(named(bundle, 'named-hello'), 'data.greeting')).toMatch(/^clusters\/prod\/all\.yaml:/);
  });

  test('lists a chart that it may not fetch as unseen, which explains only its own names', async () => {
    const { unseen } = await renderCluster([
      flux('source', 'HelmRepository', 'charts', { url: 'https://charts.invalid' }),
      helmRelease('cache', {
        chart: { spec: { chart: 'redis', sourceRef: { kind: 'HelmRepository', name: 'charts' } } },
      }),
    ]);
    const explains = (name, namespace = 'flux-system') =>
      unseen.some((each) => couldExplain(each, { namespace, name }));
    expect([explains('cache-redis'), explains('database'), explains('cache-redis', 'shop')]).toEqual([
      true,
      false,
      false,
    ]);
  });
});
