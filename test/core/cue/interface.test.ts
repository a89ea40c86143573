import { describe, expect, it } from 'vitest';
import { compileCue, compileCueExpression, compileCueSections } from '../../../src/core/cue/compile.js';
import type { CueValue } from '../../../src/core/cue/types.js';
import { evaluate } from './support.js';

function dataOf(value: CueValue | undefined) {
  const result = value?.export();
  return result?.ok ? result.data : result;
}

function faultsOf(text: string, inputs?: Record<string, unknown>) {
  const result = evaluate(text, inputs).export();
  return result.ok ? [] : result.faults;
}

describe('a program', () => {
  it('is evaluated afresh for each input', () => {
    const program = compileCue('parameter: n: *1 | int\nout: parameter.n + context.n');
    const out = (parameter: object) => dataOf(program.evaluate({ parameter, context: { n: 10 } }).get('out'));
    expect([out({ n: 2 }), out({}), out({ n: 3 })]).toEqual([12, 11, 13]);
  });

  it('gives the body of a field with the imports, but not the fields beside it', () => {
    const program = compileCueSections(
      'import "strings"\nweb: x: 1\ntemplate: {a: strings.ToUpper("a")}\nbad: {b: web.x}',
    );
    expect(program.labels).toEqual(['web', 'template', 'bad']);
    expect(dataOf(program.body('template')?.evaluate())).toEqual({ a: 'A' });
    expect(() => program.body('bad')?.evaluate()).toThrow('"web" is not declared.');
    expect(program.body('absent')).toBeUndefined();
  });

  it('imports the packages that it is given', () => {
    const names = compileCue('package names\n_suffix: ".svc"\nHost: {name: string, out: name + _suffix}');
    const program = compileCue('import "my/names"\na: (names.Host & {name: "db"}).out', {
      packages: () => names,
    });
    expect(dataOf(program.evaluate())).toEqual({ a: 'db.svc' });
  });

  it('may be one expression', () => {
    const expression = compileCueExpression('output.ready > 0 && mode == "on"');
    expect(dataOf(expression.evaluate({ output: { ready: 1 }, mode: 'on' }))).toBe(true);
  });

  it('takes odd keys of the input for plain data', () => {
    const input = JSON.parse('{"__proto__": {"a": 1}, "constructor": 2, "_h": 3, "#D": 4, "\\u0000_h": 5}');
    const data = dataOf(evaluate('out: {for k, v in input {(k): v}}', { input }).get('out'));
    expect(JSON.stringify(data)).toBe(JSON.stringify(input));
  });
});

describe('an error', () => {
  it.each([
    ['a: {\n  b: 1 2\n}', 'cue/syntax', 'but found "2"', 2],
    ['a: 1\nb: "open', 'cue/syntax', 'never closed', 2],
    ['name: 1\nif false {a: nmae}', 'cue/unknown-name', '"nmae" is not declared', 2],
    ['import "vela/op"\na: op.#Apply', 'cue/unsupported', 'the package "vela/op"', 2],
    ['import "strings"\na: strings.toString(1)', 'cue/unsupported', 'strings.toString', 2],
    ['import "vela/op"\na: op.#Apply != _|_', 'cue/unsupported', 'vela/op', 2],
    ['a: self.b', 'cue/unsupported', 'self', 1],
    ['@experiment(explicitopen)\na: 1', 'cue/unsupported', '@experiment', 1],
    ['a: *1 | int\nif a == 1 {a: 2}', 'cue/cycle', 'In a, the default is changed', 2],
  ])('in %j is named and placed', (text, code, message, line) => {
    expect(() => evaluate(text).export()).toThrow(
      expect.objectContaining({
        code,
        message: expect.stringContaining(message),
        at: expect.objectContaining({ line }),
      }),
    );
  });

  it('does not come from an import that no value uses', () => {
    expect(dataOf(evaluate('import "vela/op"\nif false {a: op.#Apply}\nb: 1'))).toEqual({ b: 1 });
  });

  it('is placed in the YAML file around the text', () => {
    expect(() => compileCue('a: 1\nb: ]', { file: 'd.yaml', offset: { line: 10, indent: 8 } })).toThrow(
      expect.objectContaining({ at: { file: 'd.yaml', line: 11, column: 12 } }),
    );
  });
});

