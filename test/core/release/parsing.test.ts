import { expect, test } from 'vitest';
import { resolveApp } from '../../../src/core/ledger/app.js';
import { parseKubePath } from '../../../src/core/objects/field-path.js';

test.each([
  ['spec.containers[0].image', ['spec', 'containers', 0, 'image']],
  ['data[app.conf]', ['data', 'app.conf']],
  ['metadata.labels["a.b/c"]', ['metadata', 'labels', 'a.b/c']],
])('the path %s', (text, path) => {
  expect(parseKubePath(text)).toEqual(path);
});

test("an app's name comes from the flag, the project or its one Application, and is never guessed", () => {
  const nameOf = (naming) => resolveApp({ apps: [{ name: 'own' }], namespace: 'default', ...naming }).name;
  expect([{ name: 'flag', projectName: 'project' }, { projectName: 'project' }, {}].map(nameOf)).toEqual([
    'flag',
    'project',
    'own',
  ]);
  expect(() => nameOf({ apps: [] })).toThrow('has no name');
  expect(() => nameOf({ apps: [{ name: 'a' }, { name: 'b' }] })).toThrow('several apps: a, b');
  for (const name of ['', 'Shop', 'a,b', 'a..b', 'x'.repeat(64)])
    expect(() => nameOf({ name })).toThrow('cannot be the name');
  expect(() => nameOf({ namespace: 'Bad_Name' })).toThrow('cannot be the namespace');
});
