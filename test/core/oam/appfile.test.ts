import { join } from 'node:path';
import { expect, test } from 'vitest';
import { definition, load, refusal } from './support.js';

const CLASSIC = `name: test
services:
  nginx:
    image: nginx
    env:
      - {name: NAME, value: kubevela}
    svc:
      type: NodePort
      ports: [{port: 80, nodePort: 32017}]
`;
const properties = { image: 'nginx', env: [{ name: 'NAME', value: 'kubevela' }] };
const svc = { type: 'NodePort', ports: [{ port: 80, nodePort: 32017 }] };
const stage = 'application';

test('an Appfile becomes a v1beta1 Application', async () => {
  expect((await load(CLASSIC, { stage, namespace: 'dev' })).plain).toEqual([
    {
      apiVersion: 'core.oam.dev/v1beta1',
      kind: 'Application',
      metadata: { name: 'test', namespace: 'dev' },
      spec: {
        components: [
          { name: 'nginx', type: 'webservice', properties, traits: [{ type: 'svc', properties: svc }] },
        ],
      },
    },
  ]);
});

test('as v1alpha2 it has a HealthScope, and renders to the same objects', async () => {
  const [app, scope] = (await load(CLASSIC, { stage, oamVersion: 'v1alpha2' })).plain;
  expect(app.spec.components).toEqual([
    {
      name: 'nginx',
      type: 'webservice',
      settings: properties,
      traits: [{ name: 'svc', properties: svc }],
      scopes: { 'healthscopes.core.oam.dev': 'test-default-health' },
    },
  ]);
  expect(scope).toMatchObject({ kind: 'HealthScope', metadata: { name: 'test-default-health' } });
  expect((await load(JSON.stringify(app))).plain).toEqual((await load(CLASSIC)).plain);
});

test('the configuration stage wraps the workload and the objects of its traits', async () => {
  const [deployment, service] = (await load(CLASSIC)).plain;
  const [component, configuration, scope] = (await load(CLASSIC, { stage: 'configuration' })).plain;
  expect(component).toMatchObject({
    kind: 'Component',
    metadata: { labels: { 'application.oam.dev': 'test' } },
  });
  expect(component.spec.workload).toEqual(deployment);
  const scopeRef = { apiVersion: 'core.oam.dev/v1alpha2', kind: 'HealthScope', name: scope.metadata.name };
  expect(configuration.spec.components).toEqual([
    { componentName: 'nginx', traits: [{ trait: service }], scopes: [{ scopeRef }] },
  ]);
});

test('a file saved by PowerShell gives the same objects', async () => {
  const saved = Buffer.from(`\ufeff${CLASSIC.replaceAll('\n', '\r\n')}`, 'utf16le');
  expect((await load(saved)).plain).toEqual((await load(CLASSIC)).plain);
});

test("a map under the name of a trait is that trait, a user's own included, in file order", async () => {
  const extraFiles = definition('trait', 'audit', 'parameter: {}');
  const text = 'name: a\nservices:\n  web: {image: x, audit: {}, env: {env: {A: b}}, limit: {cpu: "1"}}';
  const [component] = (await load(text, { stage, extraFiles })).plain[0].spec.components;
  expect(component.traits.map(({ type }) => type)).toEqual(['audit', 'env']);
  expect(component.properties).toEqual({ image: 'x', limit: { cpu: '1' } });
});

test('an Appfile has no metadata, so that cannot choose its namespace', async () => {
  const { plain, warnings } = await load(`${CLASSIC}metadata: {namespace: prod}`, { namespace: 'dev' });
  expect(plain.map(({ metadata }) => metadata.namespace)).toEqual(['dev', 'dev']);
  expect(warnings).toMatchObject([{ code: 'oam/unknown-field' }]);
});

test('a misspelt trait is a warning that names the trait', async () => {
  const { warnings } = await load('name: a\nservices:\n  web:\n    image: x\n    scalar: {replicas: 2}');
  expect(warnings).toMatchObject([{ at: { line: 5, property: 'scalar' }, next: 'Did you mean "scaler"?' }]);
});

test('build entries are kept apart, with paths beside the Appfile', async () => {
  const text =
    'name: a\nservices:\n  api: {image: x:1, build: {docker: {file: ci/Dockerfile}, push: {local: kind}}}';
  const { app, cwd } = await load(text, { stage });
  expect(app.builds).toMatchObject([
    { component: 'api', image: 'x:1', dockerfile: join(cwd, 'ci/Dockerfile'), context: cwd, push: 'kind' },
  ]);
  expect(app.application.components[0].properties).toEqual({ image: 'x:1' });
});

test('every mistake of shape is reported at once', async () => {
  const problems = await refusal(
    'name: 7\nservices:\n  api: {build: {}}\n  web: nginx\n  db: {dependsOn: [3]}',
  );
  expect(problems.map(({ at, message }) => [at.line, message])).toEqual([
    [3, 'services.api.build needs an image to tag the build with.'],
    [4, 'services.web must be a map, but is a string.'],
    [5, 'services.db.dependsOn[0] must be a string, but is a number.'],
    [1, 'name must be a string, but is a number.'],
  ]);
});

test('keys that JavaScript objects have are plain data', async () => {
  const text = 'name: a\nservices:\n  constructor: {image: x, __proto__: {a: 1}, labels: {constructor: c}}';
  const { plain, warnings } = await load(text);
  expect(plain[0].metadata).toMatchObject({ name: 'constructor', labels: { constructor: 'c' } });
  expect(warnings).toMatchObject([{ code: 'oam/unknown-property', at: { property: '__proto__' } }]);
});
