import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadTable } from '../../../src/core/graph/table/load.js';
import { readRules } from '../../../src/core/graph/table/read.js';
import { ReferenceTable } from '../../../src/core/graph/table/table.js';
import { ROOT } from '../../support/cli.js';
import { tempFolder } from '../../support/files.js';
import { deployment, errorsOf, graphOf, make, reads, service } from './fixtures.js';

const manual = readFileSync(join(ROOT, 'docs/references.md'), 'utf8');

test("the manual's example teaches references, creations and pods", async () => {
  const [, example] = /```yaml\n(.*?)```/s.exec(manual) ?? [];
  const table = await loadTable(['rules'], tempFolder({ 'rules/db.yaml': example }));
  const objects = [
    make('Database.example.com', 'orders', { spec: { backups: [{ credentials: { name: 's3' } }] } }),
    deployment('web', reads('secret', 'orders-app', 'password')),
    service('orders', { 'example.com/database': 'orders' }, [{ port: 5432, targetPort: 'postgres' }]),
  ];
  expect(await errorsOf(graphOf(objects))).toHaveLength(2);
  expect(await errorsOf(graphOf(objects, { table }))).toEqual(['missing-object Secret/s3']);
});

test('the manual lists every edge type', () => {
  expect([...new ReferenceTable().edgeTypes()].filter((type) => !manual.includes(`\`${type}\``))).toEqual([]);
});

test('every fault of a rules file is reported, with its line', () => {
  const text = `version: 2
kinds:
  - kind: widget
    references:
      - type: USES
        at: spec..x
        kind: Secret
        optinal: .optional
      - {at: spec, kind: Secret}
`;
  expect(() => readRules(text, 'rules.yaml')).toThrow(
    expect.objectContaining({
      problems: [
        [1, 'version'],
        [3, 'is not a kind'],
        [6, 'is not a field path'],
        [8, '"optinal" is no field'],
        [9, '"type" is missing'],
      ].map(([line, words]) => {
        return expect.objectContaining({
          at: expect.objectContaining({ line }),
          message: expect.stringContaining(String(words)),
        });
      }),
    }),
  );
});
