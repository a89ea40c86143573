import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { describe, expect, test } from 'vitest';
import { render } from '../../../src/core/sources/render.js';
import { tempFolder } from '../../support/files.js';

const configMap = (name: string) => `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}\n`;
const namesIn = (loaded) => loaded.objects.map(({ object }) => object.metadata.name);

describe('a folder', () => {
  test('is read recursively, in name order, and each file once', async () => {
    const cwd = tempFolder({ 'k8s/b.yml': configMap('b'), 'k8s/a/deep.yaml': configMap('a') });
    symlinkSync(join(cwd, 'k8s'), join(cwd, 'k8s/a/loop'));
    const loaded = await render({ cwd, files: ['k8s', 'k8s/b.yml'] });
    expect(namesIn(loaded)).toEqual(['a', 'b']);
    expect(loaded.objects[0].origin).toEqual({ file: 'k8s/a/deep.yaml', line: 1 });
  });

  test('may hold a link to itself', async () => {
    const cwd = tempFolder({ 'a.yaml': configMap('a') });
    symlinkSync('loop', join(cwd, 'loop'));
    expect(namesIn(await render({ cwd, files: ['.'] }))).toEqual(['a']);
    symlinkSync('loop.yaml', join(cwd, 'loop.yaml'));
    await expect(render({ cwd, files: ['.'] })).rejects.toMatchObject({ code: 'file/unreadable' });
  });

  test("passes over other tools' files, says so once, and runs no code", async () => {
    const cwd = tempFolder({
      'app.yaml': configMap('a'),
      'ci.yml': 'jobs: {test: !reference [a, b]}',
      'compose.yaml': 'name: x\nservices: {web: {image: nginx}}',
      'values.yaml': 'replicas: 2',
      'main.ts': 'throw new Error("ran")',
      'nested/cdk8s.yaml': 'app: exit 1',
      'node_modules/x/broken.yaml': ': : :',
    });
    const loaded = await render({ cwd, files: ['.'] });
    expect(namesIn(loaded)).toEqual(['a']);
    expect(loaded.warnings.map(({ message }) => message)).toEqual([
      'Passed over what is no manifest, Appfile or devfile: ci.yml, compose.yaml, values.yaml.',
      'Passed over construct apps, since a scan runs no code: main.ts, nested/cdk8s.yaml.',
    ]);
  });

  test('reports every file that does not parse', async () => {
    const cwd = tempFolder({ 'a.yaml': 'kind: 1\n b: [', 'b.yaml': Buffer.from('kind: caf\xe9', 'latin1') });
    await expect(render({ cwd, files: ['.', 'absent.yaml'] })).rejects.toMatchObject({
      problems: [
        { code: 'yaml/syntax', at: { file: 'a.yaml', line: 2 } },
        { code: 'file/encoding', at: { file: 'b.yaml' } },
        { code: 'file/unreadable', at: { file: 'absent.yaml' } },
      ],
    });
  });

  test('refuses a stray document beside manifests', async () => {
    const cwd = tempFolder({ 'a.yaml': `${configMap('a')}---\ndata: {lost: key}\n` });
    await expect(render({ cwd, files: ['.'] })).rejects.toMatchObject({ at: { line: 6 } });
  });
});

test.each(['https://example.com/app.yaml', 'main.py'])('%s is refused with a way on', async (name) => {
  await expect(render({ cwd: tempFolder(), files: [name] })).rejects.toMatchObject({
    code: 'source/unsupported',
    next: expect.stringMatching(/curl|cdk8s\.yaml/),
  });
});

test('warns of a repeated key, and keeps its last value', async () => {
  const cwd = tempFolder({ 'a.yaml': `${configMap('a')}id: 1\nid: 2\n` });
  const { warnings } = await render({ cwd, files: ['a.yaml'] });
  expect(warnings).toMatchObject([{ code: 'yaml/duplicate-key', at: { line: 6 } }]);
});

test('reads standard input', async () => {
  const stdin = Readable.from([Buffer.from(configMap('piped'))]);
  const loaded = await render({ cwd: tempFolder(), files: ['-'], stdin });
  expect(loaded.objects).toMatchObject([{ origin: { file: '<stdin>', line: 1 } }]);
});

