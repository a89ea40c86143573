import { describe, expect, test } from 'vitest';
import { annotationsOf } from '../../../src/core/review/report.js';
import { toMarkdown } from '../../../src/ui/review/markdown.js';
import { missing } from '../../support/programs.js';
import {
  configMap,
  kustomization,
  object,
  overlays,
  reading,
  reportIn,
  repository,
  reviewIn,
  service,
  workload,
  yaml,
} from './support.js';

const reader = workload('web', { container: reading('mode') });
const statuses = ({ environments }) =>
  Object.fromEntries(environments.map(({ name, status }) => [name, status]));

describe.skipIf(missing('kustomize'))('environments', () => {
  test('only those whose files changed are rendered, and each has its status', async () => {
    const overlay = (fields) => kustomization({ resources: ['../../base'], ...fields });
    const broken = overlay({ resources: ['absent.yaml', '../../base'] });
    const cwd = repository(
      { ...overlays('same', 'edited', 'removed', 'breaks'), 'overlays/mended/kustomization.yaml': broken },
      {
        'overlays/edited/kustomization.yaml': overlay({
          namespace: 'edited',
          replicas: [{ name: 'web', count: 2 }],
        }),
        'overlays/removed': null,
        'overlays/added/kustomization.yaml': overlay({}),
        'overlays/breaks/kustomization.yaml': broken,
        'overlays/mended/kustomization.yaml': overlay({}),
      },
    );
    const report = await reportIn(cwd);
    expect(statuses(report)).toEqual({
      'overlays/same': 'skipped',
      'overlays/edited': 'compared',
      'overlays/removed': 'removed',
      'overlays/added': 'new',
      'overlays/breaks': 'broken',
      'overlays/mended': 'broken-at-base',
    });
    expect(report.findings).toMatchObject([{ severity: 'error', environment: 'overlays/breaks' }]);
    expect(report.changes.filter(({ action }) => action === 'update')).toMatchObject([
      { environment: 'overlays/edited', fields: [{ path: 'spec.replicas', after: 2 }] },
    ]);
    expect(JSON.stringify(report)).not.toContain('keelson-base-');
  });

  test('a generated ConfigMap with a new hash is one change, which restarts its reader', async () => {
    const generator = (mode) =>
      kustomization({
        resources: ['web.yaml'],
        configMapGenerator: [{ name: 'settings', literals: [`mode=${mode}`] }],
      });
    const cwd = repository(
      { 'web.yaml': yaml(reader), 'kustomization.yaml': generator('fast') },
      { 'kustomization.yaml': generator('careful') },
    );
    const { changes, restarts, dangers } = await reportIn(cwd);
    const [shown, ...others] = changes.filter(({ fields }) => fields.length > 0);
    expect(shown).toMatchObject({
      action: 'update',
      fields: [{ path: 'data.mode', before: 'fast', after: 'careful' }],
    });
    expect([...others, ...dangers]).toEqual([]);
    expect(restarts).toMatchObject([{ id: 'default/Deployment/web', reasons: [shown.id] }]);
  });

  test('a file that git ignores and a generator reads serves both sides', async () => {
    const generator = { secretGenerator: [{ name: 'login', envs: ['.env'] }] };
    const cwd = repository(
      { '.gitignore': '.env', '.env': 'A=b', 'kustomization.yaml': kustomization(generator) },
      { 'kustomization.yaml': kustomization({ ...generator, commonAnnotations: { a: 'b' } }) },
    );
    expect((await reportIn(cwd)).changes).toMatchObject([
      { action: 'update', fields: [{ path: 'metadata.annotations.a' }] },
    ]);
  });
});

test.skipIf(missing('helm'))('what a chart makes at random is no change', async () => {
  const chart = {
    'Chart.yaml': 'apiVersion: v2\nname: shop\nversion: 1.0.0\n',
    'values.yaml': 'mode: a',
    'templates/b.yaml': yaml(configMap('b-{{ randNumeric 7 }}', {})),
    'templates/a.yaml': yaml(configMap('a', { mode: '{{ .Values.mode }}', token: 'x{{ randAlphaNum 16 }}' })),
  };
  const { changes } = await reportIn(repository(chart, { 'values.yaml': 'mode: b' }));
  expect(changes).toMatchObject([{ fields: [{ path: 'data.mode' }] }]);
});

test.skipIf(missing('kustomize'))('a change that environments share is shown once', async () => {
  const edits = {
    'base/web.yaml': yaml(workload('web', { container: { image: 'example.com/web:2' } }), service('web')),
  };
  const markdown = toMarkdown(await reviewIn(repository(overlays('a', 'b', 'c'), edits)));
  expect(markdown.match(/example.com\/web:2/g)).toHaveLength(1);
  expect(markdown.match(/<code>image/g)).toHaveLength(1);
  expect(markdown.match(/^\| <code>overlays.*/gm)).toEqual([expect.stringMatching(/overlays\/\{a, b, c\}/)]);
});

