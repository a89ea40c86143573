import { describe, expect, it } from 'vitest';
import { FAMILIES } from './generate.js';
import { evaluate, FAILS, ours, Random } from './support.js';

const FRAGMENTS = [
  ...'{}[]()"\'#\\,:?!*|&=<>.@_\n\t\0é😀',
  ...[
    '"""',
    '\\(',
    '...',
    '_|_',
    'for ',
    ' in ',
    'if ',
    'let ',
    'X=',
    '//',
    '1e',
    '0x',
    '99999',
    'import ',
    'out',
  ],
];

function mutate(text: string, random: Random) {
  const from = random.below(text.length);
  const to = from + random.below(12);
  const elsewhere = random.below(text.length);
  return random.one(
    () => text.slice(0, from),
    () => text.slice(0, from) + text.slice(to),
    () => text.slice(0, from) + random.pick(FRAGMENTS) + text.slice(from),
    () => text.slice(0, from) + random.pick(FRAGMENTS) + text.slice(from + 1),
    () => text.slice(0, elsewhere) + text.slice(from, to) + text.slice(elsewhere),
    // Swapping names keeps the syntax, and so reaches the evaluator with cycles and wrong types.
    () =>
      text.slice(0, from) + text.slice(from).replace(/[\w#]+/, random.pick(text.match(/[\w#]+/g) ?? ['x'])),
  );
}

it('a damaged program gives a value or a user error', { timeout: 120_000 }, () => {
  const outcomes = { failed: 0, succeeded: 0 };
  for (let seed = 0; seed < Number(process.env.CUE_MUTATIONS ?? 3000); seed++) {
    const random = new Random(seed);
    const original = random.pick(Object.values(FAMILIES))(random);
    const text = random.several(1, 3, () => 0).reduce((damaged) => mutate(damaged, random), original);
    expect(
      () => outcomes[ours(text) === FAILS ? 'failed' : 'succeeded']++,
      `seed ${seed}:\n${text}\n`,
    ).not.toThrow();
  }
  expect(outcomes.failed).toBeGreaterThan(1000);
  expect(outcomes.succeeded).toBeGreaterThan(60);
});

const lines = (count: number, line: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => line(index)).join('\n');
const chainOf = (count: number, first: string, next: (previous: string) => string) =>
  `out: _a${count}\n_a0: ${first}\n${lines(count, (index) => `_a${index + 1}: ${next(`_a${index}`)}`)}`;

describe('limits', { timeout: 60_000 }, () => {
  it.each([
    ['braces', `a: ${'{a: '.repeat(50_000)}`, 'nested'],
    ['brackets', `a: ${'['.repeat(50_000)}`, 'nested'],
    ['labels', `${'a: '.repeat(50_000)}1`, 'nested'],
    ['operators', `a: 1${' + 1'.repeat(50_000)}`, 'nested'],
    ['interpolations', `a: ${'"\\('.repeat(50_000)}`, 'nested'],
    ['references', chainOf(5000, '1', (a) => `${a} + 1`), 'deep'],
    ['guards', chainOf(5000, '{x: true}', (a) => `{if ${a}.x {x: true}}`), 'deep'],
    ['calls', chainOf(5000, '[]', (a) => `[1][0:len(${a})]`), 'deep'],
    ['alternatives', chainOf(5000, '{x: 1}', (a) => `{x: ${a}.x} | null`), 'deep'],
    ['nested values', chainOf(5000, '1', (a) => `[${a}]`), 'deep'],
    ['a list that loops over itself', 'a: [for x in [1, a] if x != 2 {n: x}]', 'more than 1000 deep'],
    ['a pattern of itself', 'm: [m]: int', 'more than 200 expressions'],
    ['a function that calls itself', 'f: {n: int, out: (f & {n: 1}).out}', 'more than 200 expressions'],
    ['a tree that doubles', chainOf(40, '1', (a) => `[${a}, ${a}]`), 'steps'],
    ['a string that doubles', chainOf(40, '"x"', (a) => `${a} + ${a}`), 'longer'],
    ['a number that squares', chainOf(40, '10', (a) => `${a} * ${a}`), 'digits'],
    ['a huge exponent', 'a: 1e999999999999', 'digits'],
    ['combinations', `a: {${lines(40, (index) => `{a${index}: 1} | {b${index}: 1}`)}}`, 'steps'],
    ['a range', 'import "list"\na: list.Range(0, 1e12, 1)', 'steps'],
    ['a repeated list', 'a: [1] * 1000000000000', 'steps'],
    ['a repeated string', 'import "strings"\na: strings.Repeat("x", 1000000000000)', 'longer'],
  ])('refuses too much of: %s', (_, text, message) => {
    expect(() => evaluate(text).export()).toThrow(
      expect.objectContaining({ code: 'cue/limit', message: expect.stringContaining(message) }),
    );
  });

  it('refuses every later read too, since values are half computed', () => {
    const value = evaluate(chainOf(5000, '1', (a) => `${a} + 1`));
    expect(() => value.export()).toThrow('deep');
    expect(() => value.get('out')?.kind).toThrow('deep');
  });

  it('takes data nested as deeply as YAML may be', () => {
    const deep = Array.from({ length: 200 }).reduce((inner) => ({ inner }), 1);
    expect(evaluate('out: input', { input: deep }).get('out')?.export()).toEqual({ ok: true, data: deep });
  });

  it('takes long loops', () => {
    const input = Array.from({ length: 20_000 }, (_, index) => `k${index}`);
    const text = 'out: {for k in input if k != "" {if true {(k): *1 | int}, shared: *1 | int}}';
    expect(evaluate(text, { input }).get('out')?.export()).toMatchObject({ data: { k19999: 1, shared: 1 } });
  });

  it('matches a pattern that would make a backtracking engine hang', () => {
    expect(ours(`a: "${'a'.repeat(5000)}!" =~ "^(a+)+$"`)).toEqual({ a: false });
  });
});