describe('with no source named', () => {
  test('an empty folder says what to type', async () => {
    await expect(render({ cwd: tempFolder() })).rejects.toMatchObject({ code: 'source/none' });
  });

  test('several conventional files ask for a choice', async () => {
    const cwd = tempFolder({ 'vela.yaml': '', 'devfile.yaml': '' });
    await expect(render({ cwd })).rejects.toMatchObject({
      next: expect.stringContaining('-f vela.yaml or -f devfile.yaml'),
    });
  });
});

describe('keelson.yaml', () => {
  // Format version 1 as users have stored it. This text must always open.
  const version1 = `version: 1
name: shop
namespace: prod
sources: [k8s]
definitions: [defs]
rules: [rules.yaml, "oci://registry.example/pack:1"]
external: [secret/tls]
`;

  test('opens whole, with paths relative to itself', async () => {
    const cwd = tempFolder({ 'app/keelson.yaml': version1, 'app/k8s/a.yaml': configMap('a') });
    const loaded = await render({ cwd, files: ['app'] });
    expect(loaded.project).toMatchObject({
      name: 'shop',
      namespace: 'prod',
      sources: ['app/k8s'],
      definitions: ['app/defs'],
      rules: ['app/rules.yaml', 'oci://registry.example/pack:1'],
      external: ['secret/tls'],
    });
    expect([namesIn(loaded), loaded.namespace]).toEqual([['a'], 'prod']);
  });

  test.each([
    ['keelson.yml', undefined],
    ['keelson.prod.yaml', ['keelson.prod.yaml']],
  ])('may be called %s', async (name, files) => {
    const cwd = tempFolder({ [name]: version1, 'k8s/a.yaml': configMap('a') });
    expect((await render({ cwd, files })).project.name).toBe('shop');
  });

  test.each(['keelson.yaml', 'keelson.yml'])('as %s marks a project in a scanned folder', async (name) => {
    const cwd = tempFolder({ [`app/${name}`]: 'name: app', 'app/main.ts': '', 'a.yaml': configMap('a') });
    const { warnings } = await render({ cwd, files: ['.'] });
    expect(warnings).toMatchObject([
      { message: expect.stringMatching(/construct apps.*: app\/main\.ts\.$/) },
    ]);
  });

  test('of two projects gives their objects no name, and needs one namespace', async () => {
    const cwd = tempFolder({
      'a/keelson.yaml': 'name: a\nnamespace: east\nsources: [a.yaml]',
      'a/a.yaml': configMap('a'),
      'b/keelson.yaml': 'name: b\nnamespace: west\nsources: [b.yaml]',
      'b/b.yaml': configMap('b'),
    });
    const files = ['a', 'b'];
    await expect(render({ cwd, files })).rejects.toMatchObject({ code: 'project/several' });
    const loaded = await render({ cwd, files, namespace: 'east' });
    expect([namesIn(loaded), loaded.project.name]).toEqual([['a', 'b'], undefined]);
  });

  test('gives way to the namespace flag', async () => {
    const cwd = tempFolder({ 'keelson.yaml': version1, 'k8s/a.yaml': configMap('a') });
    expect((await render({ cwd, namespace: 'test' })).namespace).toBe('test');
  });

  test('lends its name to no other source', async () => {
    const cwd = tempFolder({ 'keelson.yaml': version1, 'other.yaml': configMap('a') });
    expect((await render({ cwd, files: ['other.yaml'] })).project.name).toBeUndefined();
  });

  test('reports all its faults', async () => {
    const cwd = tempFolder({ 'keelson.yaml': 'name: 7\nsorces: [a]\nrules: [{a: b}]\n' });
    await expect(render({ cwd })).rejects.toMatchObject({
      problems: [
        { at: { line: 1 } },
        { at: { line: 2 }, next: 'Did you mean "sources"?' },
        { at: { line: 3 } },
      ],
    });
  });

  test('of a later version is refused', async () => {
    const cwd = tempFolder({ 'keelson.yaml': 'version: 2\nfuture: true\n' });
    await expect(render({ cwd })).rejects.toMatchObject({ code: 'project/version' });
  });
});
