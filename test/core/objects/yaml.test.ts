import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseAllDocuments, stringify } from 'yaml';
import type { UserError } from '../../../src/core/objects/errors.js';
import { parseJson } from '../../../src/core/objects/json.js';
import { LIMITS } from '../../../src/core/objects/limits.js';
import { readDocuments, readOneDocument } from '../../../src/core/objects/yaml/read.js';
import { writeYaml, writeYamlStream } from '../../../src/core/objects/yaml/write.js';
import { run } from '../../support/cli.js';
import { missing, program } from '../../support/programs.js';

const read = (text: string) => readDocuments(text, 'a.yaml').map(({ value }) => value);

function problemsOf(text: string) {
  try {
    readDocuments(text, 'a.yaml');
  } catch (error) {
    return (error as UserError).problems;
  }
  throw new Error('The text was accepted.');
}

const awkwardText = fc.oneof(
  fc.string({ unit: 'binary', maxLength: 8 }),
  fc.string({ unit: fc.constantFrom(...'01789._+-eExXoObB:yYnN~<= \n#"\'\u0085\u2028'), maxLength: 5 }),
);
const { data } = fc.letrec((tie) => ({
  data: fc.oneof(
    { maxDepth: 3 },
    awkwardText,
    fc.integer(),
    fc.boolean(),
    fc.constant(null),
    fc.array(tie('data'), { maxLength: 4 }),
    fc.dictionary(awkwardText, tie('data'), { maxKeys: 4, noNullPrototype: true }),
  ),
}));

describe('documents', () => {
  test.each([
    ['empty documents', '---\n---\n# nothing\n---\na: 1\n---\nnull\n---\n', [{ a: 1 }]],
    ['CRLF', 'a: |\r\n  x\r\n  y\r\n---\r\nb: 2\r\n', [{ a: 'x\ny\n' }, { b: 2 }]],
    ['a directive', '%YAML 1.1\n---\na: 1\n...\n%YAML 1.1\n---\nb: 2\n', [{ a: 1 }, { b: 2 }]],
    ['an end marker with no start after it', 'a: 1\n... # end\nb: 2\n', [{ a: 1 }, { b: 2 }]],
    ['content on the marker line', '--- {a: 1}\n--- {b: 2}\n', [{ a: 1 }, { b: 2 }]],
    ['dashes inside a block', 'a: |\n  ---\n  b\n', [{ a: '---\nb\n' }]],
    [
      'files joined with their byte order marks',
      'a: 1\n---\n\uFEFFb: 2\n\uFEFF---\nc: 3\n',
      [{ a: 1 }, { b: 2 }, { c: 3 }],
    ],
    ['JSON indented with tabs', '{\n\t"a": [\n\t\t1\n\t]\n}\n', [{ a: [1] }]],
    ['a stream of JSON', '{"a": 1}\n{\n  "b": 2\n}\n', [{ a: 1 }, { b: 2 }]],
  ])('reads %s', (_, text, expected) => {
    expect(read(text)).toEqual(expected);
  });

  test('keeps __proto__ and constructor as data', () => {
    const [value] = read('x: &x {__proto__: {polluted: 1}, constructor: 2}\nz: {<<: *x}\n');
    const inner = '{"__proto__":{"polluted":1},"constructor":2}';
    expect(JSON.stringify(value)).toBe(`{"x":${inner},"z":${inner}}`);
  });

  test('makes each alias a copy', () => {
    const [{ a, b }] = read('a: &x {k: 1}\nb: *x\n');
    expect(b).toEqual(a);
    expect(b).not.toBe(a);
  });

  test('a file of one document refuses a second, at its line', () => {
    expect(() => readOneDocument('a: 1\n---\nb: 2\n', 'a.yaml')).toThrow(
      expect.objectContaining({ code: 'yaml/extra-document', at: { file: 'a.yaml', line: 3 } }),
    );
  });

  test('agrees with the yaml package', () => {
    const documents = fc.array(data, { maxLength: 3 });
    fc.assert(
      fc.property(documents, (values) => {
        const text = values
          .map((value) => stringify({ value }, { defaultKeyType: 'QUOTE_DOUBLE' }))
          .join('---\n');
        const ours = readDocuments(text, 'a.yaml', 'core').map(({ value }) => value);
        expect(ours).toEqual(Array.from(parseAllDocuments(text), (document) => document.toJS()));
      }),
      { seed: 1, numRuns: 300 },
    );
  });

  test('reads back what it writes', () => {
    fc.assert(
      fc.property(data, (value) => {
        expect(read(writeYaml({ value }))).toEqual([{ value }]);
      }),
      { seed: 2, numRuns: 500 },
    );
  });
});