describe('a fault', () => {
  it.each([
    ['int', '80', 'int', '"80"'],
    ['*"TCP" | "UDP"', 'tcp', '"TCP" | "UDP"', '"tcp"'],
    ['int & >0 & <10', 10, '>0 & <10', '10'],
    ['[...string]', 'a', '[...]', '"a"'],
    ['*1 | int', {}, '1 | int', '{...}'],
    ['_type, _type: string', 1, 'string', '1'],
    ['_choice, _choice: "a" | "b"', 'c', '"a" | "b"', '"c"'],
    ['_shape, _shape: {a: 1}', 'c', '{...}', '"c"'],
    ['_shape, _shape: [...int]', { a: 1 }, '[...]', '{...}'],
    ['_shape & string, _shape: =~"^a"', 1, 'string', '1'],
  ])('for %s given %j says what was expected', (schema, x, expected, found) => {
    expect(faultsOf(`x: ${schema}`, { x })).toMatchObject([
      { reason: 'mismatch', path: ['x'], message: `expected ${expected}, but found ${found}` },
    ]);
  });

  it('names the property that an output lacks', () => {
    expect(
      faultsOf('output: {a: p.image, b: "\\(p.image)", c: p.tag}\np: {image: string, tag?: string}'),
    ).toMatchObject([
      { path: ['output', 'a'], cause: ['p', 'image'], message: 'needs a value (string)' },
      { path: ['output', 'b'], cause: ['p', 'image'], reason: 'not-concrete' },
      { path: ['output', 'c'], cause: ['p', 'tag'], reason: 'absent' },
      { path: ['p', 'image'], cause: undefined },
    ]);
  });

  it('is that of the nearest alternative', () => {
    const schema = 'x: {type: "a", n: int, m: int} | {type: "b"}';
    expect(faultsOf(schema, { x: { type: 'a', n: 'one', m: 'two' } })).toMatchObject([
      { path: ['x', 'n'], reason: 'mismatch' },
      { path: ['x', 'm'], reason: 'mismatch' },
    ]);
  });

  it('is raised for an int that JSON would change', () => {
    expect(faultsOf('a: 19007199254740993001')).toMatchObject([
      { message: expect.stringContaining('too large') },
    ]);
  });
});

describe('a value', () => {
  const root = evaluate(`
    // +usage=How to talk
    protocol: *"TCP" | "UDP"
    labels?: [string]: int
    ports: [{port: 80}, ...{port: int}]
    // +patchKey=name
    spec: template: containers: []
    outputs: {a: 1, for x in labels {b: x}}
  `);

  it('shows its schema', () => {
    const protocol = root.get('protocol');
    expect(protocol).toMatchObject({ kind: 'string', hasDefault: true, comments: ['+usage=How to talk'] });
    expect(protocol?.describe()).toBe('*"TCP" | "UDP"');
    expect(root.get('ports')).toMatchObject({ kind: 'list', hasEllipsis: true });
    expect(root.get('ports')?.constraintFor()?.get('port')?.describe()).toBe('int');
    const labels = root.declaredFields().find(({ presence }) => presence === 'optional');
    expect(labels?.value.constraintFor('any')?.describe()).toBe('int');
  });

  it('has the comment above a chain of labels on the innermost field', () => {
    expect(root.get('spec')?.comments).toEqual([]);
    expect(root.get('spec', 'template', 'containers')?.comments).toEqual(['+patchKey=name']);
  });

  it('keeps comments through a reference', () => {
    const value = evaluate('_from: {\n// +patchKey=name\nenv: []\n}\nto: _from');
    expect(value.get('to', 'env')?.comments).toEqual(['+patchKey=name']);
  });

  it('lists the fields beside an incomplete comprehension', () => {
    expect(root.get('outputs')?.fields()).toMatchObject([{ name: 'a' }]);
    expect(root.get('outputs')?.undecided()).toMatchObject({ reason: 'absent', cause: ['labels'] });
    expect(root.conflicts()).toEqual([]);
  });

  it('unifies with data without changing', () => {
    const protocol = root.get('protocol');
    expect(dataOf(protocol?.unify('UDP'))).toBe('UDP');
    expect(protocol?.unify('SCTP').kind).toBe('conflict');
    expect(dataOf(protocol)).toBe('TCP');
  });
});
