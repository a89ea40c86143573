import { expect, test } from 'vitest';
import { evaluateHealth } from '../../../src/core/health/definition-check.js';
import { Catalog } from '../../../src/core/oam/definitions/catalog.js';
import { describeDefinition } from '../../../src/core/oam/definitions/describe.js';
import { writeYaml } from '../../../src/core/objects/yaml/write.js';
import { application, definition, load, refusal, web } from './support.js';

const configMap = (data: string) => `output: {apiVersion: "v1", kind: "ConfigMap", data: {${data}}}`;
const appOf = (type: string, extra = {}) => application({ components: [{ name: 'c', type, ...extra }] });
const definitionObject = (name: string, spec: object, metadata = {}) => ({
  apiVersion: 'core.oam.dev/v1beta1',
  kind: 'ComponentDefinition',
  metadata: { name, ...metadata },
  spec,
});
const cueSpec = (template: string) => ({ schematic: { cue: { template } } });

test('a definition beside the app wins over one in a folder, and that over the built-in one', async () => {
  const from = (place: string) => configMap(`from: "${place}"`);
  const winner = async (text: string, options: object) => (await load(text, options)).plain[0].data.from;
  const extraFiles = definition('component', 'worker', from('folder'));
  const beside = `${appOf('worker')}---\n${writeYaml(definitionObject('worker', cueSpec(from('source'))))}`;
  expect(await winner(appOf('worker'), { extraFiles })).toBe('folder');
  expect(await winner(beside, { extraFiles })).toBe('source');
});

test('a folder is read at any depth, and a definition that cannot run fails only when used', async () => {
  const extraFiles = {
    'defs/deep/er/any-name.cue': `note: {type: "component"}, template: {${configMap('a: "b"')}}`,
    'defs/chart.cue':
      'import "vela/helm"\n\nchart: {\n\ttype: "component"\n}\ntemplate: {\n\toutput: helm.#Render\n}\n',
    ...definition('component', 'broken', 'output: {{{'),
    ...definition('workflow-step', 'notify', 'do: op.#Steps'),
    'defs/parameter.cue': 'parameter: {replicas: int}',
    'defs/metadata.yaml': 'name: {{ not yaml',
  };
  expect(await load(appOf('note'), { extraFiles })).toMatchObject({
    plain: [{ data: { a: 'b' } }],
    warnings: [],
  });
  expect(await refusal(appOf('chart'), { extraFiles })).toMatchObject([
    { message: expect.stringContaining('vela/helm'), at: { file: 'app.yaml', component: 'c' } },
  ]);
  expect(await refusal(appOf('broken'), { extraFiles })).toMatchObject([
    { code: 'oam/invalid-definition', message: expect.stringContaining('defs/broken.cue:') },
  ]);
});

test('a fault of CUE inside YAML has its place in the YAML file', async () => {
  const text = writeYaml(definitionObject('note', cueSpec('parameter: {}\noutput: missing\n')));
  const line = text.split('\n').findIndex((content) => content.includes('missing')) + 1;
  const [problem] = await refusal(appOf('note'), { extraFiles: { 'defs/note.yaml': text } });
  expect(problem.message).toContain(`defs/note.yaml:${line}:17`);
});

test('a definition is parsed once, and only when used', () => {
  const parsed = [];
  const entry = (name: string) => {
    const heading = { name, kind: 'trait', origin: {} } as const;
    const parse = () => {
      parsed.push(name);
      return { ...heading, description: '', annotations: {}, spec: {} };
    };
    return { ...heading, source: 'user', parse } as const;
  };
  const catalog = new Catalog([entry('used'), entry('idle')]);
  describeDefinition(catalog, 'used');
  describeDefinition(catalog, 'used');
  expect(parsed).toEqual(['used']);
});

