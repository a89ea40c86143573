import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type Browser, type BrowserContextOptions, chromium, type Page } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { keelson } from './cli.js';
import { tempFolder } from './files.js';
import { program } from './programs.js';

/** Starts Chromium for the calling suite. What it returns opens an address in a fresh tab. */
export function useBrowser() {
  let browser: Browser;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath: program('chromium') });
  });
  afterAll(() => browser.close());
  return async (url: string, options?: BrowserContextOptions) => {
    const tab = new Tab(await browser.newPage(options));
    await tab.page.goto(url);
    return tab;
  };
}

/** Writes objects out with `graph --format html`, and gives the file's address. */
export async function savePage(items: object[], ...flags: string[]) {
  const cwd = tempFolder({ 'app.json': JSON.stringify({ apiVersion: 'v1', kind: 'List', items }, null, 1) });
  const { code, stderr } = await keelson(['graph', '-f', 'app.json', '-o', 'graph.html', ...flags], { cwd });
  expect(code, stderr).toBe(0);
  return pathToFileURL(join(cwd, 'graph.html')).href;
}

/** The web page in a tab. An uncaught error, a breach of the page's policy or an alert fails the test. */
export class Tab {
  readonly requests: string[] = [];

  constructor(readonly page: Page) {
    const faults: string[] = [];
    page.setDefaultTimeout(60_000);
    page.on('request', (request) => this.requests.push(request.url()));
    page.on('websocket', (socket) => this.requests.push(socket.url()));
    page.on('pageerror', (error) => faults.push(String(error.stack)));
    page.on('dialog', (dialog) => faults.push(dialog.message()));
    page.on('console', (message) => {
      if (message.type() === 'warning' || message.text().includes('Security Policy'))
        faults.push(message.text());
    });
    onTestFinished(async () => {
      await page.close();
      expect(faults).toEqual([]);
    });
  }

  /** The text of each element that a selector finds, with single spaces. */
  async texts(selector: string) {
    const texts = await this.page.locator(selector).allInnerTexts();
    return texts.map((text) => text.replace(/\s+/g, ' ').trim());
  }

  crumbs() {
    return this.texts('nav a');
  }

  /** The rows under a heading of the panel. */
  list(heading: string) {
    return this.texts(`ul[aria-label="${heading}"] li`);
  }

  follow(name: string | RegExp) {
    return this.page.getByRole('link', { name }).first().click();
  }

  async press(...keys: string[]) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  search(query: string) {
    return this.page.getByRole('searchbox').fill(query);
  }

  /** What the canvas holds, read from the Cytoscape instance that its element carries. */
  drawing() {
    return this.page.locator('#canvas').evaluate(({ _cyreg: { cy } }) => {
      const textOf = (box) => {
        const caption = cy.nodes('.caption').filter((node) => node.data('box') === box.id());
        return `${caption.data('label')} ${box.data('label')}`;
      };
      return {
        viewport: { zoom: cy.zoom(), ...cy.pan() },
        boxes: cy
          .nodes('.box')
          .map((box) => ({ text: textOf(box), looks: box.classes(), ...box.renderedPosition() })),
        labels: cy.edges().map((edge) => `${edge.target().data('label')}: ${edge.data('label')}`),
        arrows: cy.edges().map((edge) => `${edge.source().data('label')} > ${edge.target().data('label')}`),
      };
    });
  }

  /** The boxes' captions and titles, sorted. With a look, such as `hit` or `dim`, only those that have it. */
  async boxes(look = 'box') {
    const { boxes } = await this.drawing();
    return boxes.flatMap(({ text, looks }) => (looks.includes(look) ? [text] : [])).sort();
  }

  async clickBox(text: string, clickCount = 1) {
    const position = (await this.drawing()).boxes.find((box) => box.text.endsWith(text));
    if (!position) throw new Error(`No box says "${text}".`);
    await this.page.locator('#canvas').click({ position: { x: position.x, y: position.y }, clickCount });
  }
}

/** `expect`, retried until the page has caught up. */
export function soon<T>(read: () => Promise<T>) {
  return expect.poll(read, { timeout: 60_000 });
}