describe('positions', () => {
  const text = '# one\na: 1\n---\n# two\nbase: &base\n  k: "v"\nlist:\n  - x\n  - <<: *base\n    own: 1\n';
  const [first, second] = readDocuments(text, 'a.yaml');

  test('a document starts at its first content', () => {
    expect([first.origin.line, second.origin.line]).toEqual([2, 5]);
  });

  test.each([
    ['a scalar', ['base', 'k'], 6, 6],
    ['a list, by its key', ['list'], 7, 1],
    ['an item', ['list', 0], 8, 5],
    ['a merged key, where it was written', ['list', 1, 'k'], 6, 6],
    ['an absent key, by its parent', ['base', 'absent', 'deeper'], 5, 1],
  ])('finds %s', (_, path, line, column) => {
    expect(second.locate(path)).toEqual({ file: 'a.yaml', line, column });
  });
});

describe('faults', () => {
  test('come together, each with its line', () => {
    const problems = problemsOf(
      'a: 1\na: 2\n---\nb:\n\tc: 1\n---\nname: {{ .Values.name }}\n---\nd: "open\n',
    );
    expect(problems.map(({ at, message }) => [at.line, message])).toEqual([
      [2, 'The key "a" appears twice in one map.'],
      [5, 'This line is indented with a tab.'],
      [7, expect.stringContaining('template')],
      [9, expect.stringContaining('not valid YAML')],
    ]);
  });

  test.each([
    ['no-break space', 'a:\n\u00A0\u00A0b: 1\n', 2, 1],
    ['no-break space', 'a:\n  b: 1\n \u00A0c: 2\n', 3, 2],
    ['no-break space', 'a: 1\nb:\u00A02\nc: 3\n', 2, 3],
    ['no-break space', 'kind: Secret\u00A0\n', 1, 13],
    ['no-break space', 'a:\n-\u00A0b: 1\n', 2, 2],
    ['invisible', '\u200Ba: 1\n', 1, 1],
    ['Markdown', 'Try this:\n\n```yaml\na: 1\n```\n', 3, 1],
    ['comment', '{\n  // why\n  "a": 1\n}\n', 2, 3],
    ['comment', '{\n  /* why */ "a": 1\n}\n', 2, 3],
    ['comment', '{\n\t"a": "b" // why\n}\n', 2, 11],
    ['comment', '// why\na: 1\n', 1, 1],
    ['conflict', 'a: |\n<<<<<<< HEAD\n  x\n=======\n  y\n>>>>>>> main\n', 2, 1],
    ['template', '{{/*\nLicence: MIT\n*/}}\n\na: 1\n', 1, 1],
    ['template', 'a: |\n  say {{ x }}\nb: {{ .Values.b }}\nc: 1\n', 3, 4],
    ['template', 'a:\n  {{- include "labels" . }}\n', 2, 3],
    ['template', '{{- if .Values.a }}\n{{- $b := 1 }}\na: 1\n{{- end }}\n', 1, 1],
    ['shell', 'cat <<EOF | kubectl apply -f -\na: 1\nEOF\n', 1, 1],
    ['web page', '<!DOCTYPE html>\n<style>a { color: red }</style>\n', 1, 1],
    ['colour', '\u001B[36ma\u001B[0m: 1\n', 1, 1],
    ['separate', 'a: 1\n----\nb: 2\n', 2, 1],
    ['colon and a space.', 'a:\n  b:1\n  c: 2\n', 2, 4],
    ['another key', 'a: note: this\n', 1, 8],
    ['reserves', 'schedule: */5 * * * *\n', 1, 11],
    ['backslash', 'a: "C:\\Users"\n', 1, 7],
    ['key "b"', 'm: {a: 1, b: 1, b: 2}\n', 1, 17],
    ['not valid YAML', 'a: |\n    ```\n    // {{ x }}\n  b: 1\n', 4, 3],
  ])('name their cause, %s, in %j', (cause, text, line, column) => {
    expect(problemsOf(text)).toMatchObject([
      { message: expect.stringContaining(cause), at: { line, column } },
    ]);
  });

  test('are not seen in text that only looks like one', () => {
    const text = 'a: |\n  \u00A0x\n  ```\nb: "y\u00A0"\nc: 10\u00A0km\nd: {path: /*}\n---\n{"e": "// f"}\n';
    expect(read(text)).toEqual([
      { a: '\u00A0x\n```\n', b: 'y\u00A0', c: '10\u00A0km', d: { path: '/*' } },
      { e: '// f' },
    ]);
  });

  test('never quote the value', () => {
    expect(JSON.stringify(problemsOf('password: hunter2: x\n---\npassword: *hunter2\n'))).not.toContain(
      'hunter2',
    );
  });

  test.each([
    ['nesting', '['.repeat(LIMITS.nesting * 100), 'yaml/too-deep'],
    ['an anchor that holds itself', 'a: &a [*a]', 'yaml/alias-limit'],
    [
      'one long text, aliased often',
      `a: &a ${'x'.repeat(1e6)}\nb: [${'*a,'.repeat(100)}]`,
      'yaml/alias-limit',
    ],
  ])('refuses %s past the limit', (_, text, code) => {
    expect(problemsOf(text)).toMatchObject([{ code }]);
  });
});