test('a template sees its context, and loops over a map in sorted order', async () => {
  const data = `who: "\\(context.appName)/\\(context.name) in \\(context.namespace) on \\(context.clusterVersion.minor)"
    first: [for key, _ in parameter {key}][0], team: context.appLabels.team, peer: context.components[0].type`;
  const extraFiles = definition('component', 'note', `parameter: [string]: int\n${configMap(data)}`);
  const components = [{ name: 'c', type: 'note', properties: { z: 1, a: 2 } }];
  const text = application({ components }, { namespace: 'dev', labels: { team: 'core' } });
  const { plain } = await load(text, { extraFiles });
  expect(plain[0].data).toEqual({ who: 'shop/c in dev on 34', first: 'a', team: 'core', peer: 'note' });
});

test("objects get names, a namespace, KubeVela's labels and the app's own", async () => {
  const outputs = `outputs: {
    unnamed: {apiVersion: "x/v1", kind: "Watch"}
    global: {apiVersion: "v1", kind: "Namespace", metadata: name: "other"}
    for item in parameter.absent {(item): {}}
  }
  parameter: absent?: [...string]`;
  const extraFiles = definition(
    'trait',
    'Watch',
    outputs,
    'workloadRefPath: "spec.target", stage: "PostDispatch"',
  );
  const metadata = {
    labels: { team: 'core', hidden: 'x' },
    annotations: { 'filter.oam.dev/label-keys': 'hidden' },
  };
  const text = application({ components: [web({ traits: [{ type: 'Watch' }] })] }, metadata);
  const { plain, objects } = await load(text, { extraFiles });
  const [deployment, watch, namespace] = plain;
  expect(deployment.metadata).toEqual({
    name: 'web',
    namespace: 'default',
    labels: {
      team: 'core',
      'app.oam.dev/name': 'shop',
      'app.oam.dev/namespace': 'default',
      'app.oam.dev/component': 'web',
      'app.oam.dev/resourceType': 'WORKLOAD',
      'workload.oam.dev/type': 'webservice',
    },
  });
  expect(watch.metadata.name).toMatch(/^web-watch-[0-9a-f]{10}$/);
  expect(watch.metadata.labels).toMatchObject({
    'trait.oam.dev/type': 'Watch',
    'trait.oam.dev/resource': 'unnamed',
  });
  expect(watch.spec.target).toEqual({ apiVersion: 'apps/v1', kind: 'Deployment', name: 'web' });
  expect(objects[1]).toMatchObject({ stage: 'PostDispatch' });
  expect(namespace.metadata.namespace).toBeUndefined();
});

test('a Terraform component renders a Configuration, which no trait may patch', async () => {
  const terraform = {
    type: 'remote',
    configuration: 'https://example.com/m.git',
    path: 'db',
    providerRef: { name: 'aws' },
  };
  const extraFiles = { 'defs/rds.yaml': writeYaml(definitionObject('rds', { schematic: { terraform } })) };
  const properties = { size: 2, writeConnectionSecretToRef: { name: 'db' } };
  const [configuration] = (await load(appOf('rds', { properties }), { extraFiles })).plain;
  expect(configuration).toMatchObject({ kind: 'Configuration', metadata: { name: 'c' } });
  expect(configuration.spec).toEqual({
    remote: 'https://example.com/m.git',
    path: 'db',
    providerRef: { name: 'aws' },
    writeConnectionSecretToRef: { name: 'db', namespace: 'default' },
    variable: { size: 2 },
  });
  const traits = [{ type: 'labels', properties: { a: 'b' } }];
  expect(await refusal(appOf('rds', { traits }), { extraFiles })).toMatchObject([
    { code: 'oam/patch-failed' },
  ]);
});

