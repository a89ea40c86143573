import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { readGenerally } from '../../../src/core/objects/yaml/general.js';
import { Offsets } from '../../../src/core/objects/yaml/positions.js';
import { readQuickly } from '../../../src/core/objects/yaml/quick.js';
import { splitSections } from '../../../src/core/objects/yaml/split.js';
import type { Dialect } from '../../../src/core/objects/yaml/types.js';
import { ROOT } from '../../support/cli.js';

const RUNS = 3000;
const WORDS = [
  'a',
  'name',
  'app.io/x',
  'é',
  '0',
  '12',
  '0644',
  '1e3',
  '-1',
  '1.2.3',
  '512Mi',
  '-1_0.5e+3',
  '0x1F',
  '0o17',
  '-.Inf',
  '.nan',
  'y',
  'No',
  'true',
  'null',
  '~',
];
const ODD = [
  '',
  ' ',
  '  ',
  '\n',
  '\n  ',
  '-',
  '- ',
  ':',
  ': ',
  '#',
  ' #',
  '"',
  "'",
  '\\',
  '[',
  ']',
  '{',
  '}',
  ',',
];
const RARE = ['|', '|-\n', '>', '&a ', '*a', '!', '?', '<<', '=', '%', '---', '...', '.', '__proto__', '\t'];

const piece = fc.constantFrom(...ODD, ...RARE, ...WORDS);
const text = fc.oneof(
  { weight: 6, arbitrary: fc.constantFrom(...WORDS, 'two\n  lines\n', 'one\n\nmore') },
  { weight: 1, arbitrary: fc.array(piece, { maxLength: 4 }).map((pieces) => pieces.join('')) },
);
const key = fc.oneof(
  { weight: 12, arbitrary: fc.constantFrom('a', 'b', 'c', 'name') },
  { weight: 1, arbitrary: text },
);
const { map } = fc.letrec((again) => ({
  value: fc.oneof({ maxDepth: 3 }, text, fc.constantFrom(null, true, 7, 0.5), again('list'), again('map')),
  list: fc.array(again('value'), { maxLength: 3 }),
  map: fc.dictionary(key, again('value'), { minKeys: 1, maxKeys: 3 }),
}));
const style = fc.record({
  indent: fc.integer({ min: 2, max: 4 }),
  indentSeq: fc.boolean(),
  collectionStyle: fc.constantFrom('block', 'block', 'flow'),
  defaultStringType: fc.constantFrom('PLAIN', 'PLAIN', 'QUOTE_SINGLE', 'QUOTE_DOUBLE', 'BLOCK_FOLDED'),
  defaultKeyType: fc.constant('PLAIN'),
  lineWidth: fc.constantFrom(80, 10),
  minContentWidth: fc.constant(0),
});
const edit = fc.record({ where: fc.nat(), removed: fc.nat(2), added: piece });

const written = fc.tuple(map, style).map(([value, options]) => stringify(value, options));
const examples = join(ROOT, 'examples/shop/manifests');
const real = readdirSync(examples)
  .flatMap((name) => splitSections(readFileSync(join(examples, name), 'utf8'), name))
  .map((section) => section.text);

const WRAPPED = 'a:\n  b: "one \n    two: 2\n   # three"\n  c:\n  - "x\n   - y" # z\n';

const ANCHORED = `a: &a
  b: &b one
  c: &c [1, 2]
  name: &name |
    text
b: *a
c:
  <<: *a
  b: two
  d: &d
  - *b
  - <<: *a
    c: *name
d:
  *d
`;

/** YAML as tools and people write it, then damaged a little. */
const documents = fc
  .tuple(
    fc.oneof(written, fc.constantFrom(...real, WRAPPED), fc.constant(ANCHORED)),
    fc.array(edit, { maxLength: 2 }),
  )
  .map(([whole, edits]) => {
    return edits.reduce((yaml, { where, removed, added }) => {
      const at = where % (yaml.length + 1);
      return yaml.slice(0, at) + added + yaml.slice(at + removed);
    }, whole);
  });

function pathsIn(value: unknown): string[][] {
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, item]) => [
    [key],
    ...pathsIn(item).map((path) => [key, ...path]),
  ]);
}

describe.each<Dialect>(['kubectl', 'core'])('in the %s dialect', (dialect) => {
  test('whatever it reads, the general reader reads the same, at the same positions', () => {
    let read = 0;
    const agrees = fc.property(documents, (yaml) => {
      for (const section of splitSections(yaml, 'a.yaml')) {
        const [quickOffsets, offsets] = [new Offsets(), new Offsets()];
        const quick = readQuickly(section.text, { dialect, offsets: quickOffsets });
        if (!quick) continue;
        read++;
        const general = readGenerally(section, { dialect, offsets });
        expect(quick.value).toEqual(general.value);
        for (const path of pathsIn(quick.value)) {
          expect(quickOffsets.find(quick, path, 'value')).toBe(offsets.find(general, path, 'value'));
        }
      }
    });
    fc.assert(agrees, { seed: dialect.length, numRuns: RUNS });
    expect(read).toBeGreaterThan(RUNS / 5);
  });
});

test('reads an ordinary manifest, and says where its content starts', () => {
  const yaml = `---
# a comment

kind: Pod # another
spec:
  containers:
  - image: "nginx:1"
    args: [--port, '80']
    script: |
      one

        two
    resources: {}
`;
  const container = { image: 'nginx:1', args: ['--port', '80'], script: 'one\n\n  two\n', resources: {} };
  const value = { kind: 'Pod', spec: { containers: [container] } };
  expect(readQuickly(yaml, { dialect: 'kubectl' })).toEqual({ value, start: yaml.indexOf('kind') });
});

test('joins the lines of wrapped quotes', () => {
  expect(readQuickly(WRAPPED, { dialect: 'core' })?.value).toEqual({
    a: { b: 'one two: 2 # three', c: ['x - y'] },
  });
});

test('reads anchors and merges, and copies what an alias stands for', () => {
  const { value } = readQuickly(ANCHORED, { dialect: 'kubectl' });
  const a = { b: 'one', c: [1, 2], name: 'text\n' };
  const d = ['one', { ...a, c: 'text\n' }];
  expect(value).toEqual({ a, b: a, c: { ...a, b: 'two', d }, d });
  expect(value.b.c).not.toBe(value.a.c);
});

test('leaves aliases that multiply a document to the general reader', () => {
  const levels = Array.from({ length: 30 }, (_, at) => `a${at + 1}: &a${at + 1}\n- *a${at}\n- *a${at}\n`);
  expect(readQuickly(`a0: &a0 x\n${levels.join('')}`, { dialect: 'kubectl' })).toBeUndefined();
});

test.each(['a: &x [*x]', 'a: 1\na: 2', '__proto__: 1', 'a: !!str 1', `a: ${'['.repeat(10_000)}`])(
  'leaves unusual input %# to the general reader',
  (yaml) => expect(readQuickly(yaml, { dialect: 'kubectl' })).toBeUndefined(),
);