describe.skipIf(missing('kubectl'))('beside kubectl', () => {
  const header = 'apiVersion: example.com/v1\nkind: Sample\nmetadata: {name: s}\n';

  async function kubectlReads(text: string) {
    const args = ['label', '--local', '-f', '-', '-o', 'json', 'a=b'];
    const result = await run(program('kubectl'), args, { stdin: text });
    expect(result.stderr).toBe('');
    return parseJson(result.stdout).spec;
  }

  test('plain scalars mean the same', async () => {
    const named = `0644 089 0o17 0X1F 0b11 -0x1F +12 1_000 1_0.5 1e3 1E+3 .5 ._5 1. . -. 1:30 2020-01-01
      2001-12-14T21:59:43Z y Y yes YES yEs n No on OFF True tRUE ~ null Null nULL = 1.2.3 0x 0_x1 1e 1e999 -0`;
    const generated = fc.sample(fc.stringMatching(/^[-+.0-9][0189._eExob+-]{1,5}$/), {
      seed: 3,
      numRuns: 2000,
    });
    const scalars = [...named.split(/\s+/), ...generated].filter(
      (text) => !(Math.abs(Number(text)) > 2 ** 53),
    );
    const text = `${header}spec:\n${scalars.map((scalar) => `  - ["${scalar}", ${scalar} ]\n`).join('')}`;
    expect(JSON.parse(JSON.stringify(read(text)[0].spec))).toEqual(await kubectlReads(text));
  });

  test('merges, tags and keys that are no strings mean the same', async () => {
    const text = `${header}spec:
  a: &a {p: 1, q: 1}
  b: &b {q: 2, r: 2}
  several: {<<: [*a, *b], r: 3}
  keyBeforeMerge: {p: own, <<: *a}
  tagged: [!!str 12, !!float 1, !!binary aGk=, !Ref name, !Join [a, b], !!timestamp 2020-01-01]
  keys: {on: 1, 010: 2, 1.5: 3}
`;
    expect(read(text)[0].spec).toEqual(await kubectlReads(text));
  });

  const FORMS = {
    'a flow list whose items line up with its key': 'a: [\nx,\nz\n]',
    'a flow map whose bracket lines up with its key': 'a: {\n  b: [1,\n2], # why\n}',
    'a flow list in a list item': 'a:\n- b: [x,\n z]\n- [\n1]',
    'JSON in quotes that continues at its key': `a: '{\n"b": 1\n}'`,
    'quotes that continue left of their key': 'a:\n  b:\n    c: "one\ntwo\n\nthree\\\nfour"',
    'a dash as an item': 'a: [kubectl, apply, -f, -]\nb: [-, x]\nc: {d: -}',
    'colons in a flow list': 'a: [http://x:80/z, a:b, c:]',
    'tabs between tokens': 'a: [x,\tz]\nb:\t1\nc: {d:\t2}\t# why',
    'an escaped single quote': `a: "it\\'s"\nb: "\\\\'"\nc: 'd\\'`,
    'comments with no space before them': `a: "x"#why\nb: 'x'#why\nc: [x]#why\nd: |#why\n  x\ne: x#z`,
    'a block header below its key': 'a:\n|\n  x',
    'syntax inside a block': `a: |\n  "x\n  [\nb: x "z\n  [w\nc: 1`,
    'the merge tag': 'a: &a {p: 1}\nb:\n  !!merge <<: *a\n  q: 2',
    'sets and ordered maps': 'a: !!set {x, z}\nb: !!omap [x: 1, z: 2]\nc: !!set\n  ? x\nd: !!pairs [x: 1]',
    "Python's tags": 'a: !!python/unicode "x"\nb: !!python/unicode 12\nc: !!python/tuple [1]',
    'integers above 2^53': 'a: [9007199254740993, -9223372036854775808, 0x7fffffffffffffff]',
    'a repeated key': 'a: {x: 1}\na: {z: 2}',
  };

  test('the forms that only Go accepts mean the same', async () => {
    const entries = Object.entries(FORMS).map(
      ([name, form]) => `  ${name}:\n${form.replace(/^/gm, '    ')}\n`,
    );
    const text = `${header}spec:\n${entries.join('')}`;
    expect(readDocuments(text, 'a.yaml', 'kubectl', [])[0].value.spec).toEqual(await kubectlReads(text));
  });

  const json = (name: string) => JSON.stringify({ ...read(header)[0], metadata: { name } });

  test.each([
    ['a comment that touches the marker', `${header}---#why\n${header.replace('name: s', 'name: t')}`],
    ['JSON objects on one line', `${json('s')}${json('t')} ${json('u')}`],
  ])('%s separates the same objects', async (_, text) => {
    const args = ['label', '--local', '-f', '-', '-o', 'jsonpath={.metadata.name}', 'a=b'];
    const { stdout } = await run(program('kubectl'), args, { stdin: text });
    expect(read(text).map(({ metadata }) => metadata.name)).toEqual([...stdout]);
  });

  test('kubectl reads what is written as it was meant', async () => {
    const spec = [...fc.sample(data, { seed: 4, numRuns: 1500 }), '0o17', '0X1F', '0B11', { '<<': 'a' }];
    const text = writeYamlStream([{ ...read(header)[0], spec }]);
    expect(await kubectlReads(text)).toEqual(spec);
  });
});
