import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { make } from '../core/graph/fixtures.js';
import { savePage, soon, useBrowser } from '../support/browser.js';
import { missing } from '../support/programs.js';
import { mounting, PASSWORD_ANYHOW, SHOP, within } from './fixtures.js';
import { TRAFFIC } from './traffic-fixture.js';

const IN_SHOP = '#/?namespace=shop';

describe.skipIf(missing('chromium'))('graph --format html', () => {
  const open = useBrowser();

  test('goes down and up the three levels, by mouse, keys and the back button', async () => {
    const tab = await open(await savePage(SHOP));
    expect(await tab.boxes()).toEqual(['1 object ops', '✕ 8 objects · 1 finding shop']);
    expect((await tab.drawing()).arrows).toEqual(['ops > shop']);
    await tab.clickBox('shop');
    await soon(() => tab.list('Workloads')).toEqual([
      'api Deployment · in shop',
      'mailer Deployment · in shop',
    ]);

    await tab.press('Enter');
    expect(await tab.crumbs()).toEqual(['All namespaces', 'shop']);
    expect(await tab.boxes()).toEqual([
      'ConfigMap leftover',
      'Deployment api',
      'HTTPRoute · in ops status',
      'Ingress door',
      'ReferenceGrant for-ops',
      'Secret login',
      'Service front',
      '✕ ConfigMap · missing templates',
      '✕ Deployment mailer',
    ]);

    await tab.clickBox('Deployment api', 2);
    await soon(() => tab.crumbs()).toEqual(['All namespaces', 'shop', 'Deployment api']);
    expect(await tab.page.title()).toBe('api · Keelson');
    expect((await tab.drawing()).arrows.sort()).toEqual([
      'api > login',
      'api-1 > api',
      'door > front',
      'front > api',
      'status > front',
    ]);

    await tab.press('u', 'u');
    expect(await tab.crumbs()).toEqual(['All namespaces']);
    await tab.page.goBack();
    await soon(() => tab.crumbs()).toEqual(['All namespaces', 'shop']);
    await tab.page.reload();
    expect(await tab.boxes('chosen')).toEqual(['Deployment api']);
  });

  test('opens a lone namespace at once, or what --level and --root name', async () => {
    const lone = within('shop', mounting('api'));
    const crumbsWith = async (...flags: string[]) => (await open(await savePage(lone, ...flags))).crumbs();
    expect(await crumbsWith()).toEqual(['All namespaces', 'shop']);
    expect(await crumbsWith('--level', 'cluster')).toEqual(['All namespaces']);
    expect(await crumbsWith('--root', 'deploy/api')).toEqual(['All namespaces', 'shop', 'Deployment api']);
  });

  test('hides a role on request, but never what is faulty', async () => {
    const tab = await open((await savePage(SHOP)) + IN_SHOP);
    for (const role of ['Config', 'Routing', 'Other']) await tab.page.getByLabel(role).uncheck();
    expect(await tab.boxes()).toEqual([
      'Deployment api',
      '✕ ConfigMap · missing templates',
      '✕ Deployment mailer',
    ]);
  });

  test("shows an object's details and neighbours, and follows them", async () => {
    const tab = await open((await savePage(SHOP)) + IN_SHOP);
    await tab.clickBox('Secret login');
    await soon(() => tab.texts('h2')).toEqual(['login']);
    expect(await tab.texts('dd')).toEqual(['shop', 'v1', expect.stringMatching(/^app\.json:\d+/)]);
    expect(await tab.list('Labels')).toEqual(['tier=data']);
    expect(await tab.list('Used by')).toEqual([
      'api Deployment spec.template.spec.containers[0].env[0].valueFrom.secretKeyRef.name',
    ]);
    expect(await tab.boxes('near')).toEqual(['Deployment api', 'Secret login']);
    expect(await tab.boxes('dim')).toHaveLength(7);

    await tab.follow('api Deployment');
    await soon(() => tab.list('Uses')).toContainEqual(expect.stringMatching(/^login Secret/));
    await tab.press('Escape');
    expect(await tab.boxes('dim')).toEqual([]);
    expect(await tab.list('Unused')).toEqual(['leftover ConfigMap']);
  });

  test('moves the selection with the arrow keys', async () => {
    const tab = await open(`${await savePage(SHOP)}${IN_SHOP}&selected=shop/Service/front`);
    await tab.press('ArrowRight', 'ArrowRight');
    expect(await tab.boxes('chosen')).toEqual(['Secret login']);
  });

  test('searches as one types, and opens a match', async () => {
    const tab = await open((await savePage(SHOP)) + IN_SHOP);
    await tab.press('/', 'a', 'p', 'i');
    expect(await tab.list('Matches')).toEqual(['api Deployment', 'api-1 ReplicaSet']);
    await tab.search('tier=data');
    expect(await tab.boxes('near')).toEqual(['Secret login']);
    await tab.search('nothing');
    expect(await tab.texts('aside')).toEqual(['No object has that in its id or labels.']);
    await tab.search('ns:ops kind:http');
    await tab.press('Enter');
    await soon(() => tab.texts('h2')).toEqual(['status']);

    await tab.search('api');
    await tab.press('ArrowDown', 'ArrowDown', 'Enter');
    await soon(() => tab.crumbs()).toEqual(['All namespaces', 'shop', 'ReplicaSet api-1']);
  });

  test('highlights a blast radius at every level', async () => {
    const tab = await open(`${await savePage(SHOP)}${IN_SHOP}&selected=shop/Secret/login`);
    await tab.follow('Blast radius');
    await soon(() => tab.list('Affected')).toEqual([
      'api Deployment · 1 step',
      'api-1 ReplicaSet · 2 steps',
      'front Service · 2 steps',
      'status HTTPRoute · in ops · 3 steps',
      'door Ingress · 3 steps',
    ]);
    expect(await tab.boxes('hit')).toHaveLength(5);
    expect(await tab.boxes('dim')).toContain('✕ Deployment mailer');
    await tab.follow('Open');
    await soon(() => tab.boxes('hit')).toContain('ReplicaSet api-1');
    await tab.follow('All namespaces');
    await soon(() => tab.boxes('hit')).toHaveLength(2);
    await tab.press('b');
    expect(await tab.boxes('hit')).toEqual([]);
  });

  test('lists findings, at their holders and at what they miss', async () => {
    const finding = expect.stringMatching(/^error: Deployment "mailer".*"templates".* app\.json:\d+/);
    const tab = await open(`${await savePage(SHOP)}#/?namespace=ops`);
    expect(await tab.list('Findings')).toEqual([]);
    await tab.follow('1 finding');
    await soon(() => tab.list('Findings')).toEqual([finding]);
    await tab.follow('error:');
    await soon(() => tab.texts('h2')).toEqual(['mailer']);
    await tab.clickBox('missing templates');
    await soon(() => tab.texts('h2')).toEqual(['templates']);
    expect(await tab.list('Findings')).toEqual([finding]);
  });

  test("follows the system's theme, in the drawing too, until told otherwise", async () => {
    const { page } = await open(await savePage(SHOP), { colorScheme: 'dark' });
    const inks = () => {
      return page.locator('#canvas').evaluate((canvas) => {
        const drawn = canvas._cyreg.cy.nodes('.box').style('color');
        return [getComputedStyle(canvas).color.replaceAll(' ', ''), drawn];
      });
    };
    expect(await inks()).toEqual(['rgb(232,237,244)', 'rgb(232,237,244)']);
    await page.getByLabel('light and dark').click();
    expect(await inks()).toEqual(['rgb(17,24,39)', 'rgb(17,24,39)']);
    await page.reload();
    expect(await inks()).toEqual(['rgb(17,24,39)', 'rgb(17,24,39)']);
  });

  test('shows the ways into and out of a workload, and draws each the way that traffic flows', async () => {
    const crowd = within(
      'shop',
      ...Array.from({ length: 40 }, (_, index) => make('ConfigMap', `map-${index}`)),
    );
    const tab = await open(
      `${await savePage([...TRAFFIC, ...crowd])}${IN_SHOP}&selected=shop/Deployment/api`,
    );
    const entrances = ['v1.shop.example.com > api', 'orders > api', 'public > api'];
    expect((await tab.drawing()).arrows).toEqual(expect.arrayContaining(entrances));
    expect(await tab.list('Traffic in')).toContainEqual(
      expect.stringMatching(
        /^api.example.com\/v1 public.*Gateway.*HTTPRoute.*Service · port 80 .*port 8080$/,
      ),
    );
    expect(await tab.list('Traffic out')).toEqual([
      expect.stringContaining('blocked by NetworkPolicy db-clients'),
    ]);

    await tab.press('Enter');
    const { arrows, labels } = await tab.drawing();
    expect(arrows).toEqual(expect.arrayContaining([...entrances, 'api > db', 'db > db']));
    expect(labels).toEqual(expect.arrayContaining(['api: api.example.com/v1\nport 80', 'api: port 8080']));

    await tab.page.evaluate(() => location.assign('#/?root=shop/Deployment/db&selected=shop/Deployment/db'));
    await soon(() => tab.list('NetworkPolicies')).toEqual([
      expect.stringContaining('Allows ingress from Pods with app=web in this namespace, on TCP 8080.'),
    ]);
    expect((await tab.drawing()).arrows).toEqual(
      expect.arrayContaining(['web > db-clients', 'db-clients > db']),
    );
  });

  test('filters the findings by check and severity, and copies a location', async () => {
    const tab = await open(await savePage([...TRAFFIC, ...within('shop', mounting('mailer', 'templates'))]));
    await tab.follow(/\d findings/);
    await tab.follow(/^network \d/);
    await soon(() => tab.list('Findings')).toEqual([expect.stringContaining('network/blocked')]);
    await tab.follow(/^error 0/);
    await soon(() => tab.list('Findings')).toEqual([]);
    await tab.follow(/^references 1/);
    await soon(() => tab.list('Findings')).toEqual([expect.stringContaining('"templates"')]);

    await tab.page.getByRole('button', { name: /^Copy/ }).click();
    await tab.press('/', 'ControlOrMeta+v');
    expect(await tab.page.getByRole('searchbox').inputValue()).toMatch(/^app\.json:\d+:\d+$/);
  });

  test('keeps a blast radius through a double click, and check boxes to their namespace', async () => {
    const objects = [...SHOP, ...within('ops', make('ConfigMap', 'notes'))];
    const tab = await open(`${await savePage(objects)}${IN_SHOP}&selected=shop/Secret/login&blast=on`);
    await tab.clickBox('Deployment api', 2);
    await soon(() => tab.crumbs()).toEqual(['All namespaces', 'shop', 'Deployment api']);
    expect(await tab.list('Affected')).toHaveLength(5);

    await tab.press('u');
    await tab.page.getByLabel('Config').uncheck();
    await tab.press('u');
    await tab.clickBox('ops', 2);
    await soon(() => tab.boxes()).toContain('ConfigMap notes');
    expect(await tab.list('Affected')).toHaveLength(5);
    await tab.search('kind:cm ns:ops');
    expect(await tab.list('Matches')).toEqual(['notes ConfigMap']);
  });

  test('opens with captions that can be read, and fits again when the window changes', async () => {
    const tab = await open((await savePage(TRAFFIC)) + IN_SHOP);
    const captionPixels = await tab.page.locator('#canvas').evaluate(({ _cyreg: { cy } }) => {
      return cy.nodes('.caption').numericStyle('font-size') * cy.zoom();
    });
    expect(captionPixels).toBeGreaterThanOrEqual(11);
    await soon(() => tab.texts('#out-of-sight')).toEqual([expect.stringMatching(/^\d+ out of sight$/)]);
    await tab.press('0');
    await soon(() => tab.texts('#out-of-sight')).toEqual(['']);
    await tab.page.setViewportSize({ width: 900, height: 600 });
    const rightmost = async () => Math.max(...(await tab.drawing()).boxes.map(({ x }) => x));
    await soon(rightmost).toBeLessThan(540);
  });

  test('is one file, with its licences and no Secret value, that asks for nothing', async () => {
    const url = await savePage(SHOP);
    const tab = await open(url);
    await tab.search('login');
    await tab.press('Enter', 'b');
    expect(tab.requests).toEqual([url]);
    const html = readFileSync(new URL(url), 'utf8');
    expect(html).not.toMatch(PASSWORD_ANYHOW);
    expect(html).toMatch(/dagre [\d.]+ \(MIT\)\s+Copyright.*cytoscape [\d.]+ \(MIT\)\s+Copyright/s);
  });

  test.each([
    '</script><img src=x onerror=alert(1)>',
    '<!--<script>"\'&amp; $& $` #?%=\u2028名',
    '__proto__',
  ])('shows %j as text', async (text) => {
    const metadata = { name: text, namespace: text, labels: { [text]: text } };
    const objects = [make('ConfigMap', ''), mounting('', text, `${text}2`)];
    const tab = await open(await savePage(objects.map((object) => ({ ...object, metadata }))));
    const spaced = text.replace(/\s/g, ' ');
    // No such name is valid, so the box has the mark of an error.
    expect(await tab.boxes()).toContain(`✕ ConfigMap ${text}`);
    expect(await tab.list('Findings')).toContainEqual(expect.stringContaining('does not exist'));
    await tab.search(`kind:configmap ${text}`);
    await tab.press('Enter');
    await soon(() => tab.list('Labels')).toEqual([`${spaced}=${spaced}`]);
    await tab.press('b', 'Enter');
    expect(await tab.crumbs()).toEqual(['All namespaces', spaced, `ConfigMap ${spaced}`]);
    expect(await tab.boxes('hit')).toHaveLength(2);
    expect(await tab.page.locator('img, script').count()).toBe(2);
    expect(tab.requests).toHaveLength(1);
  });

  test('at 10,000 objects draws the faulty first, says what it left out, and reaches the rest', async () => {
    const apps = Array.from({ length: 5000 }, (_, index) => [
      mounting(`app-${index}`, `map-${index}`, 'shared'),
      make('ConfigMap', index === 4321 ? 'shared' : `map-${index}`),
    ]);
    const tab = await open(await savePage(apps.flat()));
    expect(await tab.boxes()).toHaveLength(300);
    expect(await tab.boxes('error')).toEqual(['✕ ConfigMap · missing map-4321', '✕ Deployment app-4321']);
    expect(await tab.texts('#shortfall')).toEqual([expect.stringContaining('9,701 more')]);
    await tab.page.getByRole('button', { name: 'Show more' }).click();
    expect(await tab.list('In this view')).toHaveLength(200);

    await tab.search('shared');
    await tab.press('Enter');
    await soon(() => tab.texts('h3')).toEqual(['Used by 5,000']);
    await tab.press('Enter');
    expect(await tab.boxes()).toEqual([
      'ConfigMap shared',
      'Deployment × 4,999 app-*',
      '✕ Deployment app-4321',
    ]);
  });
});