test('a Terraform type lists the variables of its module, and checks the properties against them', async () => {
  const configuration = `# variable "old" {}
resource "bucket" "b" {
  policy = <<EOT
variable "quoted" {
EOT
}
variable "size" { type = number }
variable "tags" { // Not {balanced
  description = "Tags, such as {a = \\"b\\"} # all"
  type        = map(
    string)
  default     = {}
  validation { condition = true }
}`;
  const extraFiles = {
    'defs/s3.yaml': writeYaml(definitionObject('s3', { schematic: { terraform: { configuration } } })),
  };
  const properties = { tgas: {}, customRegion: 'north' };
  const { app, warnings } = await load(appOf('s3', { properties }), { extraFiles });
  expect(warnings).toMatchObject([
    { at: { property: 'tgas' }, next: 'Did you mean "tags"?' },
    { severity: 'warning', message: 'Property size of "s3" is required.' },
  ]);
  expect(describeDefinition(app.definitions, 's3').parameters).toMatchObject([
    { name: 'size', type: 'number', required: true },
    {
      name: 'tags',
      type: 'map( string)',
      required: false,
      default: {},
      description: 'Tags, such as {a = "b"} # all',
    },
    { name: 'writeConnectionSecretToRef' },
    { name: 'providerRef' },
  ]);
});

test('status templates may be written in braces, and use the imports of their file', async () => {
  const status = `status: {
    healthPolicy: {
      ready: *context.output.data.ready | "no"
      isHealth: ready == "yes"
    } // why
    customStatus: message: strings.ToUpper(context.name)
  }`;
  const [[file, text]] = Object.entries(definition('component', 'note', configMap(''), status));
  const { app, plain, warnings } = await load(appOf('note'), {
    extraFiles: { [file]: `import "strings"\n${text}` },
  });
  const [check] = app.render().components[0].health;
  const healthOf = (data: object) => evaluateHealth(check, () => ({ ...plain[0], data }));
  expect(healthOf({ ready: 'yes' })).toEqual({ healthy: true, message: 'C' });
  expect(healthOf({})).toEqual({ healthy: false, message: 'C' });
  expect(warnings).toEqual([]);
});

test('a health policy that is a YAML map is not dropped silently', async () => {
  const spec = { ...cueSpec(configMap('')), status: { healthPolicy: { isHealth: true } } };
  const extraFiles = { 'defs/note.yaml': writeYaml(definitionObject('note', spec)) };
  expect((await load(appOf('note'), { extraFiles })).warnings).toMatchObject([
    { code: 'oam/status-not-text' },
  ]);
});

test('a type that works only inside the controller is refused, not rendered wrongly', async () => {
  const extraFiles = definition('policy', 'rewrite', 'output: ctx: a: 1', 'scope: "Application"');
  const text = application({ components: [], policies: [{ type: 'rewrite' }] });
  expect(await refusal(text, { extraFiles })).toMatchObject([
    { code: 'oam/invalid-definition', message: expect.stringContaining('rewrites the app') },
  ]);
});

test('a definition of a type that Keelson does in code is passed over, with a warning', async () => {
  const extraFiles = definition('component', 'ref-objects', configMap(''));
  const copy = { name: 'c', type: 'ref-objects', properties: { objects: [{ resource: 'secret' }] } };
  const { plain, warnings } = await load(application({ components: [copy] }), { extraFiles });
  expect([plain, warnings]).toMatchObject([[], [{ message: expect.stringContaining('uses its own') }]]);
});

test('keys that are numbers are sorted as text', async () => {
  const extraFiles = definition('component', 'note', configMap('keys: [for key, _ in parameter {key}]'));
  const { plain } = await load(appOf('note', { properties: { 80: 1, 443: 1, '-': 1 } }), { extraFiles });
  expect(plain[0].data.keys).toEqual(['-', '443', '80']);
});

test.each(['Deployment.apps', 'autodetects.core.oam.dev'])(
  'a trait may name its workloads as %s',
  async (name) => {
    const extraFiles = definition('trait', 'idle', 'patch: {}', `appliesToWorkloads: ["${name}"]`);
    const text = application({ components: [web({ traits: [{ type: 'idle' }] })] });
    expect((await load(text, { extraFiles })).warnings).toEqual([]);
  },
);

