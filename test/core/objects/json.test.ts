import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseJson, stringifyJson, writeJson } from '../../../src/core/objects/json.js';
import { readDocuments } from '../../../src/core/objects/yaml/read.js';

const text = fc.string({ unit: fc.constantFrom(...'a:"\\,{ \n\u0085\u009b\u2028😀') });
const maps = fc.dictionary(fc.oneof(text, fc.constant('__proto__')), fc.oneof(text, fc.jsonValue()));

test('what is written reads back the same, as JSON and as YAML', () => {
  const property = fc.property(maps, fc.constantFrom(0, 2), (value, indent) => {
    const json = writeJson(value, indent);
    expect(json).not.toMatch(/[\u007f-\u009f\u2028]/);
    for (const before of ['', '# not JSON\n']) {
      expect(stringifyJson(readDocuments(before + json, 'a')[0].value)).toBe(JSON.stringify(value));
    }
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test.each([
  ['{"a": {"b": ":", "b": 1}}', 'yaml/duplicate-key'],
  ['{"a\\\\": 1, "a\\u005c": 2}', 'yaml/duplicate-key'],
  [`{"a": ${'['.repeat(50_000)}${']'.repeat(50_000)}}`, 'yaml/too-deep'],
])('JSON is held to the rules of YAML: %#', (json, code) => {
  expect(() => readDocuments(json, 'a.json')).toThrow(expect.objectContaining({ code }));
});

test('an integer above 2^53 keeps its digits, and text that looks like one stays text', () => {
  const json =
    '{"a":[9007199254740993,-9223372036854775808],"b":": 9007199254740993","c":0.12345678901234568}';
  const value = { a: [9007199254740993n, -(2n ** 63n)], b: ': 9007199254740993', c: 0.12345678901234568 };
  expect(parseJson(json)).toEqual(value);
  expect(readDocuments(json, 'a.json')[0].value).toEqual(value);
  expect(stringifyJson(value)).toBe(json);
});

test('a JSON document knows its lines', () => {
  const [, second] = readDocuments('{"a": 1}\n---\n\n{\n  "b": 2\n}', 'a.json');
  expect([second.origin.line, second.locate(['b']).line]).toEqual([4, 5]);
});
