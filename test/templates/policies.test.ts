import { expect, test } from 'vitest';
import { Catalog } from '../../src/core/oam/definitions/catalog.js';
import { describeDefinition } from '../../src/core/oam/definitions/describe.js';
import type { Problem } from '../../src/core/objects/errors.js';
import { readPolicies } from '../../src/core/workflow/policies/policies.js';
import { application, load, web } from '../core/oam/support.js';

const catalog = new Catalog();
const REQUIRED = { replication: { keys: ['a'] }, 'env-binding': { envs: [{ name: 'a' }] } };

test.each(catalog.names('policy'))('def show %s lists the properties that are read', async (type) => {
  const properties = { zzzzzz: 1, ...REQUIRED[type] };
  const step =
    type === 'env-binding'
      ? { type: 'deploy2env', properties: { env: 'a' } }
      : { type: 'deploy', properties: { policies: ['p'] } };
  const workflow = { steps: [step] };
  const policies = [{ name: 'p', type, properties }];
  const { app, warnings } = await load(application({ components: [web()], policies, workflow }));
  const problems: Problem[] = [...warnings];
  readPolicies(app.application.policies, problems);

  const read = /The fields here are (.*)\./.exec(problems[0].next ?? '')?.[1].split(', ');
  const shown = describeDefinition(catalog, type).parameters.filter(({ name }) => !name.includes('.'));
  expect(shown.map(({ name }) => name).sort()).toEqual(read?.sort());
});
