import fc from 'fast-check';
import { isMap } from '../../../../src/core/objects/data.js';
import { describePath } from '../../../../src/core/objects/origin.js';
import { builtInKind, resolveSchema } from '../../../../src/core/openapi/built-in.js';
import { fieldSchema } from '../../../../src/core/openapi/schema.js';
import { QUEUE_CRD } from './support.js';

const TEXTS = [
  ...[
    '',
    'web',
    'Web',
    'my_app',
    'a.b',
    'a b',
    '-a',
    '9a',
    'a/b',
    '/a',
    '../a',
    '*',
    '*.example.com',
    'x'.repeat(64),
  ],
  ...['80', '0%', '150%', '1Gi', '1GB', '500m', '2h', '192.0.2.7', '192.0.2.0/24', '0 25 * * *', '@daily'],
  ...['None', 'Always', 'Never', 'Exists', 'UDP'],
];
const NUMBERS = [0, 1, 2, -1, 101, 644, 70_000, 2 ** 31];
const OTHERS = [null, true, 7, 1.5, 'text', [], {}, ['text'], [{}]];

/** Every value of an object, with its schema. */
function placesIn(value, schema, path = []) {
  const resolved = resolveSchema(schema ?? {});
  const inner = typeof value === 'object' && value !== null ? Object.entries(value) : [];
  return [
    { path, value, schema: resolved },
    ...inner.flatMap(([key, item]) =>
      Array.isArray(value)
        ? placesIn(item, resolved.items, [...path, Number(key)])
        : placesIn(item, fieldSchema(resolved, key), [...path, key]),
    ),
  ];
}

/** Values of the right type, which are mostly wrong in some other way. */
function valuesFor(reference, depth = 0) {
  const schema = resolveSchema(reference);
  if (schema.enum) return fc.constantFrom(...schema.enum, 'Other', '');
  if (schema.type === 'boolean') return fc.boolean();
  if (schema.type === 'string') return fc.constantFrom(...TEXTS);
  if (schema.type === 'integer' || schema.type === 'number') return fc.constantFrom(...NUMBERS);
  if (schema.items) return fc.array(valuesFor(schema.items, depth), { minLength: 1, maxLength: 2 });
  if (schema.additionalProperties) {
    return fc.dictionary(fc.constantFrom(...TEXTS), valuesFor(schema.additionalProperties, depth + 1), {
      maxKeys: 1,
    });
  }
  if (!schema.properties) return fc.constantFrom(...TEXTS, ...NUMBERS);
  const required = depth < 2 ? (schema.required ?? []) : [];
  const fields = Object.fromEntries(
    required.map((key) => [key, valuesFor(schema.properties[key], depth + 1)]),
  );
  return fc.oneof(fc.record(fields), fc.record(fields, { requiredKeys: [] }));
}

/** Ways to change one place. Each gives `[what it does, (parent, key) => void]`. */
function editsOf({ path, value, schema }) {
  const set = (next) => [
    `= ${JSON.stringify(next)}`,
    (parent, key) => Object.assign(parent, { [key]: next }),
  ];
  const edits = [];
  if (path.length > 0) {
    const remove = (parent, key) => (Array.isArray(parent) ? parent.splice(key, 1) : delete parent[key]);
    const repeatOrRename = (parent, key) => {
      if (Array.isArray(parent)) return parent.push(value);
      delete parent[key];
      parent[`${key}s`] = value;
    };
    edits.push(
      { weight: 6, arbitrary: valuesFor(schema).map(set) },
      { weight: 2, arbitrary: fc.constant(['removed', remove]) },
      { weight: 1, arbitrary: fc.constantFrom(...OTHERS).map(set) },
      { weight: 1, arbitrary: fc.constant(['repeated or renamed', repeatOrRename]) },
    );
  }
  // The server's own fields are not what people write, and some of them fail for reasons of its state.
  const absent = Object.keys(schema.properties ?? {}).filter(
    (key) => isMap(value) && !(key in value) && !/^(resourceVersion|managedFields|namespace|uid)$/.test(key),
  );
  if (absent.length > 0) {
    const add = (name) =>
      valuesFor(schema.properties[name]).map((next) => [
        `gains ${name}: ${JSON.stringify(next)}`,
        (parent, key) => Object.assign(parent[key], { [name]: next }),
      ]);
    edits.push({ weight: 12, arbitrary: fc.constantFrom(...absent).chain(add) });
  }
  return edits;
}

/** A mutation that leaves no kind or name is refused by the reader, before any check. */
function isReadable({ metadata }) {
  return typeof metadata?.name === 'string' && metadata.name !== '';
}

/** Each of the objects with one change, as `{ change, object }`. Every field is as likely to change as any other. */
export function mutationsOf(objects) {
  const places = objects.flatMap((object) => {
    const schema =
      builtInKind(object.apiVersion, object.kind) ?? QUEUE_CRD.spec.versions[0].schema.openAPIV3Schema;
    return placesIn(object, schema)
      .filter(({ path }) => path[0] !== 'apiVersion' && path[0] !== 'kind')
      .map((place) => ({ ...place, object }));
  });
  return fc
    .noBias(fc.constantFrom(...places))
    .filter((place) => editsOf(place).length > 0)
    .chain((place) =>
      fc.noBias(fc.oneof(...editsOf(place))).map(([what, edit]) => {
        const root = { object: structuredClone(place.object) };
        const steps = ['object', ...place.path];
        edit(
          steps.slice(0, -1).reduce((value, step) => value[step], root),
          steps.at(-1),
        );
        return { change: `${place.object.kind} ${describePath(place.path)} ${what}`, object: root.object };
      }),
    )
    .filter(({ object }) => isReadable(object));
}
