import { expect, test } from 'vitest';
import { application, definition, load, refusal } from './support.js';

/** An app whose workload has `base` as its spec, and whose traits have these templates. */
function patched(base: string, ...templates: string[]) {
  const output = `output: {apiVersion: "x/v1", kind: "X", spec: {${base}}}`;
  const extra = 'outputs: extra: {apiVersion: "x/v1", kind: "Y", spec: a: 1}';
  const extraFiles = Object.assign(
    definition('component', 'base', `${output}\n${extra}`),
    ...templates.map((template, index) => definition('trait', `t${index}`, template)),
  );
  const traits = templates.map((_, index) => ({ type: `t${index}` }));
  return [application({ components: [{ name: 'c', type: 'base', traits }] }), { extraFiles }] as const;
}

const spec = (fields: string, ...tags: string[]) =>
  `patch: spec: {\n${tags.map((tag) => `// +${tag}\n`).join('')}${fields}\n}`;
const [KEY, RETAIN, REPLACE] = ['patchKey=n', 'patchStrategy=retainKeys', 'patchStrategy=replace'];

test.each([
  ['a default gives way', 'a: *1 | int', spec('a: 2'), 2],
  ['a default does not win', 'a: 1', spec('a: *2 | int'), 1],
  ['a default list gives way', 'a: *[1, 2] | [...int]', spec('a: [3]'), [3]],
  ['a gap is filled', 'a: int', spec('a: 2'), 2],
  ['a closed struct opens', 'a: close({x: 1})', spec('a: y: 2'), { x: 1, y: 2 }],
  ['lists unify by position', 'a: [1]', spec('a: [1, 2]'), [1, 2]],
  ['an open list keeps the rest', 'a: [1, 2]', spec('a: [1, ...]'), [1, 2]],
  ['an item type reaches every item', 'a: [{}, {x: 1}]', spec('a: [...{z: 1}]'), [{ z: 1 }, { x: 1, z: 1 }]],
  ['a pattern reaches every field', 'a: p: {}', spec('a: [string]: z: 1'), { p: { z: 1 } }],
  ['retainKeys replaces a scalar', 'a: 1', spec('a: *2 | int', RETAIN), 2],
  ['retainKeys replaces a struct', 'a: {x: 1, y: 2}', spec('a: {x: 3}', RETAIN), { x: 3 }],
  ['replace replaces a list', 'a: [1, 2]', spec('a: [3]', REPLACE), [3]],
  ['an unknown strategy does nothing', 'a: x: 1', spec('a: {y: 2}', 'patchStrategy=open'), { x: 1, y: 2 }],
  [
    'a key merges, then appends',
    'a: [{n: 1, x: 1}, {n: 2}]',
    spec('a: [{n: 3}, {n: 1, y: 2}]', KEY),
    [{ n: 1, x: 1, y: 2 }, { n: 2 }, { n: 3 }],
  ],
  [
    'a key with retainKeys replaces the item',
    'a: [{n: 1, x: 1}, {n: 2}]',
    spec('a: [{n: 1, y: 2}]', KEY, RETAIN),
    [{ n: 1, y: 2 }, { n: 2 }],
  ],
  ['a key with no items keeps the list', 'a: [{n: 1}]', spec('a: []', KEY), [{ n: 1 }]],
  ['a key with no items keeps a default list', 'a: *[{n: 1}] | [...]', spec('a: []', KEY), [{ n: 1 }]],
  [
    'a key is inherited',
    'a: [{n: 1, b: [{n: 1}]}]',
    spec('a: [{n: 1, b: [{n: 2}]}]', KEY),
    [{ n: 1, b: [{ n: 1 }, { n: 2 }] }],
  ],
  [
    'a key may be one of several paths',
    'a: [{s: n: 1}, {m: 1}]',
    spec('a: [{m: 1, x: 1}, {s: n: 2}]', 'patchKey=s.n,m'),
    [{ s: { n: 1 } }, { m: 1, x: 1 }, { s: { n: 2 } }],
  ],
  ['a key that no item has goes by position', 'a: [{x: 1}]', spec('a: [{y: 1}]', KEY), [{ x: 1, y: 1 }]],
  ['a key may be a default', 'a: [{n: 1}]', spec('a: [{n: *2 | int}]', KEY), [{ n: 1 }, { n: 2 }]],
  [
    'no item with a repeated or absent key is lost',
    'a: [{}, {n: 1}]',
    spec('a: [{n: 2, x: 1}, {n: 2, x: 2}, {y: 1}]', KEY),
    [{}, { n: 1 }, { n: 2, x: 1 }, { n: 2, x: 2 }, { y: 1 }],
  ],
  [
    'a merge patch deletes',
    'a: {x: 1, y: 2}',
    '// +patchStrategy=jsonMergePatch\npatch: {spec: a: {x: null, y: 3}}',
    { y: 3 },
  ],
  [
    'a JSON patch runs in order',
    'a: [1]',
    '// +patchStrategy=jsonPatch\npatch: {operations: [{op: "add", path: "/spec/a/-", value: 2}, {op: "remove", path: "/spec/a/0"}]}',
    [2],
  ],
])('%s', async (_, base, template, expected) => {
  expect((await load(...patched(base, template))).plain[0].spec.a).toEqual(expected);
});

