import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { parseGitReference } from '../../../src/core/sources/kustomize/remote.js';
import { render } from '../../../src/core/sources/render.js';
import { tempFolder, writeFiles } from '../../support/files.js';
import { missing, program } from '../../support/programs.js';
import {
  chart,
  configMap,
  DEPLOYMENT,
  idsIn,
  named,
  placeOf,
  repository,
  useOwnCache,
  yaml,
} from './support.js';

const OVERLAY = {
  'base/kustomization.yaml': 'resources: [web.yaml]\n',
  'base/web.yaml': DEPLOYMENT,
  'debug/kustomization.yaml': `apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - target: {kind: Deployment}
    patch: |
      - op: add
        path: /spec/template/spec/containers/0/env/-
        value: {name: DEBUG, value: "yes"}
`,
  'prod/kustomization.yaml': `namespace: shop
namePrefix: prod-
resources: [../base]
components: [../debug]
patches: [{path: web.yaml}]
images:
  - {name: nginx, newTag: "2"}
secretGenerator:
  - {name: keys, envs: [keys.env], files: [token=token.txt]}
`,
  'prod/keys.env': 'password=hunter2-in-clear\n',
  'prod/token.txt': 'abc',
  'prod/web.yaml': `apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  template:
    spec:
      containers:
        - name: web
          env:
            - {name: FIRST, value: patched}
`,
};

