import type { Random } from './support.js';

/**
 * A program in which closedness, defaults, disjunctions, comprehensions and embedding meet. Each value may refer
 * to those before it.
 */
export function mixed(random: Random): string {
  const names: string[] = [];
  const scalar = () => random.pick(['1', '1', '1', '2', 'int', '*1 | int', '*2 | int']);
  const label = () => random.pick(['a', 'b', 'c']);
  const name = () => (names.length > 0 ? random.pick(names) : '{}');

  const declaration = (depth: number): string =>
    random.one(
      () => `${label()}: ${scalar()}`,
      () => `${label()}: ${scalar()}`,
      () => `${label()}?: ${scalar()}`,
      () => (depth > 0 ? `s: ${value(depth - 1)}` : '[=~"^[ab]"]: int'),
      () => (depth > 0 ? value(depth - 1) : '...'),
      () => `if ${random.pick(['true', 'false', `${name()}.${label()} != _|_`])} {${label()}: 1}`,
      () => `for k, v in ${data()} {(k): v}`,
    );
  const braces = (depth: number) => `{${random.several(0, 3, () => declaration(depth)).join(', ')}}`;
  const data = () => `{${random.several(0, 2, () => `${label()}: 1`).join(', ')}}`;
  const value = (depth: number): string =>
    random.one(
      () => braces(depth),
      () => braces(depth),
      name,
      name,
      () => `(${name()} & ${random.one(data, name, () => braces(0))})`,
      () => `(${random.pick(['*', '*', ''])}${braces(0)} | ${braces(0)})`,
      () => `close(${braces(0)})`,
    );

  const definitions = ['#A', '#B', '#C'].map((definition) => {
    const text = `${definition}: ${value(1)}`;
    names.push(definition);
    return text;
  });
  const subject = `(${name()} & ${random.one(data, () => value(1))})`;
  const output = random.pick([
    subject,
    subject,
    `{${subject}, ${declaration(1)}}`,
    `${subject} != _|_`,
    `${subject}.${label()}`,
    `${subject}.${label()} != _|_`,
    `{for k, _ in ${subject} {(k): true}}`,
    `[for k, _ in ${subject} {k}] != _|_`,
  ]);
  return `${definitions.join('\n')}\nout: ${output}`;
}
