import { renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { checkOpenGraph } from '../../../src/core/inspect/findings.js';
import { openGraph } from '../../../src/core/inspect/open.js';
import { writeYamlStream } from '../../../src/core/objects/yaml/write.js';
import { eventually } from '../../support/cluster.js';
import { tempFolder, writeFiles } from '../../support/files.js';
import { missing } from '../../support/programs.js';
import { configMap, deployment } from '../cluster/fixtures.js';
import { commit, git } from '../review/support.js';
import { useOwnCache } from '../sources/support.js';
import { contentsOf, follow } from './following.js';

const maps = (...names: string[]) => writeYamlStream(names.map((name) => configMap('shop', name)));
const web = (name: string) =>
  writeYamlStream([deployment('shop', 'web', { envFrom: [{ configMapRef: { name } }] })]);

async function followFolder(content: Record<string, string>, files?: string[]) {
  const cwd = tempFolder(content);
  const options = { sources: { cwd, files } };
  const followed = await follow(options);
  const expectNames = (...names: string[]) =>
    eventually(
      () =>
        expect(
          followed.graph
            .nodes()
            .map(({ name }) => name)
            .sort(),
        ).toEqual(names),
      20_000,
    );
  return { ...followed, cwd, options, expectNames };
}

test('follows files that are saved, added in a new folder and removed', async () => {
  const { cwd, opened, options, expectNames } = await followFolder(
    { 'k8s/a.yaml': maps('a'), 'k8s/web.yaml': web('a') },
    ['k8s'],
  );
  writeFiles(cwd, { 'k8s/a.yaml': maps('a', 'b'), 'k8s/web.yaml': web('c') });
  await expectNames('a', 'b', 'web');
  writeFiles(cwd, { 'k8s/more/c.yaml': maps('c') });
  await expectNames('a', 'b', 'c', 'web');
  rmSync(join(cwd, 'k8s/a.yaml'));
  await expectNames('c', 'web');
  expect(contentsOf(opened)).toEqual(contentsOf(await openGraph(options)));
});

describe.skipIf(missing('helm', 'kustomize'))('with helm and kustomize', () => {
  useOwnCache();

  test('follows a base outside the folder, and the templates of a chart', async () => {
    const { cwd, expectNames } = await followFolder(
      {
        'prod/kustomization.yaml': 'resources: [../base]',
        'base/kustomization.yaml': 'resources: [a.yaml]',
        'base/a.yaml': maps('a'),
        'chart/Chart.yaml': 'apiVersion: v2\nname: chart\nversion: 1.0.0',
        'chart/templates/map.tpl': maps('c'),
      },
      ['prod', 'chart'],
    );
    writeFiles(cwd, { 'base/a.yaml': maps('b') });
    await expectNames('b', 'c');
    writeFiles(cwd, { 'chart/templates/map.tpl': maps('d') });
    await expectNames('b', 'd');
  });
});

test('touches only the objects of a saved file, and still finds what a fresh start finds', async () => {
  const widget = '{apiVersion: example.com/v1, kind: Widget, metadata: {name: w}, spec: {size: big}}';
  const definition = (type: string, scope: string) => `{apiVersion: apiextensions.k8s.io/v1,
    kind: CustomResourceDefinition, metadata: {name: widgets.example.com},
    spec: {group: example.com, scope: ${scope}, names: {kind: Widget, plural: widgets},
      versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object,
        properties: {spec: {type: object, properties: {size: {type: ${type}}}}}}}}]}}`;
  const files = { 'a.yaml': maps('a'), 'b.yaml': maps('b'), 'web.yaml': web('a'), 'widget.yaml': widget };
  const { cwd, graph, opened, options } = await followFolder(files, ['.']);
  async function expectFreshAfter(edits: Record<string, string>) {
    writeFiles(cwd, edits);
    const fresh = await openGraph(options);
    const checked = await checkOpenGraph(fresh);
    await eventually(async () => {
      expect(contentsOf(opened)).toEqual(contentsOf(fresh));
      expect(await checkOpenGraph(opened)).toEqual(checked);
    });
  }
  await expectFreshAfter({});
  const untouched = graph.node('shop/Deployment/web');
  await expectFreshAfter({ 'a.yaml': maps('Not_A_Name') });
  expect(graph.node('shop/Deployment/web')).toBe(untouched);

  await expectFreshAfter({ 'twin.yaml': `${maps('b')}immutable: true` });
  await expectFreshAfter({ 'twin.yaml': maps('c') });
  await expectFreshAfter({ 'crd.yaml': definition('integer', 'Namespaced') });
  await expectFreshAfter({ 'crd.yaml': definition('string', 'Cluster') });
});

test('keeps the last good graph while a file does not parse', async () => {
  const { cwd, following, expectNames } = await followFolder({ 'a.yaml': maps('a') }, ['a.yaml']);
  let announcements = 0;
  following.subscribe(() => announcements++);
  writeFiles(cwd, { 'a.yaml': 'kind: ConfigMap\n  name: [' });
  await eventually(() =>
    expect(following.status.problems).toMatchObject([{ at: { file: 'a.yaml', line: 2 } }]),
  );
  await expectNames('a');
  writeFiles(cwd, { 'a.yaml': maps('b') });
  await eventually(() => expect(following.status.problems).toEqual([]));
  await expectNames('b');
  expect(announcements).toBeGreaterThanOrEqual(2);
});

test('follows a file that is replaced by a rename, or that goes and comes back', async () => {
  const { cwd, following, expectNames } = await followFolder({ 'a.yaml': maps('a') }, ['a.yaml']);
  for (const name of ['b', 'c']) {
    writeFiles(cwd, { '.a.swp': maps(name) });
    renameSync(join(cwd, '.a.swp'), join(cwd, 'a.yaml'));
    await expectNames(name);
  }
  rmSync(join(cwd, 'a.yaml'));
  await eventually(() => expect(following.status.problems).toMatchObject([{ code: 'file/unreadable' }]));
  writeFiles(cwd, { 'a.yaml': maps('d') });
  await expectNames('d');
});

test.each(['deploy/k8s/more', 'deploy/k8s', 'deploy', '.'])(
  'follows a folder after %s is replaced, at once or after a while',
  async (replaced) => {
    const file = 'deploy/k8s/more/a.yaml';
    const { cwd, following, expectNames } = await followFolder({ [file]: maps('a') }, ['deploy/k8s']);
    for (const waits of [false, true]) {
      rmSync(join(cwd, replaced), { recursive: true });
      if (waits) await eventually(() => expect(following.status.staleSince).toBeDefined());
      for (const name of [`back-${waits}`, `saved-${waits}`]) {
        writeFiles(cwd, { [file]: maps(name) });
        await expectNames(name);
      }
    }
    await eventually(() => expect(following.status.staleSince).toBeUndefined());
  },
);

test('follows a switch to a branch that has other folders, and back', async () => {
  const { cwd, expectNames } = await followFolder({ 'k8s/one/a.yaml': maps('a') }, ['k8s']);
  git(cwd, 'init', '--quiet', '--initial-branch', 'main');
  commit(cwd);
  git(cwd, 'switch', '--quiet', '--orphan', 'other');
  writeFiles(cwd, { 'k8s/two/b.yaml': maps('b') });
  commit(cwd);
  await expectNames('b');
  git(cwd, 'switch', '--quiet', 'main');
  await expectNames('a');
  writeFiles(cwd, { 'k8s/one/a.yaml': maps('c') });
  await expectNames('c');
});

test('follows a source that keelson.yaml gains, and says when only a restart will do', async () => {
  const { cwd, following, expectNames } = await followFolder({
    'keelson.yaml': 'sources: [a.yaml]',
    'a.yaml': maps('a'),
    'other/b.yaml': maps('b'),
  });
  writeFiles(cwd, { 'keelson.yaml': 'sources: [a.yaml, other/b.yaml]' });
  await expectNames('a', 'b');
  writeFiles(cwd, { 'other/b.yaml': maps('c') });
  await expectNames('a', 'c');
  expect(following.status.warnings).toEqual([]);
  writeFiles(cwd, { 'keelson.yaml': 'sources: [a.yaml]\nexternal: [secret/tls]' });
  await eventually(() => expect(following.status.warnings).toMatchObject([{ code: 'follow/restart' }]));
});

test('says that a rule for a whole API group has changed', async () => {
  const rules = (field: string) =>
    `{version: 1, kinds: [{kind: "*.example.com", references: [{type: USES, kind: Secret, name: ${field}}]}]}`;
  const { cwd, following } = await followFolder({
    'keelson.yaml': 'sources: [a.yaml]\nrules: [rules.yaml]',
    'a.yaml': maps('a'),
    'rules.yaml': rules('.spec.login'),
  });
  writeFiles(cwd, { 'rules.yaml': rules('.spec.token') });
  await eventually(() => expect(following.status.warnings).toMatchObject([{ code: 'follow/restart' }]));
});
