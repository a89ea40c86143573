import { describe, expect, test } from 'vitest';
import { evaluateHealth } from '../../../src/core/health/definition-check.js';
import { fillComponentInputs } from '../../../src/core/oam/application/inputs.js';
import { evaluateCondition, evaluateExpression } from '../../../src/core/oam/expressions.js';
import { application, definition, load, refusal, web } from './support.js';

const policy = (name: string, type: string, properties: object) => ({ name, type, properties });
const deploy = (...policies: string[]) => ({ type: 'deploy', properties: { policies } });
const imageOf = (deployment) => deployment.spec.template.spec.containers[0].image;

test.each([
  [{ components: [web(), web()] }, 'A component named "web" is already on line 7.'],
  [{ components: [web({ dependsOn: ['db'] })] }, 'depends on "db", which is no component'],
  [{ components: [web({ dependsOn: ['b'] }), web({ name: 'b', dependsOn: ['web'] })] }, 'web → b → web'],
  [{ components: [web({ inputs: [{ from: 'host' }] })] }, 'No output is named "host".'],
  [
    { components: [web({ traits: { scaler: {} } })] },
    'spec.components[0].traits must be a list, but is a map.',
  ],
  [{ components: [web()], workflow: { ref: 'release' } }, 'names the Workflow "release"'],
  [{ components: [web()], workflow: { steps: [deploy('absent')] } }, 'is "absent", which is no policy'],
  [{ components: [web()], policies: [policy('o', 'override', { selector: ['wbe'] })] }, 'names "wbe"'],
  [{ components: [web()], policies: [policy('t', 'topology', { clusters: [] })] }, 'gives no cluster'],
  [{}, 'spec.components is missing.'],
])('%j is refused', async (spec, message) => {
  expect(await refusal(application(spec))).toMatchObject([{ message: expect.stringContaining(message) }]);
});

test('a namespace that differs from the one asked for is refused', async () => {
  const problems = await refusal(application({ components: [] }, { namespace: 'prod' }), {
    namespace: 'dev',
  });
  expect(problems).toMatchObject([{ message: expect.stringContaining('"prod"'), at: { line: 5 } }]);
});

test('objects come after those of the components that they depend on', async () => {
  const [front, back] = (
    await load(application({ components: [web({ dependsOn: ['db'] }), web({ name: 'db' })] }))
  ).objects;
  expect(front.after[0][0]).toBe(back);
  expect(back.after).toBeUndefined();
});

describe('policies', () => {
  test('an override merges by whole name or wildcard, adds, disables and selects', async () => {
    const scaler = { type: 'scaler', properties: { replicas: 2 } };
    const components = [web({ name: 'api' }), web({ name: 'api-gateway', traits: [scaler] }), web()];
    const entries = [
      { name: 'api', properties: { image: 'api:2' }, traits: [scaler] },
      { name: '*-gate*', traits: [{ type: 'scaler', disable: true }] },
      { name: 'jobs', type: 'worker', properties: { image: 'jobs:1' } },
    ];
    const policies = [
      policy('o', 'override', { components: entries, selector: ['api', 'api-gateway', 'jobs'] }),
    ];
    const { plain } = await load(application({ components, policies }));
    expect(plain.map((object) => [object.metadata.name, imageOf(object), object.spec.replicas])).toEqual([
      ['api', 'api:2', 2],
      ['api-gateway', 'nginx', undefined],
      ['jobs', 'jobs:1', undefined],
    ]);
  });

  test('a wrong value in an override is reported there', async () => {
    const policies = [policy('o', 'override', { components: [{ properties: { cpu: 2 } }] })];
    const text = application({ components: [web()], policies });
    const line = text.split('\n').findIndex((content) => content.includes('cpu')) + 1;
    expect(await refusal(text)).toMatchObject([{ at: { line, component: 'web', property: 'cpu' } }]);
  });

  test('each deploy step places the components with its own policies', async () => {
    const policies = [
      policy('test', 'topology', { namespace: 'test' }),
      policy('prod', 'topology', { clusters: ['east', 'west'], namespace: 'prod' }),
      policy('pinned', 'override', { components: [{ properties: { image: 'nginx:1' } }] }),
    ];
    const workflow = { steps: [deploy('test'), deploy('prod', 'pinned')] };
    const { plain, app } = await load(application({ components: [web()], policies, workflow }));
    expect(plain.map((object) => [object.metadata.namespace, imageOf(object)])).toEqual([
      ['test', 'nginx'],
      ['prod', 'nginx:1'],
    ]);
    expect(app.render().components.map(({ placement }) => placement.cluster)).toEqual([
      'local',
      'east',
      'west',
    ]);
  });

  test('a Workflow and a Policy may be objects beside the app', async () => {
    const head = 'apiVersion: core.oam.dev/v1alpha1\nmetadata: {name: shared}';
    const text = `${application({ components: [web()], workflow: { ref: 'shared' } })}---
${head}\nkind: Workflow\nsteps: [{type: deploy, properties: {policies: [shared]}}]\n---
${head}\nkind: Policy\ntype: topology\nproperties: {namespace: edge}`;
    expect((await load(text)).plain).toMatchObject([{ metadata: { namespace: 'edge' } }]);
    const { plain } = await load(text, { stage: 'application' });
    expect(plain.map(({ kind }) => kind)).toEqual(['Workflow', 'Policy', 'Application']);
  });

  test('replication renders a copy for each key, and refuses copies that collide', async () => {
    const output =
      'output: {apiVersion: "v1", kind: "ConfigMap", metadata: name: "c-\\(context.replicaKey)"}';
    const rest = {
      policies: [policy('r', 'replication', { keys: ['a', 'b'] })],
      workflow: { steps: [deploy('r')] },
    };
    const text = application({ components: [{ name: 'c', type: 'shard' }], ...rest });
    const { plain } = await load(text, { extraFiles: definition('component', 'shard', output) });
    expect(plain.map(({ metadata }) => metadata.name)).toEqual(['c-a', 'c-b']);
    expect(await refusal(application({ components: [web()], ...rest }))).toMatchObject([
      { code: 'oam/duplicate-object', next: expect.stringContaining('replicaKey') },
    ]);
  });
});