test.skipIf(missing('kustomize'))(
  'a new object is shown once, with what each environment varies',
  async () => {
    const overlay = (name) =>
      kustomization({ namespace: name, resources: ['../../base'], commonAnnotations: { stage: name } });
    const base = { ...overlays('a', 'b'), 'overlays/b/kustomization.yaml': overlay('b') };
    const edits = {
      'base/web.yaml': `${base['base/web.yaml']}---\n${yaml(configMap('new', { mode: 'fast' }))}`,
    };
    const markdown = toMarkdown(await reviewIn(repository(base, edits)));
    expect(markdown).toContain(
      [
        '+ data.mode: "fast"',
        '# b/ConfigMap/new in overlays/b differs from the above:',
        '+ metadata.annotations.stage: "b"',
        '```',
      ].join('\n'),
    );
  },
);

describe.skipIf(missing('helm'))('a HelmRelease whose chart cannot be fetched', () => {
  const flux = (apiVersion, kind, name, spec) =>
    object(apiVersion, kind, name, { spec }, { namespace: 'flux-system' });
  const release = (name, kind, values = {}) =>
    flux('helm.toolkit.fluxcd.io/v2', 'HelmRelease', name, {
      chart: {
        spec: {
          chart: kind === 'GitRepository' ? './chart' : name,
          sourceRef: { kind, name: 'flux-system' },
        },
      },
      values,
    });
  const cluster = (...objects) =>
    yaml(
      flux('source.toolkit.fluxcd.io/v1', 'GitRepository', 'flux-system', {
        url: 'https://example.invalid/repo',
      }),
      flux('source.toolkit.fluxcd.io/v1', 'HelmRepository', 'flux-system', {
        url: 'https://example.invalid/charts',
      }),
      ...objects,
    );
  const chart = {
    'chart/Chart.yaml': 'apiVersion: v2\nname: shop\nversion: 1.0.0\n',
    'chart/templates/a.yaml': yaml(configMap('from-chart', {})),
  };
  const compare = (before, after) =>
    reviewIn(
      repository({ ...chart, 'cluster.yaml': cluster(...before) }, { 'cluster.yaml': cluster(...after) }),
      {
        files: ['cluster.yaml'],
        offline: true,
      },
    );
  const actions = ({ environments }) => environments[0].changes.map(({ action, id }) => `${action} ${id}`);

  test('does not seem to lose its objects, and hides no other deletion', async () => {
    const review = await compare(
      [release('shop', 'GitRepository'), configMap('shop-extra', {})],
      [release('shop', 'HelmRepository')],
    );
    expect(actions(review)).toEqual([
      'update flux-system/HelmRelease/shop',
      'delete default/ConfigMap/shop-extra',
    ]);
    expect(actions(await compare([release('shop', 'GitRepository')], []))).toContain(
      'delete flux-system/ConfigMap/from-chart',
    );
  });

  test('keeps the review from being green only if the change touches it', async () => {
    const before = [release('shop', 'HelmRepository')];
    const touched = toMarkdown(await compare(before, [release('shop', 'HelmRepository', { a: 1 })]));
    expect(touched).toContain('## ⚠️ Keelson: 1 changed object, 1 part not rendered');
    expect(toMarkdown(await compare(before, [...before, configMap('a', {})]))).toContain('## ✅');
  });
});

test.skipIf(missing('kustomize'))('a line that breaks several environments is annotated once', async () => {
  const edits = { 'base/web.yaml': yaml(workload('web', { spec: { replica: 1 } }), service('web')) };
  const annotations = annotationsOf(await reviewIn(repository(overlays('a', 'b'), edits)));
  expect(annotations).toMatchObject([
    { environment: 'overlays/a, overlays/b', at: { file: 'base/web.yaml' } },
  ]);
});

test.each([
  ['helm.sh/resource-policy', 'keep', 1],
  ['argocd.argoproj.io/sync-options', 'Prune=false', 0],
])('under Argo CD, a claim with %s: %s gives %d dangers', async (name, value, amount) => {
  const spec = {
    source: { repoURL: 'https://example.invalid/repo', path: 'shop' },
    destination: { server: 'https://kubernetes.default.svc', namespace: 'shop' },
  };
  const base = {
    'root.yaml': yaml(object('argoproj.io/v1alpha1', 'Application', 'shop', { spec })),
    'shop/a.yaml': yaml(configMap('a', {})),
    'shop/data.yaml': yaml(
      object('v1', 'PersistentVolumeClaim', 'data', {}, { annotations: { [name]: value } }),
    ),
  };
  const { changes, dangers } = await reportIn(repository(base, { 'shop/data.yaml': null }), {
    files: ['root.yaml'],
    offline: true,
  });
  expect(changes).toMatchObject([{ id: 'shop/PersistentVolumeClaim/data', action: 'delete' }]);
  expect(dangers).toHaveLength(amount);
});
