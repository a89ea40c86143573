import { join } from 'node:path';
import { expect, test } from 'vitest';
import { filesUnder } from '../core/synth/project.js';
import { keelson } from '../support/cli.js';
import { tempFolder } from '../support/files.js';

test.each(['constructs', 'appfile', 'devfile'])(
  'the %s starter passes synth and graph check',
  async (starter) => {
    const parent = tempFolder();
    expect((await keelson(['init', starter, '-o', 'My Shop', '--json'], { cwd: parent })).json.name).toBe(
      'my-shop',
    );
    const cwd = join(parent, 'My Shop');
    expect(await keelson(['synth'], { cwd })).toMatchObject({
      code: 0,
      stdout: 'dist/my-shop.k8s.yaml\n',
      stderr: expect.stringMatching(/^Wrote \d objects/),
    });
    expect((await keelson(['graph', 'check', '--json'], { cwd })).json.findings).toEqual([]);
  },
);

test('if one file exists, none is written', async () => {
  const cwd = tempFolder({ 'main.ts': 'mine' });
  expect(await keelson(['init'], { cwd })).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/^main\.ts: error/),
  });
  expect(filesUnder(cwd)).toEqual({ 'main.ts': 'mine' });
});

test('a name that no object could have is refused', async () => {
  const { json } = await keelson(['init', '--name', "a'b", '--json'], { cwd: tempFolder() });
  expect(json.error.code).toBe('init/name');
});