describe.skipIf(missing('kustomize', 'kubectl', 'helm'))('a kustomization', () => {
  useOwnCache();

  test('gives what kustomize builds, and keeps its ledger in its own namespace', async () => {
    const cwd = tempFolder(OVERLAY);
    const built = execFileSync(program('kustomize'), ['build', 'prod'], { cwd, encoding: 'utf8' });
    const bundle = await render({ cwd, files: ['prod'] });
    expect(bundle.resources.map(({ source }) => source.object)).toEqual(
      parseAllDocuments(built).map((each) => each.toJS()),
    );
    expect(bundle.namespace).toBe('shop');
    expect(bundle.inputs).toEqual(
      expect.arrayContaining(Object.keys(OVERLAY).map((name) => join(cwd, name))),
    );
  });

  test('points at the base, patch or setting that wrote each field', async () => {
    const web = named(await render({ cwd: tempFolder(OVERLAY), files: ['prod'] }), 'prod-web');
    const container = 'spec.template.spec.containers.0';
    const names = web.object.spec.template.spec.containers[0].env.map(({ name }) => name);
    const variable = (name) => placeOf(web, `${container}.env.${names.indexOf(name)}.value`);
    expect(web.origin).toMatchObject({ file: 'base/web.yaml', line: 1 });
    expect(['FIRST', 'MODE', 'DEBUG'].map(variable)).toEqual([
      'prod/web.yaml:10',
      'base/web.yaml:15',
      'debug/kustomization.yaml:8',
    ]);
    expect(placeOf(web, `${container}.image`)).toBe('prod/kustomization.yaml:7');
    expect(placeOf(web, 'metadata.namespace')).toBe('prod/kustomization.yaml:1');
    expect(web.locate(['metadata', 'namespace']).from.file).toBe('base/web.yaml');
  });

  test('is built by kubectl if there is no kustomize, and says how to install it if there is neither', async () => {
    const [cwd, bin] = [tempFolder(OVERLAY), tempFolder()];
    const kubectl = program('kubectl');
    vi.stubEnv('PATH', bin);
    await expect(render({ cwd, files: ['prod'] })).rejects.toMatchObject({
      next: expect.stringContaining('install kustomize'),
    });
    symlinkSync(kubectl, join(bin, 'kubectl'));
    expect((await render({ cwd, files: ['prod'] })).objects).toHaveLength(2);
  });

  test('is cached by content wherever it lies, with no Secret in clear', async () => {
    const folder = join(process.env.XDG_CACHE_HOME, 'keelson/rendered/v1');
    await render({ cwd: tempFolder(OVERLAY), files: ['prod'] });
    const [entry] = readdirSync(folder).map((name) => join(folder, name));
    const stored = readFileSync(entry);
    const cwd = tempFolder(OVERLAY);
    await render({ cwd, files: ['prod'] });
    expect([readdirSync(folder).length, readFileSync(entry), statSync(entry).mode & 0o77]).toEqual([
      1,
      stored,
      0,
    ]);
    expect(stored.includes(Buffer.from('hunter2-in-clear').toString('base64'))).toBe(false);

    writeFiles(cwd, { 'base/web.yaml': DEPLOYMENT.replace('replicas: 1', 'replicas: 5') });
    expect(named(await render({ cwd, files: ['prod'] }), 'prod-web').object.spec.replicas).toBe(5);
  });

  test('reports every missing file at the line that names it', async () => {
    const cwd = tempFolder({ 'kustomization.yaml': 'resources:\n  - a.yaml\n  - b.yaml\n' });
    await expect(render({ cwd })).rejects.toMatchObject({
      problems: [2, 3].map((line) => ({ code: 'file/unreadable', at: { file: 'kustomization.yaml', line } })),
    });
  });

  test.each([
    ['a cycle', { 'base/kustomization.yaml': 'resources: [../prod]' }, { code: 'kustomize/cycle' }],
    [
      'a syntax error',
      { 'base/web.yaml': 'kind: A\n  b: [' },
      { code: 'yaml/syntax', at: { file: 'base/web.yaml' } },
    ],
    [
      'a patch with no target',
      { 'prod/web.yaml': yaml(configMap('absent')) },
      { code: 'kustomize/failed', message: expect.stringContaining('absent') },
    ],
  ])('reports %s', async (_what, files, error) => {
    await expect(
      render({ cwd: tempFolder({ ...OVERLAY, ...files }), files: ['prod'] }),
    ).rejects.toMatchObject(error);
  });

  test('reads no file outside the repository', async () => {
    const cwd = tempFolder({ 'kustomization.yaml': 'configMapGenerator: [{name: a, files: [link]}]' });
    symlinkSync(join(tempFolder({ private: 'key' }), 'private'), join(cwd, 'link'));
    await expect(render({ cwd })).rejects.toMatchObject({ code: 'source/outside-repository' });
  });

  test('runs no plugin, and is then too incomplete to apply', async () => {
    const annotations = { 'config.kubernetes.io/function': 'exec: {path: ./plugin.sh}' };
    const cwd = tempFolder({
      'kustomization.yaml': 'resources: [a.yaml]\ngenerators: [plugin.yaml]',
      'a.yaml': yaml(configMap('a')),
      'plugin.yaml': yaml({
        apiVersion: 'example.com/v1',
        kind: 'Maker',
        metadata: { name: 'm', annotations },
      }),
    });
    const { objects, unseen } = await render({ cwd });
    expect([idsIn(objects), unseen]).toMatchObject([['/ConfigMap/a'], [{ at: { line: 2 } }]]);
    await expect(render({ cwd, purpose: 'apply' })).rejects.toMatchObject({ code: 'source/not-seen' });
  });

  test('renders its helmCharts, and patches them', async () => {
    const cwd = tempFolder({
      ...chart('charts/hello'),
      'kustomization.yaml':
        'nameSuffix: -x\nhelmCharts: [{name: hello, releaseName: r, valuesInline: {greeting: hi}}]',
    });
    expect(named(await render({ cwd }), 'r-hello-x').object.data.greeting).toBe('hi');
  });

  test('fetches a remote base once, and lists it as unseen when it may not', async () => {
    const remote = repository(OVERLAY);
    const cwd = tempFolder({
      'kustomization.yaml': `resources:\n  - a.yaml\n  - file://${remote}//base?ref=v1.0.0\n`,
      'a.yaml': yaml(configMap('a')),
    });
    expect((await render({ cwd, offline: true })).unseen).toMatchObject([{ at: { line: 3 } }]);
    expect(placeOf(named(await render({ cwd }), 'web'), 'spec.replicas')).toBe('kustomization.yaml:3');
    rmSync(join(remote, '.git'), { recursive: true });
    for (const offline of [false, true]) expect((await render({ cwd, offline })).objects).toHaveLength(2);
    expect(existsSync(join(cwd, 'charts'))).toBe(false);
  });
});

test.each([
  ['github.com/org/repo/config/default?ref=v1', 'https://github.com/org/repo', 'config/default', 'v1'],
  ['https://example.com/a/b/c.git//deploy?version=main', 'https://example.com/a/b/c.git', 'deploy', 'main'],
  ['git@example.com:org/repo.git/deploy', 'git@example.com:org/repo.git', 'deploy', undefined],
  ['git::ssh://git@example.com:22/org/repo', 'ssh://git@example.com:22/org/repo', '', undefined],
])('%s is a repository, a path and a ref', (reference, url, path, ref) => {
  expect(parseGitReference(reference)).toEqual({ url, path, ref });
});
