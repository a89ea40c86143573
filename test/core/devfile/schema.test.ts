import { readFileSync } from 'node:fs';
import { Ajv } from 'ajv';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { checkSchema } from '../../../src/core/devfile/content/check.js';
import { devfile } from '../../../src/core/devfile/model/devfile.js';
import { SCHEMA_VERSIONS } from '../../../src/core/devfile/model/editions.js';
import { jsonSchema, SCHEMA_NAMES } from '../../../src/core/devfile/schema/json-schema.js';
import { validateAll } from '../../../src/core/devfile/validate.js';
import { tempFolder } from '../../support/files.js';
import { FULL_EXAMPLE } from './full-example.js';
import { corpusJson, documentFrom, noCorpus, registryStacks } from './support.js';

const compile = (schema, options = {}) =>
  new Ajv({ strictRequired: false, strictTypes: false, code: { optimize: false }, ...options }).compile(
    schema,
  );
// The official patterns hold `\-`, which a Unicode regular expression does not allow.
const compileOfficial = (schema) => compile(schema, { unicodeRegExp: false, strict: false });

const VALUES = [
  null,
  '',
  'x',
  'Upper',
  'a'.repeat(16),
  'a'.repeat(64),
  'deploy',
  '1.0.0',
  1,
  1.5,
  true,
  [],
  ['x'],
  {},
];
const KEYS = [
  'bogus',
  'volume',
  'plugin',
  'custom',
  'github',
  'zip',
  'uri',
  'inlined',
  'attributes',
  'cpuLimit',
  'ephemeral',
];

function entriesIn(value) {
  if (typeof value !== 'object' || value === null) return [];
  return Object.keys(value).flatMap((key) => [{ holder: value, key }, ...entriesIn(value[key])]);
}

/** Copies of the originals, each with one entry replaced, removed or added. */
function mutants(originals: object[], numRuns: number) {
  const change = fc.record({
    original: fc.constantFrom(...originals),
    position: fc.nat(),
    action: fc.constantFrom('replace', 'remove', 'add'),
    value: fc.constantFrom(...VALUES),
    added: fc.constantFrom(...KEYS),
  });
  return fc
    .sample(change, { seed: 8, numRuns, unbiased: true })
    .map(({ original, position, action, value, added }) => {
      const mutant = structuredClone(original);
      const entries = entriesIn(mutant);
      const { holder, key } = entries[position % entries.length];
      if (action === 'replace') holder[key] = value;
      else if (Array.isArray(holder)) holder.splice(Number(key), 1);
      else if (action === 'remove') delete holder[key];
      else holder[added] = value;
      return mutant;
    });
}

/** Fails too if the mutants nearly all get one verdict, which would prove little. */
function expectSameVerdicts(cases, ours, theirs) {
  expect(cases.filter((value) => ours(value) !== theirs(value))).toEqual([]);
  const accepted = cases.filter((value) => ours(value)).length / cases.length;
  expect(Math.min(accepted, 1 - accepted)).toBeGreaterThan(0.05);
}

const { schemaVersion, metadata, events, ...overrides } = FULL_EXAMPLE;
const CHILD = { schemaVersion, parent: { id: 'shop', version: 'latest', ...overrides } };

test.each(SCHEMA_NAMES)('%s is a valid JSON schema', (name) => {
  expect(new Ajv().validateSchema(jsonSchema(name))).toBe(true);
});

test('the check and the generated schema give the same verdicts', () => {
  const byCheck = (value) => !checkSchema(value, devfile, '2.3.0').hasErrors;
  expectSameVerdicts(mutants([FULL_EXAMPLE, CHILD], 1000), byCheck, compile(jsonSchema('devfile')));
});

test('every schema fault has a line and a next step', () => {
  const problems = mutants([FULL_EXAMPLE, CHILD], 300).flatMap(
    (mutant) => checkSchema(documentFrom(mutant).value, devfile, '2.2.0').problems,
  );
  expect(problems.length).toBeGreaterThan(100);
  expect(problems.filter(({ at, next }) => !at?.line || !next)).toEqual([]);
});

