import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { writeYamlStream } from '../../src/core/objects/yaml/write.js';
import { make } from '../core/graph/fixtures.js';
import { soon, useBrowser } from '../support/browser.js';
import { tempFolder, writeFiles } from '../support/files.js';
import { missing } from '../support/programs.js';
import { serveCli, serveObjects } from '../support/serve.js';
import { mounting, PASSWORD_ANYHOW, SHOP, within } from './fixtures.js';

const MENDED = [...SHOP, ...within('shop', make('ConfigMap', 'templates'))];

describe.skipIf(missing('chromium'))('the page of graph serve', () => {
  const open = useBrowser();

  test('follows saved files, and keeps the selection, the zoom and the last good graph', async () => {
    const cwd = tempFolder({ 'app.yaml': writeYamlStream(SHOP) });
    const { url } = await serveCli(['-f', 'app.yaml'], { cwd });
    const tab = await open(`${url}/#/?namespace=shop&selected=shop/Deployment/mailer`);
    await soon(() => tab.texts('#connection, #findings')).toEqual(['Live', '1 finding']);
    await tab.press('-');
    const { viewport } = await tab.drawing();

    writeFiles(cwd, { 'app.yaml': writeYamlStream(MENDED) });
    await soon(() => tab.texts('#findings')).toEqual(['No findings']);
    expect(await tab.boxes('near')).toEqual(['ConfigMap templates', 'Deployment mailer']);
    expect((await tab.drawing()).viewport).toEqual(viewport);

    writeFiles(cwd, { 'app.yaml': 'kind: [' });
    await soon(() => tab.list('Notices')).toEqual([
      expect.stringMatching(/last graph that loaded. app.yaml:1/),
    ]);
    expect(await tab.boxes()).toContain('ConfigMap templates');
  });

  test('says since when it is stale while its folder is gone, and follows the folder that comes back', async () => {
    const cwd = tempFolder({ 'deploy/k8s/app.yaml': writeYamlStream([mounting('old')]) });
    const tab = await open((await serveCli(['-f', 'deploy/k8s'], { cwd })).url);
    await soon(() => tab.texts('#connection')).toEqual(['Live']);
    rmSync(join(cwd, 'deploy'), { recursive: true });
    await soon(() => tab.texts('#connection')).toEqual([expect.stringMatching(/^Stale since \d/)]);
    writeFiles(cwd, { 'deploy/k8s/app.yaml': writeYamlStream([mounting('new')]) });
    await soon(() => tab.boxes()).toEqual(['Deployment new']);
    await soon(() => tab.texts('#connection')).toEqual(['Live']);
  });

  test('stops saying Live when the server falls silent with its connection open', async () => {
    const cwd = tempFolder({ 'app.yaml': writeYamlStream(SHOP) });
    const { url, child } = await serveCli(['-f', 'app.yaml'], { cwd });
    const tab = await open(url);
    await soon(() => tab.texts('#connection')).toEqual(['Live']);
    child.kill('SIGSTOP');
    await soon(() => tab.texts('#connection')).toEqual([expect.stringMatching(/^Offline since \d/)]);
    child.kill('SIGCONT');
    await soon(() => tab.texts('#connection')).toEqual(['Live']);
  });

  test('switches between environments, follows each, and says why one does not load', async () => {
    const cwd = tempFolder({
      'keelson.yaml':
        'environments: {dev: {sources: [dev]}, prod: {sources: [prod]}, test: {sources: [test]}}',
      'dev/app.yaml': writeYamlStream([mounting('small')]),
      'prod/app.yaml': writeYamlStream([mounting('large')]),
      'test/app.yaml': 'kind: [',
    });
    const tab = await open((await serveCli([], { cwd })).url);
    async function switchTo(name: string) {
      await tab.page.getByLabel('Environment').selectOption(name);
      await tab.page.waitForURL(new RegExp(`environment=${name}`));
    }
    await soon(() => tab.boxes()).toEqual(['Deployment small']);
    await switchTo('prod');
    await soon(() => tab.boxes()).toEqual(['Deployment large']);
    writeFiles(cwd, { 'prod/app.yaml': writeYamlStream([mounting('larger')]) });
    await soon(() => tab.boxes()).toEqual(['Deployment larger']);
    await switchTo('test');
    await soon(() => tab.list('Notices')).toContainEqual(expect.stringContaining('test/app.yaml:1'));
  });

  test('hides a role in the latest graph, after an update that left the check boxes as they were', async () => {
    const cwd = tempFolder({ 'app.yaml': writeYamlStream([mounting('old')]) });
    const tab = await open((await serveCli(['-f', 'app.yaml'], { cwd })).url);
    await soon(() => tab.texts('#connection')).toEqual(['Live']);
    writeFiles(cwd, { 'app.yaml': writeYamlStream([mounting('new')]) });
    await soon(() => tab.boxes()).toEqual(['Deployment new']);
    await tab.page.getByLabel('Workloads').uncheck();
    await tab.page.getByLabel('Workloads').check();
    expect(await tab.boxes()).toEqual(['Deployment new']);
  });

  test('says when the server is away, and catches up when it is back', async () => {
    const cwd = tempFolder({ 'app.yaml': writeYamlStream(SHOP) });
    const first = await serveCli(['-f', 'app.yaml'], { cwd });
    const tab = await open(first.url);
    await soon(() => tab.texts('#connection')).toEqual(['Live']);
    first.child.kill();
    await first.finished;
    await soon(() => tab.texts('#connection, #findings')).toEqual([
      expect.stringMatching(/^Offline since \d/),
      '1 finding',
    ]);

    writeFiles(cwd, { 'app.yaml': writeYamlStream(MENDED) });
    await serveCli(['-f', 'app.yaml', '--port', new URL(first.url).port], { cwd });
    await soon(() => tab.texts('#connection, #findings')).toEqual(['Live', 'No findings']);
  });

  test('asks for the token until it is right, and keeps it out of addresses', async () => {
    const token = 'a+b/c=d?e>f~g-0123456789';
    const tab = await open((await serveObjects(SHOP, { token })).url);
    const type = async (text: string) => {
      await tab.page.getByLabel("The server's token").fill(text);
      await tab.press('Enter');
    };
    await type('wrong');
    await tab.page.getByText('did not accept').waitFor();
    expect(await tab.boxes()).toEqual([]);
    await tab.press('Escape', 'Escape');
    await type(` ${token} `);
    await soon(() => tab.texts('#connection, #findings')).toEqual(['Live', '1 finding']);
    await tab.page.reload();
    await soon(() => tab.texts('#connection')).toEqual(['Live']);
    expect([...tab.requests, tab.page.url()].join()).not.toContain('0123456789');
  });

  test('calls only its own server, which sends no Secret value', async () => {
    const { url, get } = await serveObjects(SHOP);
    const tab = await open(url);
    await soon(() => tab.texts('#connection')).toEqual(['Live']);
    const watch = `${url.replace('http', 'ws')}/api/v1/watch`;
    expect(new Set(tab.requests)).toEqual(new Set([`${url}/`, `${url}/page.json`, watch]));
    const { text } = await get('/page.json');
    expect(text).toContain('shop/Secret/login');
    expect(text).not.toMatch(PASSWORD_ANYHOW);
  });
});
