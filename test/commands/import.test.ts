import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { filesUnder, installKeelson, typeErrors } from '../core/synth/project.js';
import { keelson } from '../support/cli.js';
import { tempFolder } from '../support/files.js';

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
  const server = createServer((request, response) =>
    response.writeHead(request.url === '/crds' ? 200 : 404).end(GADGETS),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const url = `http://127.0.0.1:${server.address().port}`;
  const cwd = tempFolder({ 'cdk8s.yaml': `importDirectory: gen\nimports: ["mine:=${url}/crds"]\n` });
  expect((await keelson(['import'], { cwd })).stdout).toBe('gen/mine-acme.io.ts (1 class)\n');
  expect(filesUnder(cwd, 'gen')['mine-acme.io.ts']).toContain("import { ApiObject } from 'cdk8s';");
  expect((await keelson(['import', `${url}/gone`], { cwd })).stderr).toContain('the server answered 404');
});

test.each([
  ['import/invalid-crd', { 'in.json': crd('Gadget', [{ name: 'v1' }], '../outside') }, 'in.json'],
  ['import/no-crd', { 'in.json': '{"a": 1}' }, 'in.json'],
  ['import/would-overwrite', { 'in.json': GADGETS, 'imports/acme.io.ts': 'mine' }, 'in.json'],
  ['import/unsupported', {}, 'helm:./chart'],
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
