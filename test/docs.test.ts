import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { marked } from 'marked';
import { expect, test } from 'vitest';

const ROOT = resolve(import.meta.dirname, '..');
const MANUAL = readdirSync(join(ROOT, 'docs'))
  .filter((name) => name.endsWith('.md'))
  .map((name) => `docs/${name}`);

function tokensOf(path: string, type: string) {
  const found = [];
  marked.walkTokens(marked.lexer(readFileSync(path, 'utf8')), (token) => {
    if (token.type === type) found.push(token);
  });
  return found;
}

/** The anchors that GitHub gives the headings of a page. */
function anchorsOf(path: string) {
  return tokensOf(path, 'heading').map(({ text }) =>
    text
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );
}

function localLinksOf(page: string) {
  const path = join(ROOT, page);
  return [...tokensOf(path, 'link'), ...tokensOf(path, 'image')]
    .filter(({ href }) => !/^\w+:/.test(href))
    .map(({ href }) => {
      const [file, anchor] = href.split('#');
      return { href, anchor, target: file ? resolve(dirname(path), file) : path };
    });
}

test.each(['README.md', 'CHANGELOG.md', ...MANUAL])('%s has no dead link', (page) => {
  const dead = localLinksOf(page).filter(
    ({ target, anchor }) => !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor)),
  );
  expect(dead.map(({ href }) => href)).toEqual([]);
});

test('the README leads to every page', () => {
  const linked = localLinksOf('README.md').map(({ target }) => relative(ROOT, target));
  expect(MANUAL.filter((page) => !linked.includes(page))).toEqual([]);
});