test('no damage to a child or its plugin references makes validation crash', async () => {
  const child = { schemaVersion, parent: { uri: 'base.yaml', ...overrides } };
  const plugged = { schemaVersion: '2.0.0', components: [{ name: 'p', plugin: { uri: 'base.yaml' } }] };
  const files = Object.fromEntries(
    mutants([child, plugged], 300).map((mutant, n) => [`${n}.json`, JSON.stringify(mutant)]),
  );
  const cwd = tempFolder({ ...files, 'base.yaml': JSON.stringify(FULL_EXAMPLE) });
  const { problems } = await validateAll(Object.keys(files), { cwd });
  expect(problems.length).toBeGreaterThan(100);
  expect(problems.filter(({ at, next }) => !at?.line || !next)).toEqual([]);
});

test('the editor variant has hover text and no defaults', () => {
  const { sourceMapping } = jsonSchema('devfile', { ide: true }).properties.components.items.properties
    .container.properties;
  expect(Object.keys(sourceMapping)).toEqual(['description', 'markdownDescription', 'type']);
});

describe.skipIf(noCorpus())('against the official schemas', () => {
  /** One line for each constraint, leaving out those that differ on purpose. */
  function constraints(schema, path = '') {
    const {
      properties = {},
      items,
      type,
      required = [],
      maxLength,
      additionalProperties,
      uniqueItems,
    } = schema;
    const own = [
      type,
      required.toSorted(),
      schema.enum,
      maxLength,
      additionalProperties,
      uniqueItems,
      schema.default,
    ];
    const inner = Object.keys(properties).flatMap((name) => constraints(properties[name], `${path}.${name}`));
    return [
      `${path} ${JSON.stringify(own)}`,
      ...inner,
      ...(items ? constraints(items, `${path}[]`) : []),
    ].sort();
  }

  test.each([
    ...SCHEMA_VERSIONS.map((version) => ['devfile', version]),
    ...['parent-overrides', 'plugin-overrides', 'dev-workspace-template-spec'].map((name) => [name, '2.3.0']),
  ])('%s %s has the same fields and constraints', (name, version) => {
    expect(constraints(jsonSchema(name, { version }))).toEqual(
      constraints(corpusJson('schemas', version, `${name}.json`)),
    );
  });

  test.each(SCHEMA_VERSIONS)('%s gives the same verdicts on mutations of the registry stacks', (version) => {
    const official = compileOfficial(corpusJson('schemas', version, 'devfile.json'));
    const stacks = registryStacks().map((path) => documentFrom(readFileSync(path, 'utf8')).value);
    const originals = [FULL_EXAMPLE, ...stacks];
    const cases = [
      ...originals,
      ...mutants(
        originals.filter((value) => official(value)),
        1000,
      ),
    ];
    expectSameVerdicts(cases, compile(jsonSchema('devfile', { version })), official);
    expectSameVerdicts(cases, (value) => !checkSchema(value, devfile, version).hasErrors, official);
  });

  test('the intended differences', () => {
    const ours = compile(jsonSchema('devfile'));
    const official = compileOfficial(corpusJson('schemas/2.3.0/devfile.json'));
    const verdicts = (fields) =>
      [ours, official].map((accepts) => accepts({ schemaVersion, parent: { id: 'a', ...fields } }));
    expect(verdicts({ version: '0.1.0' })).toEqual([true, false]);
    expect(verdicts({ version: 'latest-but-one' })).toEqual([false, true]);
    expect(verdicts({ components: [{ name: 'a', attributes: {} }] })).toEqual([true, false]);
    const image = { autoBuild: true, dockerfile: { uri: 'Dockerfile' } };
    expect(verdicts({ components: [{ name: 'a', image }] })).toEqual([true, false]);
  });
});