test.each([
  ['a: 1', spec('a: 2'), 'oam/patch-conflict'],
  ['a: 1', spec('a: null'), 'oam/patch-conflict'],
  ['a: 1', spec('a: string'), 'oam/patch-conflict'],
  ['a: *1 | int', spec('a: {}'), 'oam/patch-conflict'],
  ['a: [1, 2]', spec('a: [1]'), 'oam/patch-conflict'],
  ['a: [1]', spec('a: [3]', RETAIN), 'oam/patch-conflict'],
  ['a: 1', spec('a: 2', REPLACE), 'oam/patch-conflict'],
  ['a: *1 | int', spec('a: *2 | int'), 'oam/template'],
  ['a: 1', spec('a: context.nothing'), 'oam/template'],
  ['a: 1', spec('if context.nothing {b: 1}'), 'oam/template'],
  ['a: {if context.nothing {b: 1}}', spec('a: c: 1'), 'oam/template'],
  [
    'a: 1',
    '// +patchStrategy=jsonPatch\npatch: {operations: [{op: "remove", path: "/b/c"}]}',
    'oam/patch-failed',
  ],
  [
    'a: 1',
    '// +patchStrategy=jsonPatch\npatch: {operations: [{op: "add", path: "/__proto__/x", value: 1}]}',
    'oam/patch-failed',
  ],
])('%s refuses %j', async (base, template, code) => {
  expect(await refusal(...patched(base, template))).toMatchObject([{ code }]);
});

test('a patch under a condition that cannot be decided is a warning', async () => {
  const { warnings } = await load(
    ...patched('a: 1', 'parameter: on?: bool\nif parameter.on {patch: spec: b: 1}'),
  );
  expect(warnings).toMatchObject([{ message: 'This trait has no effect. Property on of "t0" is required.' }]);
});

test('an item type also reaches items that later traits add', async () => {
  const { plain } = await load(...patched('a: [{n: 1}]', spec('a: [...{z: 1}]'), spec('a: [{n: 2}]', KEY)));
  expect(plain[0].spec.a.map(({ z }) => z)).toEqual([1, 1]);
});

test('a trait sees the objects as patched so far, and patches other outputs', async () => {
  const second = `patch: spec: seen: context.output.spec.a + context.outputs.extra.spec.a
    patchOutputs: {extra: spec: b: 2, absent: spec: c: 3}`;
  const { plain } = await load(...patched('a: *1 | int', spec('a: 5'), second));
  expect(plain.map((object) => object.spec)).toEqual([
    { a: 5, seen: 6 },
    { a: 1, b: 2 },
  ]);
});
