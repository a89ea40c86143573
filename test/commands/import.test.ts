import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { delimiter, dirname, join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { filesUnder, installKeelson, typeErrors } from '../core/synth/project.js';
import { keelson, run } from '../support/cli.js';
import { tempFolder } from '../support/files.js';
import { missing, program } from '../support/programs.js';

async function serve(files: Record<string, string | Buffer>) {
  const server = createServer(({ url }, response) =>
    response.writeHead(files[url] ? 200 : 404).end(files[url]),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return `http://127.0.0.1:${server.address().port}`;
}

const text = { type: 'string' };
const object = (properties, more = {}) => ({ type: 'object', properties, ...more });

const SPEC = object(
  {
    apiURL: { ...text, description: 'Ends a comment: */ alert(1) /*' },
    mode: { ...text, enum: ['Fast', 'slow-ish', 'fooBar', 'foo_bar', null] },
    port: { anyOf: [{ type: 'integer' }, text], 'x-kubernetes-int-or-string': true },
    since: { ...text, format: 'date-time' },
    rules: { type: 'array', items: object({ max_age: { type: 'integer' } }) },
    byName: { type: 'object', additionalProperties: object({ ttl: text }) },
    oddEnum: { ...text, enum: ['*/5', "it's"] },
    oddFields: object({ '@type': text, "it's": text }),
    twins: object({ a_b: text, aB: text }),
    inherited: object({ constructor: text }),
    embedded: object({ spec: text }, { 'x-kubernetes-embedded-resource': true }),
    x: object({ yZ: object({ first: text }) }),
    xY: object({ z: object({ second: text }) }),
  },
  { required: ['apiURL'] },
);

function crd(kind: string, versions, group = 'acme.io') {
  const spec = { group, names: { kind }, versions };
  return JSON.stringify({
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: 'x' },
    spec,
  });
}

const schema = {
  openAPIV3Schema: object({ spec: SPEC, status: object({ ready: text }) }, { required: ['spec'] }),
};
const WIDGETS = crd('HTTPWidget', [
  { name: 'v1beta1', schema },
  { name: 'v1', schema },
]);
const GADGETS = crd('Gadget', [{ name: 'v1' }]);

const PASSED_THROUGH = {
  since: '2020-01-01T00:00:00Z',
  byName: { a: { ttl: '1h' } },
  oddEnum: '*/5',
  oddFields: { '@type': 'a', "it's": 'b' },
  twins: { a_b: '1', aB: '2' },
  inherited: {},
  embedded: { apiVersion: 'v1', kind: 'Pod', spec: 'a' },
  x: { yZ: { first: '1' } },
  xY: { z: { second: '2' } },
};

const app = (spec: string) => `import { App, Chart } from 'keelson';
import { Gadget, HttpWidget, HttpWidgetSpecMode, HttpWidgetSpecPort } from './imports/acme.io.js';
const app = new App();
const chart = new Chart(app, 'c');
new HttpWidget(chart, 'w', { metadata: { name: 'w' }, spec: ${spec} });
new Gadget(chart, 'g');
app.synth();
`;

test("a CRD's classes have cdk8s's names, type-check as erasable code, and lose no field", async () => {
  const spec = `{ apiUrl: 'u', mode: HttpWidgetSpecMode.SLOW_HYPHEN_ISH, port: HttpWidgetSpecPort.fromNumber(80),
    rules: [{ maxAge: 1 }], ...${JSON.stringify(PASSED_THROUGH)} }`;
  const cwd = tempFolder({
    'widgets.json': WIDGETS,
    'gadgets.json': GADGETS,
    'main.ts': app(spec),
    'package.json': '{"type": "module"}',
  });
  expect((await keelson(['import', 'widgets.json', 'gadgets.json', '--json'], { cwd })).json.modules).toEqual(
    [{ file: 'imports/acme.io.ts', classes: ['HttpWidget', 'HttpWidgetV1', 'Gadget'] }],
  );
  installKeelson(cwd);
  expect(
    await typeErrors(cwd, ['main.ts'], '--erasableSyntaxOnly', '--verbatimModuleSyntax', '--noUnusedLocals'),
  ).toBe('');
  const { json, stderr } = await keelson(['synth', '--json'], { cwd });
  expect(json.objects[0]).toEqual({
    apiVersion: 'acme.io/v1beta1',
    kind: 'HTTPWidget',
    metadata: { name: 'w' },
    spec: { apiURL: 'u', mode: 'slow-ish', port: 80, rules: [{ max_age: 1 }], ...PASSED_THROUGH },
  });
  expect(stderr).toBe('');
});

test('keys and type names that clash in camel case keep their types', async () => {
  const wrong = [
    'twins: { a_b: 1 }',
    'twins: { aB: 1 }',
    "oddFields: { '@type': 1 }",
    'xY: { z: { second: 1 } }',
  ];
  const cwd = tempFolder({
    'widgets.json': WIDGETS,
    'main.ts': `import type { HttpWidgetSpec } from './imports/acme.io.js';
      export const specs: Partial<HttpWidgetSpec>[] = [${wrong.map((field) => `{ ${field} }`).join(', ')}];`,
  });
  await keelson(['import', 'widgets.json'], { cwd });
  installKeelson(cwd);
  const errors = (await typeErrors(cwd, ['main.ts'])).match(/'number' is not assignable to type 'string'/g);
  expect(errors).toHaveLength(wrong.length);
});

test('a repeated key in a CRD is a warning, as in any manifest', async () => {
  const cwd = tempFolder({ 'crd.yaml': GADGETS.replace('"group"', 'group: old.io, "group"') });
  const result = await keelson(['import', 'crd.yaml'], { cwd });
  expect(result).toMatchObject({ code: 0, stderr: expect.stringMatching(/^crd\.yaml:1.*warning/) });
});

test('a github: spec reads the CRDs that the CRD site has for that version', async () => {
  const url = await serve({ '/raw/github.com/acme/gadgets@v1.2.0': GADGETS });
  const options = { cwd: tempFolder({}), env: { KEELSON_CRDS_SITE: url } };
  expect((await keelson(['import', 'github:acme/gadgets@1.2'], options)).stdout).toBe(
    'imports/acme.io.ts (1 class)\n',
  );
  expect((await keelson(['import', 'github:acme/gadgets@9.9'], options)).stderr).toContain('answered 404');
});

describe.skipIf(missing('helm'))('a helm: spec', () => {
  const VALUES_SCHEMA = object(
    {
      max_age: { type: 'integer' },
      port: { oneOf: [text, { type: 'integer' }] },
      image: object({ pullPolicy: { ...text, enum: ['Always', 'Never'] } }),
      probe: { $ref: '#/$defs/probe' },
    },
    { required: ['max_age'], $defs: { probe: object({ httpURL: text, next: { $ref: '#/$defs/probe' } }) } },
  );
  const FILES = {
    'chart/Chart.yaml': '{apiVersion: v2, name: web-shop, version: 1.0.0}',
    'chart/values.yaml': 'max_age: 1',
    'chart/values.schema.json': JSON.stringify(VALUES_SCHEMA),
    'chart/templates/values.yaml':
      'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: values}\ndata: {all: {{ toJson .Values | quote }} }',
    'main.ts': `import { App, Chart } from 'keelson';
      import { Webshop, WebshopImagePullPolicy } from './imports/web-shop.js';
      const app = new App();
      const image = { pullPolicy: WebshopImagePullPolicy.NEVER, additionalValues: { tag: 'v2' } };
      new Webshop(new Chart(app, 'c'), 'shop', { values: { max_age: 5, port: 80, image, probe: { httpURL: '/' } } });
      app.synth();`,
  };

  test.each(['a folder', 'a repository'])(
    'of %s gives a typed construct that passes on every value',
    async (place) => {
      const cwd = tempFolder(FILES);
      const env = {
        PATH: dirname(program('helm')) + delimiter + process.env.PATH,
        HELM_CACHE_HOME: join(cwd, 'cache'),
        HELM_CONFIG_HOME: join(cwd, 'config'),
      };
      await run(program('helm'), ['package', 'chart'], { cwd, env });
      const entry = { apiVersion: 'v2', name: 'web-shop', version: '1.0.0', urls: ['web-shop-1.0.0.tgz'] };
      const url = await serve({
        '/index.yaml': JSON.stringify({ apiVersion: 'v1', entries: { 'web-shop': [entry] } }),
        '/web-shop-1.0.0.tgz': readFileSync(join(cwd, 'web-shop-1.0.0.tgz')),
      });
      const spec = place === 'a folder' ? 'helm:./chart' : `helm:${url}/web-shop@1.0.0`;
      expect((await keelson(['import', spec], { cwd, env })).stdout).toBe('imports/web-shop.ts (1 class)\n');
      installKeelson(cwd);
      expect(await typeErrors(cwd, ['main.ts'], '--erasableSyntaxOnly', '--noUnusedLocals')).toBe('');
      const { objects } = (await keelson(['synth', '-f', 'main.ts', '--json'], { cwd, env })).json;
      expect(JSON.parse(objects[0].data.all)).toEqual({
        max_age: 5,
        port: 80,
        image: { pullPolicy: 'Never', tag: 'v2' },
        probe: { httpURL: '/' },
      });
      const missingVersion = await keelson(['import', `helm:${url}/web-shop@2.0.0`, '--json'], { cwd, env });
      expect(missingVersion.json.error.code).toBe('import/chart-pull');
    },
  );
});

test('a kind whose name is taken gets its version as a suffix', async () => {
  const versions = [{ name: 'v1', schema: { openAPIV3Schema: object({ spec: object({ a: text }) }) } }];
  const kinds = ['Object', 'Record', 'Construct', 'DNSZone', 'DnsZone', 'DnsZoneProps'];
  const cwd = tempFolder({
    'crds.yaml': kinds.map((kind) => crd(kind, versions)).join('\n---\n'),
    'main.ts': `import { App, Chart } from 'keelson';
      import { ObjectV1 } from './imports/acme.io.js';
      const app = new App();
      new ObjectV1(new Chart(app, 'c'), 'o', { spec: { a: 'b' } });
      app.synth();`,
  });
  const [{ classes }] = (await keelson(['import', 'crds.yaml', '--json'], { cwd })).json.modules;
  expect(classes).toEqual(['ObjectV1', 'RecordV1', 'ConstructV1', 'DnsZone', 'DnsZoneV1', 'DnsZonePropsV1']);
  installKeelson(cwd);
  expect(await typeErrors(cwd, ['main.ts'])).toBe('');
  const { objects } = (await keelson(['synth', '--json'], { cwd })).json;
  expect(objects).toMatchObject([{ kind: 'Object', spec: { a: 'b' } }]);
});

test('a field that the class does not know is reported', async () => {
  const cwd = tempFolder({
    'crds.yaml': `${WIDGETS}\n---\n${GADGETS}`,
    'main.ts': app("{ apiUrl: 'u', prot: 80 }"),
  });
  await keelson(['import', 'crds.yaml'], { cwd });
  expect((await keelson(['synth', '-p'], { cwd })).stderr).toMatch(
    /^main\.ts:5.*warning: spec\.prot is missing/,
  );
});

test('in a cdk8s project it imports what cdk8s.yaml lists, URLs included', async () => {
  const url = await serve({ '/crds': GADGETS });
  const cwd = tempFolder({ 'cdk8s.yaml': `importDirectory: gen\nimports: ["mine:=${url}/crds"]\n` });
  expect((await keelson(['import'], { cwd })).stdout).toBe('gen/mine-acme.io.ts (1 class)\n');
  expect(filesUnder(cwd, 'gen')['mine-acme.io.ts']).toContain("import { ApiObject } from 'cdk8s';");
  expect((await keelson(['import', `${url}/gone`], { cwd })).stderr).toContain('the server answered 404');
});

test.each([
  ['import/invalid-crd', { 'in.json': crd('Gadget', [{ name: 'v1' }], '../outside') }, 'in.json'],
  ['import/no-crd', { 'in.json': '{"a": 1}' }, 'in.json'],
  ['import/would-overwrite', { 'in.json': GADGETS, 'imports/acme.io.ts': 'mine' }, 'in.json'],
  ['import/invalid-spec', {}, 'helm:https://127.0.0.1/chart'],
  ['import/invalid-spec', {}, 'github:acme'],
  ['import/invalid-chart', { 'chart/Chart.yaml': 'name: ../outside' }, 'helm:./chart'],
])('%s writes nothing', async (code, files, spec) => {
  const cwd = tempFolder(files);
  expect((await keelson(['import', spec, '--json'], { cwd })).json.error.code).toBe(code);
  expect(filesUnder(cwd)).toEqual(files);
});

test('two specs that give the core kinds need names of their own', async () => {
  const swagger = JSON.stringify({ swagger: '2.0', definitions: {} });
  const cwd = tempFolder({ 'old.json': swagger, 'new.json': swagger });
  const { json } = await keelson(['import', 'old.json', 'new.json', '--json'], { cwd });
  expect(json.error).toMatchObject({
    code: 'import/would-overwrite',
    next: expect.stringContaining('NAME:='),
  });
  expect((await keelson(['import', 'old:=old.json', 'new.json'], { cwd })).code).toBe(0);
});
