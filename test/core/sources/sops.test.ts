import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { render } from '../../../src/core/sources/render.js';
import { tempFolder } from '../../support/files.js';
import { missing } from '../../support/programs.js';
import { chart, sopsKey, useOwnCache, yaml } from './support.js';

const SECRET = {
  apiVersion: 'v1',
  kind: 'Secret',
  metadata: { name: 'db' },
  stringData: { password: 'hunter2' },
};

describe.skipIf(missing('sops', 'age-keygen', 'kustomize', 'helm'))('a SOPS file', () => {
  useOwnCache();

  test.each([
    ['on its own', {}],
    ['in a kustomization', { 'kustomization.yaml': 'resources: [secret.yaml]' }],
  ])('%s shows its keys with no key, and is decrypted to be applied', async (_where, files) => {
    const { key, encrypt } = sopsKey();
    const options = { cwd: tempFolder({ ...files, 'secret.yaml': encrypt(yaml(SECRET)) }), files: ['.'] };
    await expect(render({ ...options, purpose: 'apply' })).rejects.toMatchObject({
      code: 'sops/undecryptable',
      at: { file: 'secret.yaml' },
    });

    vi.stubEnv('SOPS_AGE_KEY', key);
    expect((await render({ ...options, purpose: 'apply' })).resources[0].source.object).toEqual(SECRET);
    expect(existsSync(join(process.env.XDG_CACHE_HOME, 'keelson/rendered'))).toBe(false);

    const [inspected] = (await render(options)).objects;
    expect(inspected.object).toEqual({
      ...SECRET,
      stringData: { password: expect.stringMatching(/^unknownvalue/) },
    });
    expect(inspected.unknownFields).toEqual([['stringData', 'password']]);
  });

  test('is decrypted in a kustomization when PowerShell has saved it as UTF-16', async () => {
    const { key, encrypt } = sopsKey();
    const cwd = tempFolder({ 'kustomization.yaml': 'resources: [secret.yaml]' });
    writeFileSync(join(cwd, 'secret.yaml'), `\uFEFF${encrypt(yaml(SECRET))}`, 'utf16le');
    vi.stubEnv('SOPS_AGE_KEY', key);
    const { resources } = await render({ cwd, files: ['.'], purpose: 'apply' });
    expect(resources[0].source.object).toEqual(SECRET);
  });

  test('may feed a generator or a chart', async () => {
    const { key, encrypt } = sopsKey();
    const cwd = tempFolder({
      ...chart('c'),
      'values.json': encrypt('{"greeting": "private"}', 'values.json'),
      'k/kustomization.yaml': 'secretGenerator: [{name: db, envs: [db.env]}]',
      'k/db.env': encrypt('password=hunter2\n', 'db.env'),
    });
    const options = { cwd, files: ['c', 'k'], values: ['values.json'] };
    expect((await render(options)).objects.map(({ unknownFields }) => unknownFields)).toEqual([
      [['data', 'greeting']],
      [['data', 'password']],
    ]);
    vi.stubEnv('SOPS_AGE_KEY', key);
    const { objects } = await render({ ...options, purpose: 'print' });
    expect(objects.map(({ object }) => object.data)).toMatchObject([
      { greeting: 'private' },
      { password: btoa('hunter2') },
    ]);
  });

  test('is never applied as ciphertext', async () => {
    const stripped = sopsKey()
      .encrypt(yaml(SECRET))
      .replace(/^sops:[\s\S]*/m, '');
    const options = { cwd: tempFolder({ 'secret.yaml': stripped }), files: ['.'], purpose: 'apply' };
    await expect(render(options)).rejects.toMatchObject({ code: 'sops/ciphertext' });
  });
});
