import { describe, expect, test } from 'vitest';
import { writeYamlStream } from '../../src/core/objects/yaml/write.js';
import { configMap, within } from '../core/release/support.js';
import { git } from '../core/sources/support.js';
import { noCluster } from '../support/cluster.js';
import { writeFiles } from '../support/files.js';
import { project } from './project.js';

const UP = 'up -f k8s --name app --yes --json';
const PRIVATE = writeYamlStream([configMap('private')]);
const APPLICATION = JSON.stringify({
  apiVersion: 'core.oam.dev/v1beta1',
  kind: 'Application',
  metadata: { name: 'app' },
  spec: { components: [{ name: 'c', type: 'k8s-objects', properties: { objects: [configMap('private')] } }] },
});

/** An app that was shipped from a folder while Git ignored nothing in it. */
async function shipped(file, text = PRIVATE) {
  const app = await project({ 'k8s/public.yaml': writeYamlStream([configMap('public')]), [file]: text });
  git(app.cwd, 'init');
  git(app.cwd, 'add', 'k8s/public.yaml');
  expect((await app.keelson(UP)).code).toBe(0);
  return { ...app, names: async () => Object.keys(await app.data()) };
}

describe.skipIf(noCluster())('an object whose file Git ignores', () => {
  test.each([
    ['k8s/secret.yaml', 'secret.yaml', PRIVATE],
    ['k8s/secrets/prod/db.yaml', 'secrets/', PRIVATE],
    ['k8s/secrets/prod/db.local.yaml', '*.local.yaml', PRIVATE],
    ['k8s/app.json', '*.json', APPLICATION],
  ])('is not pruned from %s with the pattern %s', async (file, pattern, text) => {
    const { cwd, keelson, names } = await shipped(file, text);
    writeFiles(cwd, { '.gitignore': pattern });
    const { code, json } = await keelson(`${UP} --force`);
    expect([code, json.outcome, json.error.code]).toEqual([1, 'refused', 'up/ignored-file']);
    expect(json.error.next).toContain(`-f ${file}`);
    expect((await keelson(`${UP} -f ${file}`)).json).toMatchObject({ outcome: 'succeeded', revision: 1 });
    expect(await names()).toEqual(['private', 'public']);
  });

  test('stops diff as it stops up, also if the file no longer parses', async () => {
    const { cwd, keelson } = await shipped('k8s/secret.yaml');
    writeFiles(cwd, { '.gitignore': 'secret.yaml', 'k8s/secret.yaml': `${PRIVATE}broken: [` });
    const { code, stdout, stderr } = await keelson('diff -f k8s --name app');
    expect([code, stdout + stderr]).toEqual([1, expect.stringContaining('may be in k8s/secret.yaml')]);
  });

  test('is pruned once the file has only other objects', async () => {
    const { cwd, keelson, names } = await shipped('k8s/secret.yaml');
    const others = writeYamlStream([configMap('other'), within('elsewhere', configMap('private'))]);
    writeFiles(cwd, { '.gitignore': 'secret.yaml', 'k8s/secret.yaml': others });
    expect((await keelson(UP)).code).toBe(0);
    expect(await names()).toEqual(['public']);
  });

  test('is pruned once the file is excluded', async () => {
    const { cwd, keelson, names } = await shipped('k8s/secret.yaml');
    writeFiles(cwd, {
      '.gitignore': 'secret.yaml',
      'keelson.yaml': 'sources: [k8s]\nexclude: [secret.yaml]',
    });
    expect((await keelson('up --name app --yes')).code).toBe(0);
    expect(await names()).toEqual(['public']);
  });
});
