import { expect, test } from 'vitest';
import { readDocuments } from '../../../src/core/objects/yaml/read.js';
import { roundedIntegers } from '../../../src/core/objects/yaml/rounded.js';

test('only an integer that may lose digits gets a warning', () => {
  const text = `safe: 9007199254740991
quoted: "9007199254740993"
maximum: 9223372036854775807
ids: [1, -9007199254740993]
`;
  expect(readDocuments(text, 'a.yaml').flatMap(roundedIntegers)).toMatchObject([
    { message: expect.stringContaining('ids[1]'), at: { line: 4, column: 10 } },
  ]);
});
