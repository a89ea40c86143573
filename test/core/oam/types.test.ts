import { afterEach, describe, expect, test, vi } from 'vitest';
import { writeYaml } from '../../../src/core/objects/yaml/write.js';
import { tempFolder } from '../../support/files.js';
import { application, definition, load, refusal, web } from './support.js';

describe('Services of one name', () => {
  const gateway = { type: 'gateway', properties: { http: { '/': 80, '/admin': 81 } } };
  const expose = { type: 'expose', properties: { port: [80, 90], type: 'NodePort' } };
  const servicesOf = (objects) => objects.filter(({ kind }) => kind === 'Service');

  test.each([[[gateway, expose]], [[expose, gateway]]])('become one with all the ports', async (traits) => {
    const { plain, warnings, app } = await load(application({ components: [web({ traits })] }));
    expect(servicesOf(plain)).toMatchObject([
      { spec: { type: 'NodePort', ports: [{ port: 80 }, { port: 90 }, { port: 81 }] } },
    ]);
    expect(warnings).toEqual([]);
    const health = app.render().components[0].health.find(({ trait }) => trait === 'expose');
    expect(health.outputs.service).toMatchObject({ kind: 'Service', name: 'web' });
  });

  test("keep the component's target for a port that a gateway names too", async () => {
    const properties = { image: 'nginx', ports: [{ port: 80, containerPort: 8080, expose: true }] };
    const { plain, warnings } = await load(
      application({ components: [web({ properties, traits: [gateway] })] }),
    );
    expect(servicesOf(plain)[0].spec.ports).toMatchObject([{ port: 80, targetPort: 8080 }, { port: 81 }]);
    expect(warnings).toMatchObject([{ code: 'oam/service-merged', at: { trait: 'gateway' } }]);
  });
});

describe('a type with a version', () => {
  const template = (text: string) => `output: {apiVersion: "v1", kind: "ConfigMap", data: from: "${text}"}`;
  const head = { apiVersion: 'core.oam.dev/v1beta1' };
  const spec = (text: string) => ({ schematic: { cue: { template: template(text) } } });
  const stated = (version: string) =>
    writeYaml({
      ...head,
      kind: 'ComponentDefinition',
      metadata: { name: 'note' },
      spec: { version, ...spec(version) },
    });
  const extraFiles = {
    'defs/a.yaml': stated('1.10.0'),
    'defs/b.yaml': stated('1.9.0'),
    'defs/c.yaml': writeYaml({
      ...head,
      kind: 'DefinitionRevision',
      metadata: { name: 'note-v3' },
      spec: { definitionType: 'Component', componentDefinition: { spec: spec('revision') } },
    }),
    ...definition('component', 'note', template('cue file'), 'version: "2.0.0"'),
  };
  const using = (type: string, annotations = {}) =>
    application({ components: [{ name: 'a', type }] }, { annotations });

  test.each([
    ['note', '1.10.0', {}],
    ['note@v1.9.0', '1.9.0', {}],
    ['note@v2.0.0', 'cue file', {}],
    ['note@v3', 'revision', {}],
    ['note@v1', '1.10.0', { 'app.oam.dev/autoUpdate': 'true' }],
  ])('%s is %s', async (type, from, annotations) => {
    const { plain, warnings } = await load(using(type, annotations), { extraFiles });
    expect([plain[0].data.from, warnings]).toEqual([from, []]);
  });

  test('that is missing lists those there are', async () => {
    expect(await refusal(using('note@v1'), { extraFiles })).toMatchObject([
      { code: 'oam/unknown-type', next: expect.stringContaining('note@v1.9.0') },
    ]);
  });

  test('is the built-in type at v1, and gives a valid label', async () => {
    const traits = [{ type: 'scaler@v1', properties: { replicas: 2 } }];
    const { plain } = await load(application({ components: [web({ type: 'webservice@v1', traits })] }));
    expect(plain).toMatchObject([
      { metadata: { labels: { 'workload.oam.dev/type': 'webservice-v1' } }, spec: { replicas: 2 } },
    ]);
  });
});

test('kube/ imports supply apiVersion and kind', async () => {
  const template = `output: apps.#Deployment & {spec: replicas: 2}
outputs: a: core.#ConfigMap
outputs: a: data: x: "y"
outputs: b: core.#Secret`;
  const [[file, text]] = Object.entries(definition('component', 'typed', template));
  const extraFiles = { [file]: `import (\napps "kube/apps/v1"\ncore "kube/v1"\n)\n${text}` };
  const { plain } = await load(application({ components: [{ name: 'a', type: 'typed' }] }), { extraFiles });
  expect(plain).toMatchObject([
    { apiVersion: 'apps/v1', kind: 'Deployment', spec: { replicas: 2 } },
    { apiVersion: 'v1', kind: 'ConfigMap', data: { x: 'y' } },
    { apiVersion: 'v1', kind: 'Secret' },
  ]);
});

describe("an Appfile's config", () => {
  const appfile = (config: string) =>
    `name: a\nservices:\n  web: {image: x, config: ${config}, env: [{name: B, value: own}]}\n`;
  const saved = (text: string) =>
    vi.stubEnv('VELA_HOME', tempFolder({ curenv: 'dev\n', 'envs/dev/configs/site': text }));
  afterEach(() => vi.unstubAllEnvs());

  test('gives variables to the container, and env wins', async () => {
    saved('A: b25l\r\nB: dHdv\r\n');
    const { plain } = await load(appfile('site'));
    expect(plain[0].spec.template.spec.containers[0].env).toEqual([
      { name: 'A', value: 'one' },
      { name: 'B', value: 'own' },
    ]);
  });

  test('is a warning when it is absent, or cannot be handed on', async () => {
    saved('A: b25l\n');
    for (const { warnings } of [
      await load(appfile('other')),
      await load(appfile('site'), { stage: 'application' }),
    ])
      expect(warnings).toMatchObject([{ code: 'oam/unused-config' }]);
  });

  test('is refused when it is a path, or has a faulty line', async () => {
    saved('A: b25l\nB = two\n');
    expect(await refusal(appfile('../../../curenv'))).toMatchObject([{ code: 'oam/invalid' }]);
    expect(await refusal(appfile('site'))).toMatchObject([{ code: 'oam/invalid-config', at: { line: 2 } }]);
  });
});

test('a JSON patch that fails names its path', async () => {
  const traits = [
    { type: 'json-patch', properties: { operations: [{ op: 'remove', path: '/spec/nothing' }] } },
  ];
  expect(await refusal(application({ components: [web({ traits })] }))).toMatchObject([
    { code: 'oam/patch-failed', message: expect.stringContaining('remove /spec/nothing') },
  ]);
});
