import { readdirSync, statSync, truncateSync } from 'node:fs';
import module from 'node:module';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { keelson } from '../support/cli.js';
import { tempFolder } from '../support/files.js';

const MANIFEST = 'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: settings}\n';

function project() {
  const cwd = tempFolder({ 'app.yaml': MANIFEST });
  const cache = tempFolder();
  const synth = (env = {}) =>
    keelson(['synth', '--stdout', '-f', 'app.yaml'], { cwd, env: { XDG_CACHE_HOME: cache, ...env } });
  const kept = () =>
    readdirSync(cache, { recursive: true, encoding: 'utf8' })
      .map((name) => join(cache, name))
      .filter((path) => statSync(path).isFile());
  return { cwd, synth, kept };
}

describe.skipIf('enableCompileCache' in module)('the code cache of Node 20', () => {
  test('is written by the first run, and only read by the second', async () => {
    const { synth, kept } = project();
    const first = await synth();
    const written = kept().map((file) => statSync(file).mtimeMs);
    expect(written.length).toBeGreaterThan(5);
    expect(first.stdout).toContain('name: settings');
    expect(await synth()).toEqual(first);
    expect(kept().map((file) => statSync(file).mtimeMs)).toEqual(written);
  });

  test('changes no result when its files are cut short, or when it cannot be made', async () => {
    const { cwd, synth, kept } = project();
    const first = await synth();
    for (const file of kept()) truncateSync(file, Math.floor(statSync(file).size / 2));
    expect(await synth()).toEqual(first);
    expect(await synth({ XDG_CACHE_HOME: join(cwd, 'app.yaml') })).toEqual(first);
  });

  test('can be switched off', async () => {
    const { synth, kept } = project();
    expect((await synth({ NODE_DISABLE_COMPILE_CACHE: '1' })).code).toBe(0);
    expect(kept()).toEqual([]);
  });
});
