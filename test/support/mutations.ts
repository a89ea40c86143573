import fc from 'fast-check';

/** Ends a line, a quoted string, a tag or a format's own syntax, wherever it is not escaped. */
const UNRULY = 'a\u001b[2J\r\n::error::"\'`\\<b>&%0A|];}';

const TEXTS = ['', '__proto__', 'constructor', 'toString', '*', '..', 'a/b', '(', '{{x}}', '\ud800', UNRULY];
const VALUES = [
  ...[null, true, 0, -1, 1.5, 1e30, 'x'.repeat(70_000), ...TEXTS],
  ...[[], [null], [[]], [{}], ['constructor'], {}, { name: {} }, { toString: 1, valueOf: 1 }],
  JSON.parse('{"__proto__": {"polluted": true}}'),
];

function pathsIn(value, path = []) {
  if (typeof value !== 'object' || value === null) return [];
  return Object.keys(value).flatMap((key) => [[...path, key], ...pathsIn(value[key], [...path, key])]);
}

/** `change` gives the entries that take the place of the one at `path`. */
function edited(value, [step, ...rest], change) {
  if (typeof value !== 'object' || value === null) return value;
  const entries = Object.entries(value).flatMap(([key, item]) => {
    if (key !== step) return [[key, item]];
    return rest.length > 0 ? [[key, edited(item, rest, change)]] : change(key, item);
  });
  return Array.isArray(value) ? entries.map(([, item]) => item) : Object.fromEntries(entries);
}

/** Every use of one text is changed alike, so that references to it still hold. */
function renamed(documents, from, to) {
  return JSON.parse(JSON.stringify(documents).replaceAll(JSON.stringify(from), () => JSON.stringify(to)));
}

/** The documents with one or two values, keys or names spoilt. */
export function mutationsOf(documents: unknown[]) {
  const paths = pathsIn(documents);
  const texts = JSON.stringify(documents)
    .match(/"[\w./-]+"/g)
    .map((text) => JSON.parse(text));
  const change = fc.oneof(
    { weight: 6, arbitrary: fc.constantFrom(...VALUES).map((value) => (key) => [[key, value]]) },
    fc.constantFrom(...TEXTS).map((name) => (_key, item) => [[name, item]]),
    fc.constantFrom(
      () => [],
      (key, item) => [[key, [item]]],
      (key, item) => [
        [key, item],
        [`${key}2`, item],
      ],
    ),
  );
  const edit = fc.tuple(fc.constantFrom(...paths), change).map(
    ([path, how]) =>
      (given) =>
        edited(given, path, how),
  );
  const rename = fc.tuple(fc.constantFrom(...texts), fc.constantFrom(...TEXTS)).map(
    ([from, to]) =>
      (given) =>
        renamed(given, from, to),
  );
  const step = fc.oneof({ weight: 3, arbitrary: edit }, rename);
  return fc
    .array(step, { minLength: 1, maxLength: 2 })
    .map((steps) => steps.reduce((given, apply) => apply(given), documents));
}
