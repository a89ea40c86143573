import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { PACKAGES } from '../../../src/core/cue/library/packages.js';
import { parseJson } from '../../../src/core/objects/json.js';
import { ROOT } from '../../support/cli.js';
import { FAILS, ours } from './support.js';

const FOLDER = join(import.meta.dirname, 'cases');

/** A case is a program, and after `=>` what `cue export` 0.16 gives for it. */
describe.each(readdirSync(FOLDER))('%s', (file) => {
  const cases = readFileSync(join(FOLDER, file), 'utf8').trim().split('\n\n');
  it.each(cases.map((text) => text.split('\n=> ')))('%s', (program, expected) => {
    expect(ours(program)).toEqual(expected === FAILS ? FAILS : parseJson(expected));
  });
});

it('keeps + and * on lists, which stored definitions use', () => {
  expect(ours('a: [1] + [for x in [2] {x}], b: 2 * [0]')).toEqual({ a: [1, 2], b: [0, 0] });
});

it('lets the closing quotes of a multi-line string follow text, as stored definitions do', () => {
  expect(ours('a: """\nif x {\n  \\(1)\n}"""')).toEqual({ a: 'if x {\n  1\n}' });
});

it('reads multi-line strings alike with either line ending', () => {
  const text = 'n: 1\na: """\n\tone \\(n)\n\n\t  two\n\t"""\nb: #"""\n  \\(n) \\#(n)\n  """#\n';
  const expected = { n: 1, a: 'one 1\n\n  two', b: '\\(n) 1' };
  expect([ours(text), ours(text.replaceAll('\n', '\r\n'))]).toEqual([expected, expected]);
});

it('documents exactly the library that there is', () => {
  const page = readFileSync(join(ROOT, 'docs/cue.md'), 'utf8');
  const section = page.slice(page.indexOf('## Library'), page.indexOf('## Not supported'));
  const rows = Array.from(section.matchAll(/^\| `(.+)` +\| (.+?) +\|$/gm), ([, path, names]) => [
    path,
    names,
  ]);
  expect(rows).toEqual([...PACKAGES].map(([path, members]) => [path, Object.keys(members).join(', ')]));
});