describe('a component with inputs', () => {
  const producer = web({ name: 'db', outputs: [{ name: 'out', valueFrom: 'output.metadata.name' }] });
  const consumer = (properties: object, ...keys: string[]) => {
    const inputs = keys.map((parameterKey) => ({ from: 'out', parameterKey }));
    return application({ components: [producer, web({ properties, inputs, traits: [{ type: 'labels' }] })] });
  };

  test('is reported as waiting, and renders once they are filled in', async () => {
    const text = consumer(
      { env: [{ name: 'DB' }] },
      'image',
      'properties.env[0].value',
      'traits[0].properties["a.b"]',
    );
    const { plain, warnings, app } = await load(text);
    expect(plain).toHaveLength(1);
    expect(warnings).toMatchObject([{ code: 'oam/waits-for-inputs', at: { component: 'web' } }]);

    const component = fillComponentInputs(app.application.components[1], new Map([['out', 'v']]));
    expect(app.renderComponent({ cluster: 'local', component }).objects[0].object).toMatchObject({
      metadata: { labels: { 'a.b': 'v' } },
      spec: { template: { spec: { containers: [{ image: 'v', env: [{ name: 'DB', value: 'v' }] }] } } },
    });
  });

  test('is not blamed for a property that an input fills, but is for one whose name only ends alike', async () => {
    const properties = { image: 'nginx', cpu: 2 };
    expect((await load(consumer(properties, 'properties.cpu'))).plain).toHaveLength(1);
    expect(await refusal(consumer(properties, 'vcpu'))).toContainEqual(
      expect.objectContaining({ code: 'oam/invalid-property' }),
    );
  });

  test('still has its other properties checked', async () => {
    expect(await refusal(consumer({ cpu: 2 }, 'image'))).toContainEqual(
      expect.objectContaining({ code: 'oam/invalid-property' }),
    );
  });
});

test('health is judged from stored JSON and the live objects', async () => {
  const { app, plain } = await load(application({ components: [web()] }));
  const [check] = JSON.parse(JSON.stringify(app.render().components[0].health));
  const withReady = (ready: number) => () => ({
    ...plain[0],
    metadata: { name: 'web', generation: 1 },
    spec: { replicas: 2 },
    status: { observedGeneration: 1, replicas: 2, updatedReplicas: 2, readyReplicas: ready },
  });
  expect(evaluateHealth(check, withReady(1))).toEqual({ healthy: false, message: 'Ready:1/2' });
  expect(evaluateHealth(check, withReady(2))).toEqual({ healthy: true, message: 'Ready:2/2' });
  expect(evaluateHealth(check, () => undefined).healthy).toBe(false);
  for (const healthPolicy of ['isHealth: context.output.nothing', 'isHealth: {{']) {
    expect(evaluateHealth({ ...check, healthPolicy }, withReady(2)).healthy).toBe(false);
  }
});

test('a health policy sees the properties under both of their names', async () => {
  const status = 'status: healthPolicy: "isHealth: context.parameter.weight + parameter.weight == 40"';
  const extraFiles = definition('trait', 'canary', 'parameter: weight: int, patch: {}', status);
  const traits = [{ type: 'canary', properties: { weight: 20 } }];
  const { app } = await load(application({ components: [web({ traits })] }), { extraFiles });
  const [, check] = app.render().components[0].health;
  expect(evaluateHealth(check, () => undefined).healthy).toBe(true);
});

test('expressions read their scope, and a failure is located', () => {
  expect(evaluateExpression('output.name + ":80"', { output: { name: 'db' } })).toBe('db:80');
  expect(evaluateCondition('status["a-b"].failed', { status: { 'a-b': { failed: true } } })).toBe(true);
  expect(() => evaluateCondition('1', {})).toThrow('must be true or false');
  expect(() => evaluateExpression('absent', {}, { line: 4 })).toThrow(
    expect.objectContaining({ at: { line: 4 } }),
  );
});
