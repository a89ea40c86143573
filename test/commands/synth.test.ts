import { once } from 'node:events';
import { existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { readManifests } from '../../src/core/objects/manifests.js';
import { filesUnder, script } from '../core/synth/project.js';
import { keelson, run, startKeelson } from '../support/cli.js';
import { tempFolder, writeFiles } from '../support/files.js';
import { missing, program } from '../support/programs.js';

const RECORD = '.keelson-synth';
const SETTINGS = 'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: settings}\ndata: {rule: "{{ .x }}"}\n';
const synth = (cwd: string, ...args: string[]) => keelson(['synth', ...args], { cwd });
const namesIn = (...path: string[]) => Object.keys(filesUnder(...path));
const objectsOf = (text: string) => readManifests(text, 'out').map(({ object }) => object);

describe('the output folder', () => {
  test('an app that edits it by a fixed path is told to use app.outdir', async () => {
    const edit =
      "const fs = require('fs'), file = 'dist/web.k8s.yaml'; fs.writeFileSync(file, fs.readFileSync(file) + '#');";
    const cwd = tempFolder({ 'main.js': script("add(chart, 'a');") + edit });
    expect((await synth(cwd, '-f', 'main.js')).stderr).toMatch(/error: ENOENT.*app\.outdir/s);
    writeFiles(cwd, { 'dist/web.k8s.yaml': '' });
    expect((await synth(cwd, '-f', 'main.js')).stderr).toMatch(
      /^dist\/web\.k8s\.yaml: warning: .*app\.outdir/s,
    );
  });

  test('a run replaces only what the last one wrote, and a failed run nothing', async () => {
    const cwd = tempFolder({
      'main.js': script("add(new Chart(app, 'old'), 'a');"),
      'dist/notes.txt': 'mine',
    });
    await synth(cwd, '-f', 'main.js');
    const before = filesUnder(cwd, 'dist');
    expect(Object.keys(before)).toEqual([RECORD, 'notes.txt', 'old.k8s.yaml', 'web.k8s.yaml']);

    writeFiles(cwd, { 'main.js': `${script("add(chart, 'b');")}throw new Error('late');` });
    expect(await synth(cwd, '-f', 'main.js')).toMatchObject({
      code: 2,
      stderr: 'main.js:6:7: error: late\n',
    });
    expect(filesUnder(cwd, 'dist')).toEqual(before);

    writeFiles(cwd, { 'main.js': script("add(chart, 'b');") });
    expect((await synth(cwd, '-f', 'main.js')).stderr).toBe(
      'Wrote 1 object to 1 file, and removed 1 stale file.\n',
    );
    expect(namesIn(cwd, 'dist')).toEqual([RECORD, 'notes.txt', 'web.k8s.yaml']);
  });

  test('is not read back when the folder above it is the source', async () => {
    const cwd = tempFolder({ 'settings.yaml': SETTINGS });
    await synth(cwd, '-f', '.');
    const again = await synth(cwd, '-f', '.', '--stdout');
    expect(objectsOf(again.stdout)).toHaveLength(1);
    expect(again.stderr).toContain('Passed over what `keelson synth` wrote: dist.');
  });

  test('stays when the source is an empty pipe', async () => {
    const cwd = tempFolder({ 'settings.yaml': SETTINGS });
    await synth(cwd, '-f', 'settings.yaml');
    expect((await keelson(['synth', '-f', '-'], { cwd, stdin: '' })).code).toBe(2);
    expect(namesIn(cwd, 'dist')).toEqual([RECORD, 'manifests.k8s.yaml']);
  });

  test('a file that cannot be written leaves the others as they were', async () => {
    const cwd = tempFolder({
      'main.js': script("add(chart, 'a'); add(new Chart(app, 'zoo'), 'b');"),
      'dist/web.k8s.yaml': 'old',
      'dist/zoo.k8s.yaml/inside': '',
    });
    expect((await synth(cwd, '-f', 'main.js')).stderr).toContain('zoo.k8s.yaml is a folder');
    expect(filesUnder(cwd, 'dist')).toEqual({ 'web.k8s.yaml': 'old', 'zoo.k8s.yaml/inside': '' });
  });

  test('the record cannot have a file outside the folder removed', async () => {
    const cwd = tempFolder({
      'in.yaml': SETTINGS,
      'mine/a.txt': 'kept',
      [`dist/${RECORD}`]: 'version: 1\nfiles: [../mine/a.txt, link/a.txt]\n',
    });
    symlinkSync(join(cwd, 'mine'), join(cwd, 'dist/link'));
    expect((await synth(cwd, '-f', 'in.yaml')).code).toBe(0);
    expect(filesUnder(cwd, 'mine')).toEqual({ 'a.txt': 'kept' });
  });

  test('a source is never overwritten', async () => {
    const cwd = tempFolder({ 'k8s/manifests.k8s.yaml': SETTINGS });
    expect((await synth(cwd, '-f', 'k8s', '-o', 'k8s', '--json')).json.error.code).toBe(
      'synth/output-is-source',
    );
    expect(filesUnder(cwd, 'k8s')).toEqual({ 'manifests.k8s.yaml': SETTINGS });
  });

  test('a manifest left by another tool stays, with a warning', async () => {
    const cwd = tempFolder({ 'in.yaml': SETTINGS, 'dist/old.k8s.yaml': SETTINGS });
    expect((await synth(cwd, '-f', 'in.yaml')).stderr).toMatch(
      /^dist\/old\.k8s\.yaml: warning: Keelson did not write/,
    );
  });

  test("is the app's own outdir, else that of cdk8s.yaml, and -o wins over both", async () => {
    const cwd = tempFolder({
      'cdk8s.yaml': 'app: node main.js\noutput: configured\n',
      'main.js': script("add(chart, 'a');", "{ outputFileExtension: '.yml' }"),
      'own.js': script("add(chart, 'a');", "{ outdir: 'own' }"),
    });
    expect((await synth(cwd)).stdout).toBe('configured/web.yml\n');
    expect((await synth(cwd, '-a', 'node own.js')).stdout).toBe('own/web.k8s.yaml\n');
    expect((await synth(cwd, '-a', 'node own.js', '-o', 'asked')).stdout).toBe('asked/web.k8s.yaml\n');
  });

  test('an App for each environment keeps its folder', async () => {
    const other =
      "const prod = new App({ outdir: 'dist/prod' }); add(new Chart(prod, 'web'), 'a'); prod.synth();";
    const cwd = tempFolder({ 'main.js': script(`add(chart, 'a'); ${other}`, "{ outdir: 'dist/dev' }") });
    await synth(cwd, '-f', 'main.js');
    expect(namesIn(cwd, 'dist')).toEqual([RECORD, 'dev/web.k8s.yaml', 'prod/web.k8s.yaml']);
  });
});

test('--stdout is one stream in dependency order, with nothing that the app prints', async () => {
  const body = "add(chart, 'a').addDependency(add(chart, 'z')); console.log('chatter');";
  const cwd = tempFolder({ 'main.js': script(body, '{ yamlOutputType: 2 }') });
  const { stdout, stderr } = await synth(cwd, '-f', 'main.js', '-p');
  expect(objectsOf(stdout).map(({ metadata }) => metadata.name)).toEqual(['z', 'a']);
  expect([stderr, existsSync(join(cwd, 'dist'))]).toEqual(['chatter\n', false]);
});

test('--stdout quotes a string that kubectl would take for a number', async () => {
  const cwd = tempFolder({ 'main.js': script("add(chart, 'a', { data: { mask: '0X1F' } });") });
  expect(objectsOf((await synth(cwd, '-f', 'main.js', '-p')).stdout)[0].data).toEqual({ mask: '0X1F' });
});

test("a project's sources get its namespace, and its Namespace comes first", async () => {
  const cwd = tempFolder({
    'keelson.yaml': 'name: shop\nnamespace: shop\nsources: [in.yaml, main.js]\n',
    'in.yaml': `${SETTINGS}---\napiVersion: v1\nkind: Namespace\nmetadata: {name: shop, namespace: stray}\n`,
    'main.js': script("add(chart, 'a');"),
  });
  expect((await synth(cwd, '--strip-cluster-namespaces')).stdout).toBe(
    'dist/shop.k8s.yaml\ndist/web.k8s.yaml\n',
  );
  const { [RECORD]: _record, ...files } = filesUnder(cwd, 'dist');
  expect(
    Object.values(files)
      .flatMap(objectsOf)
      .map(({ metadata }) => metadata),
  ).toEqual([{ name: 'shop' }, { name: 'settings', namespace: 'shop' }, { name: 'a', namespace: 'shop' }]);
});

describe.skipIf(missing('helm'))('--format helm', () => {
  const CRD =
    'apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata: {name: widgets.acme.io}\n';

  test('writes a chart that helm renders', async () => {
    const cwd = tempFolder({
      'cdk8s.yaml':
        'app: node main.js\nimports: [k8s, widgets.yaml]\nsynthConfig: {format: helm, chartVersion: 1.2.3}\n',
      'main.js': script("add(chart, 'a', { data: { release: '{{ .Release.Name }}' } });"),
      'widgets.yaml': CRD,
      'in.yaml': SETTINGS,
    });
    await synth(cwd, '-f', 'cdk8s.yaml', '-f', 'in.yaml');
    const { stdout } = await run(program('helm'), ['template', 'demo', 'dist', '--include-crds'], { cwd });
    expect(objectsOf(stdout).map(({ data }) => data)).toEqual([
      undefined,
      { rule: '{{ .x }}' },
      { release: 'demo' },
    ]);
  });

  test('keeps every imported file, whatever their names', async () => {
    const imports = ['crd.yaml', 'crd-2.yaml', 'more/crd.yaml'];
    const cwd = tempFolder({
      'cdk8s.yaml': `app: node main.js\nimports: [${imports}]\n`,
      'main.js': script("add(chart, 'a');"),
      ...Object.fromEntries(imports.map((name) => [name, CRD])),
    });
    await synth(cwd, '--format', 'helm', '--chart-version', '1.0.0');
    expect(namesIn(cwd, 'dist/crds')).toEqual(['crd-2.yaml', 'crd-3.yaml', 'crd.yaml']);
  });

  test('needs a version', async () => {
    const { stderr } = await synth(tempFolder({ 'in.yaml': SETTINGS }), '-f', 'in.yaml', '--format', 'helm');
    expect(stderr).toContain('--chart-version 1.0.0');
  });
});

test('--watch synthesizes again on each save, and outlives a failure', async () => {
  const cwd = tempFolder({
    'main.js': script("add(chart, require('./name.js'));"),
    'name.js': "module.exports = 'one';",
  });
  const { child, output } = startKeelson(['synth', '-f', 'main.js', '--watch'], { cwd });
  onTestFinished(() => void child.kill());
  const rounds = (count: number) =>
    vi.waitFor(() => expect(output.stderr.match(/Watching/g)).toHaveLength(count), { timeout: 30_000 });

  await rounds(1);
  writeFiles(cwd, { 'name.js': "throw new Error('broken');" });
  await rounds(2);
  expect(output.stderr).toContain('name.js:1:7: error: broken');
  expect(filesUnder(cwd, 'dist')['web.k8s.yaml']).toContain('name: one');
  writeFiles(cwd, { 'name.js': "module.exports = 'two';" });
  await rounds(3);
  expect(filesUnder(cwd, 'dist')['web.k8s.yaml']).toContain('name: two');
});

test('--watch follows a module outside the app from its first failure, and a file that the app reads', async () => {
  const body = `const fs = require('fs');
    fs.writeFileSync('log.txt', String(Date.now()));
    add(chart, require('../shared/name.js') + fs.readFileSync('suffix.txt', 'utf8'));`;
  const cwd = tempFolder({ 'app/main.js': script(body), 'app/suffix.txt': '-a', 'shared/name.js': 'broken' });
  const { child, output } = startKeelson(['synth', '-f', 'app/main.js', '-p', '--watch'], { cwd });
  onTestFinished(() => void child.kill());
  const patiently = { timeout: 30_000, interval: 500 };

  await vi.waitFor(() => expect(output.stderr).toContain('Watching'), patiently);
  writeFiles(cwd, { 'shared/name.js': "module.exports = 'one';" });
  await vi.waitFor(() => expect(output.stdout).toContain('name: one-a'), patiently);
  // A save in the moment that a round ends is taken for the app's own write.
  await vi.waitFor(() => {
    writeFiles(cwd, { 'app/suffix.txt': '-b' });
    expect(output.stdout).toContain('name: one-b');
  }, patiently);
});

test.each(['SIGINT', 'SIGTERM'] as const)(
  '%s ends the app, and leaves only the last output',
  async (signal) => {
    const cwd = tempFolder({ 'main.js': script("add(chart, 'a');") });
    await keelson(['synth', '-f', 'main.js'], { cwd });
    const before = filesUnder(cwd, 'dist');
    const linger = "console.log('staged in', app.outdir); setTimeout(() => console.log('outlived'), 20_000);";
    writeFiles(cwd, { 'main.js': script("add(chart, 'b');") + linger });
    const { child, output } = startKeelson(['synth', '-f', 'main.js'], { cwd });
    await vi.waitFor(() => expect(output.stderr).toMatch(/staged in .*\n/), { timeout: 30_000 });
    child.kill(signal);
    // The app shares the pipe, so this waits for it too.
    expect(await once(child, 'close')).toEqual([null, signal]);
    expect(output.stderr).not.toContain('outlived');
    expect(existsSync(output.stderr.replace('staged in', '').trim())).toBe(false);
    expect(filesUnder(cwd, 'dist')).toEqual(before);
  },
);