test('properties that leave a choice of shapes open are told what the first one lacks', async () => {
  const template = `#One: {image: string}\nparameter: #One | close({all: [...#One]})\n${configMap('a: parameter.image')}`;
  expect(
    await refusal(appOf('note'), { extraFiles: definition('component', 'note', template) }),
  ).toMatchObject([{ code: 'oam/missing-property', next: 'Add image, as a string.' }]);
});

test('a custom policy renders objects from those of the components', async () => {
  const extraFiles = definition('policy', 'audit', configMap('kind: context.artifacts.web.workload.kind'));
  const text = application({ components: [web()], policies: [{ name: 'log', type: 'audit' }] });
  const { plain } = await load(text, { extraFiles });
  expect(plain[1]).toMatchObject({ metadata: { name: 'log' }, data: { kind: 'Deployment' } });
});

test('the parameter table follows references and conditions, and ends on a recursive schema', async () => {
  const template = `#Tree: {left?: #Tree}
    parameter: {
      mode: *"a" | "b"
      if mode == "b" {depth: int}
      // +usage=Who owns it
      owner: string
      // +ignore
      internal?: string
      tree?: #Tree
    }`;
  const { app } = await load(application({ components: [] }), {
    extraFiles: definition('trait', 't', template),
  });
  expect(describeDefinition(app.definitions, 't').parameters).toEqual([
    { name: 'owner', type: 'string', required: true, description: 'Who owns it' },
    { name: 'mode', type: '"a" | "b"', required: false, default: 'a' },
    { name: 'tree', type: 'map', required: false },
    { name: 'tree.left', type: '…', required: false },
    { name: 'depth', type: 'int', required: true, when: 'mode is "b"' },
  ]);
});

test('every parameter of every built-in type has help', () => {
  const catalog = new Catalog();
  const unexplained = catalog.entries.flatMap(({ name }) => {
    const { parameters } = describeDefinition(catalog, name);
    return parameters
      .filter((row) => !row.description && !row.name.endsWith('*'))
      .map((row) => `${name}: ${row.name}`);
  });
  expect(catalog.entries).toHaveLength(83);
  expect(unexplained).toEqual([]);
});

test('files of a folder that share a fault are one warning', async () => {
  const chartFile = (name: string) => `kind: TraitDefinition\nmetadata:\n  name: {{ .Values.${name} }}\n`;
  const extraFiles = {
    ...definition('component', 'note', configMap('')),
    ...Object.fromEntries(['a', 'b', 'c'].map((name) => [`defs/chart/${name}.yaml`, chartFile(name)])),
    'defs/unclosed.yaml': 'kind: TraitDefinition\nspec: {\n',
  };
  expect((await load(appOf('note'), { extraFiles })).warnings).toMatchObject([
    { message: expect.stringContaining('this file and 2 more like it.'), at: { file: 'defs/chart/a.yaml' } },
    { message: expect.stringContaining('Passed over this file. '), at: { file: 'defs/unclosed.yaml' } },
  ]);
});

test('of two definitions in a folder the first path wins, unless it is a deprecated one', async () => {
  const fileIn = (folder: string) => [
    `defs/${folder}/note.cue`,
    `note: {type: "component"}\ntemplate: {${configMap(`from: "${folder}"`)}}`,
  ];
  const extraFiles = Object.fromEntries(['deprecated', 'internal', 'registry'].map(fileIn));
  const { plain, warnings } = await load(appOf('note'), { extraFiles });
  expect(plain.map(({ data }) => data)).toEqual([{ from: 'internal' }]);
  expect(warnings).toMatchObject([{ code: 'oam/duplicate-definition' }]);
});

test('only the header says what a file defines', async () => {
  const extraFiles = {
    ...definition('component', 'note', configMap('type: "trait"')),
    'defs/config.cue': 'metadata: {\n\tname: "login"\n}\ntemplate: {\n\toutput: type: "component"\n}\n',
  };
  expect((await load(appOf('note'), { extraFiles })).plain).toHaveLength(1);
  expect(await refusal(appOf('metadata'), { extraFiles })).toMatchObject([{ code: 'oam/unknown-type' }]);
});
