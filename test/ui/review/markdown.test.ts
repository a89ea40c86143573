import fc from 'fast-check';
import { marked } from 'marked';
import { describe, expect, test } from 'vitest';
import { prose } from '../../../src/ui/review/escape.js';
import { toMarkdown } from '../../../src/ui/review/markdown.js';
import { configMap, object, reading, reviewObjects, service, workload } from '../../core/review/support.js';

const markdownOf = async (before, after) => toMarkdown(await reviewObjects(before, after));
const withoutCode = (html) => html.replace(/<code[^>]*>.*?<\/code>/gs, '');

test('the answers come in their order, with a picture of the impact', async () => {
  const web = (image) => workload('web', { container: { ...reading('mode'), image } });
  const markdown = await markdownOf(
    [configMap('settings', { mode: 'a' }), web('a'), service('web'), object('v1', 'Namespace', 'old')],
    [configMap('settings', { speed: 'a' }), web('b'), service('web')],
  );
  expect(markdown.match(/^#.*/gm)).toEqual([
    '## ❌ Keelson: 1 new error, 1 dangerous change, 1 restart, 3 changed objects',
    '### What breaks',
    '### What is dangerous',
    '### What restarts',
    '### What changes',
  ]);
  expect(markdown).toContain('Deployment/web</code> | <code>image</code> | <code>default/Service/web');
  expect(markdown).toContain('containers[name=main].image: "a" -> "b"');
  expect(markdown).toMatch(/```mermaid\nflowchart LR\n.*Deployment\/web \(broken\)/);
  expect(marked.parse(markdown)).toContain('<table>');
});

describe("users' text stays text", () => {
  const PIECES = [
    '<img src=x>',
    '[a](b)',
    '@team',
    '#12',
    '`',
    '```',
    '\n',
    ' ',
    '*',
    '_',
    '|',
    '\\',
    'www.a.com',
    'a',
    '"',
    '(',
    '.',
    '</details>',
    '~~',
    '&lt;',
  ];
  const MARKUP = /<(?!\/?p>)|@|#12/;

  test('in a sentence', () => {
    const texts = fc.array(fc.constantFrom(...PIECES), { maxLength: 12 }).map((pieces) => pieces.join(''));
    const isText = (text) => !MARKUP.test(withoutCode(marked.parse(`x ${prose(text)}`)));
    fc.assert(fc.property(texts, isText), { seed: 1, numRuns: 3000 });
  });

  test('in names, keys and values', async () => {
    const text = PIECES.join('');
    const markdown = await markdownOf(
      [],
      [
        configMap(text, { [text]: `${text}\n\`\`\`\n${text}` }),
        workload('web', { container: reading(text) }),
        configMap('settings', {}),
      ],
    );
    const html = withoutCode(marked.parse(markdown));
    expect(html).not.toMatch(/<img|<a |@team|#12/);
    expect(html.split('</details>')).toHaveLength(html.split('<details').length);
  });
});

describe('a review that is too long for a comment', () => {
  const many = (amount, make) => Array.from({ length: amount }, (_, index) => make(`item-${index}`));
  const files = many(60, (name) => configMap(name, { file: `${name} says a great deal\n`.repeat(100) }));
  const readers = (amount) => many(amount, (name) => workload(name, { container: reading('absent') }));

  test('drops fields, keeps every finding and change, and says so', async () => {
    const markdown = await markdownOf([], [...files, configMap('settings', {}), ...readers(20)]);
    expect(markdown.length).toBeLessThanOrEqual(65_536);
    expect(markdown.match(/^- ❌/gm)).toHaveLength(20);
    expect(markdown.match(/<b>create/g)).toHaveLength(81);
    expect(markdown).toMatch(/leaves out the fields of \d+ changes\./);
  });

  test('drops findings last', async () => {
    const markdown = await markdownOf([], [configMap('settings', {}), ...readers(600)]);
    expect(markdown.length).toBeLessThanOrEqual(65_536);
    expect(markdown).toContain(`leaves out ${600 - markdown.match(/^- ❌/gm).length} findings`);
    expect(markdown).not.toContain('```diff');
  });
});
