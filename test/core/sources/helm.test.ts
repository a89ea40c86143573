import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { basename, join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { render } from '../../../src/core/sources/render.js';
import { start } from '../../support/cli.js';
import { eventually } from '../../support/cluster.js';
import { freePorts } from '../../support/cluster-plane.js';
import { tempFolder } from '../../support/files.js';
import { missing, program } from '../../support/programs.js';
import { chart, configMap, idsIn, named, placeOf, useOwnCache, yaml } from './support.js';

const helm = (cwd, ...args) => execFileSync(program('helm'), args, { cwd, stdio: 'pipe' });
const hook = (name, event) => ({
  ...configMap(name),
  metadata: { name, annotations: { 'helm.sh/hook': event } },
});

/** Serves the chart "hello" on loopback, and counts the requests. */
async function chartRepository() {
  const folder = tempFolder(chart('hello'));
  helm(folder, 'package', 'hello');
  helm(folder, 'repo', 'index', '.');
  const requests = [];
  const server = createServer(({ url }, response) => {
    requests.push(url);
    response.end(readFileSync(join(folder, basename(url))));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return { url: `http://127.0.0.1:${server.address().port}`, requests };
}

describe.skipIf(missing('helm'))('a chart', () => {
  useOwnCache();

  test('takes its name, values and --set, and points at what set each field', async () => {
    const cwd = tempFolder({ ...chart('c'), 'a.yaml': 'greeting: first', 'b.yaml': '\ngreeting: second' });
    const plain = await render({ cwd, files: ['c'] });
    expect(plain.apps).toEqual([{ name: 'hello', namespace: 'default' }]);
    expect(placeOf(plain.objects[0], 'data.greeting')).toBe('c/values.yaml:1');

    const options = { cwd, files: ['c'], name: 'r', values: ['a.yaml', 'b.yaml'] };
    const map = named(await render(options), 'r-hello');
    expect([placeOf(map, 'data.fixed'), placeOf(map, 'data.greeting')]).toEqual([
      'c/templates/map.yaml:6',
      'b.yaml:2',
    ]);
    expect(map.locate(['data', 'greeting']).from).toEqual({ file: 'c/templates/map.yaml', line: 7 });
    expect((await render({ ...options, set: ['greeting=set'] })).objects[0].object.data.greeting).toBe('set');
  });

  test('keeps its CRDs and hooks, and leaves out its tests', async () => {
    const cwd = tempFolder({
      ...chart('.'),
      'crds/a.yaml': yaml({
        apiVersion: 'apiextensions.k8s.io/v1',
        kind: 'CustomResourceDefinition',
        metadata: { name: 'a.b.c' },
      }),
      'templates/hooks.yaml': yaml(hook('migrate', 'pre-upgrade'), hook('probe', 'test')),
    });
    expect(idsIn((await render({ cwd })).objects)).toEqual([
      '/ConfigMap/hello-hello',
      '/ConfigMap/migrate',
      '/CustomResourceDefinition/a.b.c',
    ]);
  });

  test('is told the Kubernetes version, and may be an archive', async () => {
    const cwd = tempFolder({
      ...chart('c'),
      'c/templates/v.yaml': yaml(configMap('v', { minor: 'v{{ .Capabilities.KubeVersion.Minor }}' })),
    });
    helm(cwd, 'package', 'c');
    const version = named(await render({ cwd, files: ['hello-1.0.0.tgz'], kubernetesVersion: '1.31' }), 'v');
    expect(version.object.data.minor).toBe('v31');
    expect(version.origin).toMatchObject({ file: 'hello-1.0.0.tgz', template: 'hello/templates/v.yaml' });
  });

  test('is told the kinds that Kubernetes serves, even with no cluster', async () => {
    const has = (api) => `has-{{ .Capabilities.APIVersions.Has "${api}" }}`;
    const data = { budget: has('policy/v1/PodDisruptionBudget'), other: has('example.com/v1') };
    const cwd = tempFolder({ ...chart('.'), 'templates/v.yaml': yaml(configMap('v', data)) });
    expect(named(await render({ cwd }), 'v').object.data).toEqual({ budget: 'has-true', other: 'has-false' });
  });

  test('tells its random fields, and never gives an earlier password to be applied', async () => {
    const cwd = tempFolder({
      ...chart('.'),
      'templates/r.yaml': yaml(configMap('r', { a: 'x{{ randAlpha 20 }}', b: 'same' })),
    });
    const inspected = await render({ cwd, findRandomFields: true });
    expect(inspected.objects.map(({ randomFields }) => randomFields)).toEqual([undefined, [['data', 'a']]]);
    expect(named(await render({ cwd, purpose: 'apply' }), 'r').object).not.toEqual(
      named(inspected, 'r').object,
    );
  });

  test("shows helm's error at the template, and only a scan forgives a lack of values", async () => {
    const cwd = tempFolder({
      ...chart('c'),
      'c/templates/r.yaml': '\n{{ required "Set the token." .Values.token }}',
    });
    const at = { file: 'c/templates/r.yaml', line: 2 };
    await expect(render({ cwd, files: ['c'] })).rejects.toMatchObject({
      code: 'helm/failed',
      at,
      message: expect.stringContaining('Set the token.'),
    });
    expect((await render({ cwd, files: ['.'], allowEmpty: true })).unseen).toHaveLength(1);
  });

  test('points at the line that spells a value out, in a template of several objects', async () => {
    const template = yaml(configMap('a', { note: 'one: same' }), configMap('b', { note: 'two: same' }));
    const cwd = tempFolder({ ...chart('c'), 'c/templates/map.yaml': template });
    const line = template.split('\n').findIndex((each) => each.includes('two: same')) + 1;
    const map = named(await render({ cwd, files: ['c'] }), 'b');
    expect(placeOf(map, 'data.note')).toBe(`c/templates/map.yaml:${line}`);
  });

  test.each([
    ['by their order', '{{ "c" }}-', ''],
    ['by their names, if a condition leaves one out', 'c-', '{{- if false }}\nkind: ConfigMap\n{{- end }}\n'],
  ])('tells apart the objects of one kind in a template %s', async (_how, prefix, skipped) => {
    const document = (name: string) =>
      `---\napiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${prefix}${name}\ndata:\n  note: same\n`;
    const template = skipped + document('a') + document('b');
    const cwd = tempFolder({ ...chart('c'), 'c/templates/map.yaml': template });
    const bundle = await render({ cwd, files: ['c'] });
    const last = template.trimEnd().split('\n').length;
    expect(placeOf(named(bundle, 'c-a'), 'data.note')).toBe(`c/templates/map.yaml:${last - 7}`);
    expect(placeOf(named(bundle, 'c-b'), 'data.note')).toBe(`c/templates/map.yaml:${last}`);
  });

  test('gets its dependencies from folders and repositories', async () => {
    const { url } = await chartRepository();
    const dependencies = [
      { name: 'local', version: '1.0.0', repository: 'file://../local' },
      { name: 'hello', version: '1.0.0', repository: url },
    ];
    const cwd = tempFolder({
      ...chart('local', 'local'),
      'top/Chart.yaml': yaml({ apiVersion: 'v2', name: 'top', version: '1.0.0', dependencies }),
    });
    const bundle = await render({ cwd, files: ['.'] });
    expect(idsIn(bundle.objects)).toEqual(['/ConfigMap/top-hello', '/ConfigMap/top-local']);
    expect(placeOf(named(bundle, 'top-local'), 'data.fixed')).toBe('local/templates/map.yaml:6');
  });

  test('that keelson.yaml takes from a repository is fetched once, and never with --offline', async () => {
    const { url, requests } = await chartRepository();
    const source = {
      chart: 'hello',
      repo: url,
      version: '1.0.0',
      release: 'r',
      namespace: 'other',
      values: ['v.yaml'],
    };
    const cwd = tempFolder({ 'keelson.yaml': yaml({ sources: [source] }), 'v.yaml': 'greeting: mine' });
    await expect(render({ cwd, offline: true })).rejects.toMatchObject({
      code: 'source/not-seen',
      at: { file: 'keelson.yaml', line: 2 },
    });
    expect(requests).toEqual([]);
    for (const offline of [false, false, true]) {
      const { objects } = await render({ cwd, offline });
      expect([idsIn(objects), placeOf(objects[0], 'data.greeting')]).toEqual([
        ['other/ConfigMap/r-hello'],
        'v.yaml:1',
      ]);
    }
    expect(requests).toEqual(['/index.yaml', '/hello-1.0.0.tgz']);
  });

  test.skipIf(missing('docker-registry'))('may come from an OCI registry', async () => {
    const [port] = await freePorts(1);
    const cwd = tempFolder({
      ...chart('hello'),
      'registry.yml': yaml({
        version: '0.1',
        storage: { inmemory: {} },
        http: { addr: `127.0.0.1:${port}` },
      }),
    });
    const registry = start(program('docker-registry'), ['serve', 'registry.yml'], { cwd });
    onTestFinished(() => void registry.child.kill());
    await eventually(() => fetch(`http://127.0.0.1:${port}/v2/`));
    helm(cwd, 'package', 'hello');
    helm(cwd, 'push', '--plain-http', 'hello-1.0.0.tgz', `oci://127.0.0.1:${port}/charts`);
    const { objects } = await render({ cwd, files: [`oci://127.0.0.1:${port}/charts/hello`] });
    expect(idsIn(objects)).toEqual(['/ConfigMap/hello-hello']);
  });

  test('says how to install helm', async () => {
    vi.stubEnv('PATH', '');
    await expect(render({ cwd: tempFolder(chart('.')) })).rejects.toMatchObject({
      next: expect.stringContaining('helm.sh'),
    });
  });
});
