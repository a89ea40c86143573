import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { mergeRaw, overrideRaw } from '../../../src/core/devfile/content/raw.js';
import { asLines, container, documentFrom, exec, problemsOf } from './support.js';

const override = (base, patch, kind = 'parent') =>
  overrideRaw(documentFrom(base, 'base.yaml'), documentFrom(patch, 'patch.yaml'), kind);
const overrideOne = (base, patch) =>
  override({ components: [{ name: 'a', ...base }] }, { components: [{ name: 'a', ...patch }] }).devfile
    .components[0];

function envOrder(base: string[], patch: string[]) {
  const env = (names) => names.map((name) => ({ name, value: '1' }));
  const result = overrideOne({ container: { env: env(base) } }, { container: { env: env(patch) } });
  return (result.container.env ?? []).map(({ name }) => name);
}

describe('override', () => {
  test.each([
    ['ABC', 'X', 'XABC'],
    ['ABC', 'BX', 'ABXC'],
    ['ABC', 'CA', 'BCA'],
    ['ABCDE', 'DXBZ', 'ACDXBZE'],
  ])('orders %s patched with %s as %s', (base, patch, result) => {
    expect(envOrder([...base], [...patch]).join('')).toBe(result);
  });

  test('keeps the order of the patch, and of what only the base has', () => {
    const names = fc.shuffledSubarray([...'ABCDEFGH']);
    const property = fc.property(names, names, (base, patch) => {
      const result = envOrder(base, patch);
      const isOwn = (name) => !patch.includes(name);
      expect(result.filter((name) => !isOwn(name))).toEqual(patch);
      expect(result.filter(isOwn)).toEqual(base.filter(isOwn));
    });
    fc.assert(property, { seed: 1, numRuns: 100 });
  });

  test('replaces scalars and plain lists, merges maps, and takes false as a value', () => {
    const base = { image: 'a', args: ['x', 'y'], mountSources: true, annotation: { service: { a: '1' } } };
    const patch = { args: ['z'], mountSources: false, annotation: { service: { b: '' } } };
    expect(overrideOne({ container: base }, { container: patch }).container).toEqual({
      image: 'a',
      args: ['z'],
      mountSources: false,
      annotation: { service: { a: '1', b: '' } },
    });
  });

  test('warns that an empty value clears nothing, but lets a new variable be blank', () => {
    const patch = { components: [container('a', { image: '', env: [{ name: 'NEW', value: '' }] })] };
    const { devfile, warnings } = override({ components: [container('a')] }, patch);
    expect(devfile.components).toEqual([container('a', { env: [{ name: 'NEW', value: '' }] })]);
    expect(warnings).toMatchObject([{ code: 'devfile/empty-override', at: { file: 'patch.yaml', line: 4 } }]);
  });

  test('another union member replaces the old one, and its siblings stay', () => {
    const base = { attributes: { team: 'web' }, container: { image: 'a' } };
    expect(overrideOne(base, { volume: {} })).toEqual({ name: 'a', attributes: { team: 'web' }, volume: {} });
  });

  test('autoBuild is a plain field beside dockerfile', () => {
    const image = { imageName: 'i', dockerfile: { uri: 'Dockerfile' } };
    expect(overrideOne({ image }, { image: { autoBuild: true } }).image).toEqual({
      ...image,
      autoBuild: true,
    });
  });

  test('a discriminator picks its member, and two members without one are refused', async () => {
    const both = { container: { image: 'b' }, volume: {} };
    expect(overrideOne({ volume: {} }, { ...both, componentType: 'Container' })).toEqual(
      container('a', { image: 'b' }),
    );
    const problems = await problemsOf(() => overrideOne({ volume: {} }, both));
    expect(problems[0].message).toBe(
      'The component "a" sets container and volume, but may have only one of them.',
    );
  });

  test('attributes are replaced whole, removed by null, and may have any key', () => {
    const base = 'attributes: { pod-overrides: { a: 1 }, gone: 1, __proto__: { a: 1 } }';
    const patch = 'attributes: { pod-overrides: { b: 2 }, gone: null, __proto__: { b: 2 } }';
    expect(JSON.stringify(override(base, patch).devfile.attributes)).toBe(
      '{"pod-overrides":{"b":2},"__proto__":{"b":2}}',
    );
  });

  test('reports every entry that the base lacks', async () => {
    const patch = 'variables: { constructor: x }\ncomponents: [{ name: runtim }]';
    expect(asLines(await problemsOf(() => override({ components: [container('runtime')] }, patch)))).toEqual([
      `patch.yaml:1:14: The parent has no variable "constructor" to override. To add it, move it to the devfile's own variables.`,
      'patch.yaml:2:22: The parent has no component "runtim" to override. Did you mean "runtime"?',
    ]);
  });

  test("a plugin's overrides do not reach variables", () => {
    const { devfile, warnings } = override({ variables: { a: '1' } }, { variables: { a: '2' } }, 'plugin');
    expect(devfile).toEqual({ variables: { a: '1' } });
    expect(warnings).toMatchObject([{ code: 'devfile/unknown-field' }]);
  });

  test('any JSON is merged or refused, never a crash', async () => {
    const junk = fc.jsonValue({ maxDepth: 2 });
    const item = fc.record({
      name: fc.constant('a'),
      container: fc.oneof(junk, fc.record({ env: junk })),
      attributes: junk,
    });
    const content = fc.record(
      { components: fc.oneof(junk, fc.array(item)), events: junk },
      { requiredKeys: [] },
    );
    const property = fc.asyncProperty(content, content, async (base, patch) => {
      const problems = [
        ...(await problemsOf(() => override(base, patch))),
        ...(await problemsOf(() => mergeRaw(documentFrom(base), documentFrom(patch), []))),
      ];
      expect(problems.filter(({ at }) => !at?.line)).toEqual([]);
    });
    await fc.assert(property, { seed: 2, numRuns: 200 });
  });
});

describe('merge', () => {
  const merge = (main, parent, ...plugins) =>
    mergeRaw(
      documentFrom(main, 'main.yaml'),
      documentFrom(parent, 'parent.yaml'),
      plugins.map((plugin) => documentFrom(plugin)),
    );

  test('puts the parent first, then plugins, and keeps the first of a repeated event', () => {
    const { devfile } = merge(
      {
        components: [{ name: 'p', plugin: { uri: 'p' } }, container('own')],
        events: { postStart: ['a', 'z'] },
      },
      { metadata: { name: 'parent' }, components: [container('inherited')], events: { postStart: ['z'] } },
      { components: [container('plugged')] },
    );
    expect(devfile).toEqual({
      components: ['inherited', 'plugged', 'own'].map((name) => container(name)),
      events: { postStart: ['z', 'a'] },
    });
  });

  test('a conflict with the parent names both places, and says how to override', async () => {
    const content = { commands: [exec('run', 'a')] };
    expect(asLines(await problemsOf(() => merge(content, content)))).toEqual([
      'main.yaml:2:9: The command "run" is already defined by the parent (parent.yaml:2:9). To override it, move this entry under parent.commands. To have both, rename it.',
    ]);
  });

  test('two plugins may not share a key', async () => {
    const plugin = { components: [container('same')] };
    expect(await problemsOf(() => merge({}, {}, plugin, plugin))).toMatchObject([
      { code: 'devfile/conflict' },
    ]);
  });
});
