import { expect, test } from 'vitest';
import { fieldLines } from '../../src/ui/fields.js';

const lines = (before, after) =>
  fieldLines({ path: 'data.a', before, after }).map(({ sign, text }) => `${sign} ${text}`);
const long = (middle) => `${'left,'.repeat(100)}${middle}${',right'.repeat(100)}`;

test('a short change takes one line', () => {
  expect(lines('x', 2n ** 60n)).toEqual(['~ data.a: "x" -> 1152921504606846976']);
});

test.each([
  ['value', long],
  ['line of a file', (middle) => `first\n${long(middle)}\nlast\n`],
])('a long %s shows the part that changed', (_name, text) => {
  const shown = lines(text('smallish'), text('enormous'));
  expect(shown).toContainEqual(expect.stringMatching(/^- +….{30}smallish.{30}…$/));
  expect(shown).toContainEqual(expect.stringMatching(/^\+ +….{30}enormous.{30}…$/));
});

test('a file is compared line by line', () => {
  const file = (sixth) => `1\n2\n3\n4\n5\n${sixth}\n7\n8\n9\n`;
  expect(lines(file('old'), file('new\u001b'))).toEqual([
    '~ data.a:',
    '    4',
    '    5',
    '-   old',
    '+   new\\u001b',
    '    7',
    '    8',
  ]);
});

test('a long list shows the items that changed', () => {
  const flags = Array.from({ length: 20 }, (_, index) => `flag${index}`);
  const changed = lines(flags, [...flags, 'verbose']).filter((line) => /^[+-]/.test(line));
  expect(changed).toEqual(['+   - verbose']);
});
