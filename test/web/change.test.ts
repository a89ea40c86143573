import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { configMap, object, reading, repository, service, workload, yaml } from '../core/review/support.js';
import { soon, useBrowser } from '../support/browser.js';
import { keelson } from '../support/cli.js';
import { missing } from '../support/programs.js';
import { PASSWORD, PASSWORD_ANYHOW } from './fixtures.js';

const login = (password: string) => object('v1', 'Secret', 'login', { stringData: { password } });
const web = workload('web', { container: reading('mode') });
const BEFORE = yaml(
  configMap('settings', { mode: 'a' }),
  web,
  service('web'),
  login('old'),
  workload('apart'),
);
const AFTER = yaml(
  configMap('settings', { style: 'a' }),
  web,
  workload('mailer'),
  login(PASSWORD),
  workload('apart'),
);

describe.skipIf(missing('chromium', 'git'))('diff --format html', () => {
  const open = useBrowser();

  test('marks the change on the graph of each environment, in one file that asks for nothing', async () => {
    const project = 'environments: {dev: {sources: [dev]}, prod: {sources: [prod]}}';
    const cwd = repository(
      { 'keelson.yaml': project, 'dev/app.yaml': BEFORE, 'prod/app.yaml': BEFORE },
      { 'dev/app.yaml': AFTER, 'prod/more.yaml': yaml(configMap('extra', {})) },
    );
    const { code, stderr } = await keelson(['diff', '--base', 'main', '--output', 'change.html'], { cwd });
    expect(code, stderr).toBe(1);
    const file = join(cwd, 'change.html');
    expect(readFileSync(file, 'utf8')).not.toMatch(PASSWORD_ANYHOW);

    const tab = await open(pathToFileURL(file).href);
    expect(await tab.boxes('added')).toEqual(['Deployment · added mailer']);
    expect(await tab.boxes('changed')).toEqual(
      [
        expect.stringContaining('ConfigMap · changed settings'),
        expect.stringContaining('Secret · changed login'),
      ].sort(),
    );
    expect(await tab.boxes('removed')).toEqual([expect.stringContaining('Service · removed web')]);
    expect(await tab.boxes('error')).toEqual(['✕ Deployment web']);
    expect(await tab.boxes()).toHaveLength(5);
    expect((await tab.drawing()).arrows.sort()).toEqual(['web > settings', 'web > web']);
    await tab.clickBox('changed settings');
    await soon(() => tab.texts('pre')).toEqual(['- data.mode: "a" + data.style: "a"']);
    expect(tab.requests).toHaveLength(1);

    await tab.page.getByLabel('Environment').selectOption('prod');
    await tab.page.waitForURL(/environment=prod/);
    await soon(() => tab.boxes()).toEqual(['ConfigMap · added extra']);
  });
});
