import { expect, it } from 'vitest';
import { setOwn } from '../../../src/core/objects/data.js';
import { evaluate, FAILS, ours, Random } from './support.js';

const PLACES = ['a', 'b', 'o.c', 'o.d', 'o.p.e', 'o.p.f'];

function put(data, path: string, value: unknown) {
  const [first, ...rest] = path.split('.');
  setOwn(data, first, rest.length === 0 ? value : put(data[first] ?? {}, rest.join('.'), value));
  return data;
}

/**
 * Comprehensions that feed one another, each reading only what an earlier one writes, and the data that they
 * must give. The cue program is no oracle here: 0.16 silently drops some of these comprehensions.
 */
function chain(random: Random) {
  const places = random.shuffled(PLACES).map((path) => ({ path, isList: random.below(3) === 0, amount: 0 }));
  const write = (path: string, value: string) => `${path.replaceAll('.', ': ')}: ${value}`;
  const amountOf = ({ path, isList }) => (isList ? `len(${path})` : path);
  const lines = places.map(({ path, isList }) => write(path, isList ? '[...string]' : '*0 | int'));
  const expected = { r: {} };

  places.forEach((place, rank) => {
    if (rank > 0) {
      const source = places[random.below(rank)];
      const least = random.below(2);
      const body = write(place.path, place.isList ? '["x"]' : `${amountOf(source)} + 1`);
      lines.push(`if ${amountOf(source)} >= ${least} {${body}}`);
      if (source.amount >= least) place.amount = place.isList ? 1 : source.amount + 1;
    }
    put(expected, place.path, place.isList ? Array(place.amount).fill('x') : place.amount);
  });

  for (const index of random.several(1, 3, (index) => index)) {
    const source = random.pick(places);
    const read = amountOf({ ...source, path: random.pick([source.path, `_copy${index}`]) });
    const within = random.pick(['', 'r', 'o']);
    const loop = `for n in [${read}] {"n${index}-\\(n)": true}`;
    lines.push(`_copy${index}: ${source.path}`, within ? `${within}: {${loop}}` : loop);
    put(expected, `${within && `${within}.`}n${index}-${source.amount}`, true);
  }
  return { text: random.shuffled([...lines, 'r: {}']).join('\n'), expected };
}

it('the order of comprehensions in the text does not matter', () => {
  let refused = 0;
  for (let seed = 0; seed < 1000; seed++) {
    const { text, expected } = chain(new Random(seed));
    const result = ours(text);
    // A loop with computed labels in a struct that conditions read may be refused, but is never wrong.
    if (result === FAILS && text.includes('o: {for')) {
      expect(() => evaluate(text).export()).toThrow(expect.objectContaining({ code: 'cue/cycle' }));
      refused++;
    } else {
      expect(result, `seed ${seed}:\n${text}\n`).toEqual(expected);
    }
  }
  expect(refused).toBeLessThan(150);
});

it('fields keep the order of their first declaration, whenever their comprehensions run', () => {
  const text = `_base: {a: 1, if true {b: 1}}
    _s: {_base, c: 1, if g == 1 {if true {d: 1}}, for k in ["e", "f"] {(k): 1}, g: int, if true {g: 1, a: 1, h: 1}}
    keys: [for k, _ in _s {k}]`;
  expect(ours(text)).toEqual({ keys: [...'abcdefgh'] });
});
