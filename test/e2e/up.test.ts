import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { keelson } from '../support/cli.js';
import { tempFolder } from '../support/files.js';

const APPFILE = 'name: shop\nservices:\n  web:\n    image: nginx\n';

test('--dry-run prints the Application and its objects, with no cluster and no file written', async () => {
  const cwd = tempFolder({ 'vela.yaml': APPFILE });
  const { json } = await keelson(['up', '--dry-run', '--json'], { cwd });
  expect(json).toMatchObject({
    application: { apiVersion: 'core.oam.dev/v1beta1', metadata: { name: 'shop' } },
    objects: [{ kind: 'Deployment', metadata: { name: 'web' } }],
  });
  const { stdout } = await keelson(['up', '--dry-run', '--controller', '--oam-version', 'v1alpha2'], { cwd });
  expect(stdout.match(/^kind: .*/gm)).toEqual(['kind: Application', 'kind: HealthScope']);
  expect(readdirSync(cwd)).toEqual(['vela.yaml']);
});

test.each([
  ['--timeout 5', /duration such as 90s/],
  ['--oam-version v1alpha2', /--controller/],
  ['--dry-run --controller -f map.yaml', /sources have none/],
])('up %s is wrong usage', async (flags, message) => {
  const cwd = tempFolder({
    'vela.yaml': APPFILE,
    'map.yaml': 'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}',
  });
  const result = await keelson(['up', ...flags.split(' ')], { cwd });
  expect(result).toMatchObject({ code: 2, stderr: expect.stringMatching(message) });
});

test('a command that needs no source asks for a name where there is none', async () => {
  const result = await keelson(['status'], { cwd: tempFolder({}) });
  expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining('Add --name') });
});
