import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { configMap, object, reading, repository, workload, yaml } from '../core/review/support.js';
import { keelson } from '../support/cli.js';

const login = (password) => yaml(object('v1', 'Secret', 'login', { stringData: { password } }));
const base = {
  'web.yaml': yaml(workload('web', { container: reading('mode') })),
  'settings.yaml': yaml(configMap('settings', { mode: 'a' })),
  'login.yaml': login('first-password'),
};
const diff = (cwd, ...args) => keelson(['diff', '--base', 'main', '-f', '.', ...args], { cwd });

test.each(['text', 'json', 'markdown', 'github', 'sarif'])(
  '%s has the finding and the danger, and no Secret value',
  async (format) => {
    const cwd = repository(base, {
      'settings.yaml': yaml(configMap('settings', {})),
      'login.yaml': login('second-password'),
    });
    const { code, stdout, stderr } = await diff(cwd, '--format', format);
    expect({ code, stderr }).toEqual({ code: 1, stderr: '' });
    expect(stdout).toContain('needs the key');
    expect(stdout).toContain('nothing restarts');
    expect(stdout).not.toMatch(/-password|Zmlyc3Qt|c2Vjb25k/);
  },
);

test('changes alone pass, unless --exit-code is given', async () => {
  expect(await diff(repository(base), '--exit-code')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('No changes'),
  });
  const cwd = repository(base, { 'login.yaml': login('second-password') });
  expect(await diff(cwd, '--exit-code')).toMatchObject({ code: 3 });
  expect(await diff(cwd, '--output', 'review.md')).toMatchObject({ code: 0, stdout: '' });
  expect(readFileSync(join(cwd, 'review.md'), 'utf8')).toContain('! data.password: "***" -> "***"');
});

test('keelson.yaml can fold fields', async () => {
  const edits = {
    'keelson.yaml': 'version: 1\nsources: [login.yaml]\nfold: ["Secret:data"]',
    'login.yaml': login('other'),
  };
  const { json } = await diff(repository({ 'login.yaml': base['login.yaml'] }, edits), '--json');
  expect(json.changes).toMatchObject([{ fields: [], folded: 1 }]);
});
