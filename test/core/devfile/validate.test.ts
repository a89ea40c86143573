import { describe, expect, test } from 'vitest';
import { validateAll } from '../../../src/core/devfile/validate.js';
import { parseQuantity } from '../../../src/core/objects/quantity.js';
import { tempFolder } from '../../support/files.js';
import { apply, asLines, composite, container, devfileText, exec } from './support.js';

const validate = async (files, names = ['devfile.yaml']) =>
  (await validateAll(names, { cwd: tempFolder(files) })).problems;
const codesOf = async (content) =>
  (await validate({ 'devfile.yaml': devfileText(content) })).map(({ code }) => code.replace('devfile/', ''));

const app = container('app');
const port = (name: string, targetPort: number) => ({ endpoints: [{ name, targetPort }] });
const build = (isDefault?: boolean) => ({ group: { kind: 'build', isDefault } });
const git = (remotes: string[], remote?: string) => ({
  name: 'p',
  git: { remotes: Object.fromEntries(remotes.map((name) => [name, 'url'])), checkoutFrom: { remote } },
});
const annotated = (name: string, value: string) =>
  container(name, { annotation: { service: { owner: value } } });

test.each([
  ['a repeated component', { components: [app, app] }, ['duplicate']],
  ['a repeated project', { projects: [git(['a']), git(['a'])] }, ['duplicate']],
  [
    'a mount of a container',
    { components: [container('a', { volumeMounts: [{ name: 'a' }] })] },
    ['unknown-volume'],
  ],
  [
    'a reserved variable',
    { components: [container('a', { env: [{ name: 'PROJECTS_ROOT', value: '/' }] })] },
    ['reserved-env'],
  ],
  ['a bad size', { components: [{ name: 'v', volume: { size: '2GB' } }] }, ['invalid-quantity']],
  [
    'a request above its limit',
    { components: [container('a', { memoryRequest: '1Gi', memoryLimit: '1G' })] },
    ['request-over-limit'],
  ],
  [
    'a request equal to its limit',
    { components: [container('a', { cpuRequest: '300m', cpuLimit: '0.3' })] },
    [],
  ],
  ['a zero limit', { components: [container('a', { cpuRequest: '1', cpuLimit: '0' })] }, []],
  [
    'annotations that differ',
    { components: [annotated('a', '1'), annotated('b', '2')] },
    ['annotation-conflict'],
  ],
  [
    'a repeated endpoint',
    { components: [container('a', port('x', 1)), container('b', port('x', 2))] },
    ['duplicate'],
  ],
  [
    'a shared port',
    { components: [container('a', port('x', 1)), container('b', port('z', 1))] },
    ['port-conflict'],
  ],
  [
    'a port in a dedicated pod',
    { components: [container('a', port('x', 1)), container('b', { ...port('z', 1), dedicatedPod: true })] },
    [],
  ],
  ['a bad escape', { components: [{ name: 'k', kubernetes: { uri: '%zz' } }] }, ['invalid-uri']],
  [
    'an apply of a volume',
    { components: [{ name: 'v', volume: {} }], commands: [apply('a', 'v')] },
    ['wrong-component'],
  ],
  [
    'a composite of an invalid command',
    { commands: [exec('a', 'gone'), composite('b', ['a'])] },
    ['unknown-component', 'invalid-command'],
  ],
  ['a composite of itself', { commands: [composite('a', ['a'])] }, ['command-cycle']],
  [
    'a diamond',
    {
      components: [app],
      commands: [exec('a', 'app'), composite('b', ['A', 'a']), composite('c', ['a', 'b'])],
    },
    [],
  ],
  [
    'two defaults',
    { components: [app], commands: [exec('a', 'app', build(true)), exec('b', 'app', build(true))] },
    ['several-defaults'],
  ],
  [
    'no default',
    { components: [app], commands: [exec('a', 'app', build()), exec('b', 'app', build())] },
    ['no-default'],
  ],
  ['an unknown event command', { events: { postStart: ['gone'] } }, ['unknown-command']],
  [
    'an exec nested in preStart',
    {
      components: [app],
      commands: [exec('a', 'app'), composite('b', ['a']), composite('c', ['b'])],
      events: { preStart: ['c'], postStart: ['c'] },
    },
    ['wrong-event-command'],
  ],
  ['no remote', { projects: [git([])] }, ['git-remotes']],
  ['two remotes and no choice', { projects: [git(['a', 'b'])] }, ['git-remotes']],
  ['a starter with two remotes', { starterProjects: [git(['a', 'b'], 'a')] }, ['git-remotes']],
  ['an unlisted remote', { dependentProjects: [git(['a'], 'b')] }, ['unknown-remote']],
  ['an unknown version', { schemaVersion: '2.9.0' }, ['schema-version']],
  ['a prerelease version', { schemaVersion: '2.2.0-alpha' }, []],
])('%s', async (_name, content, codes) => {
  expect(await codesOf(content)).toEqual(codes);
});

test('schema faults come at once, in plain words, from the parent too', async () => {
  const problems = await validate({
    'devfile.yaml': `schemaVersion: 2.1.0
parent: { uri: base.yaml }
components:
  - name: app
    contianer: { image: node }
  - name: db
    container: { image: pg, cpuLimit: 2, endpoints: [{ name: db, targetPort: 1, exposure: intenal }] }
  - name: build
    image: { imageName: app }
  - name: lonely
`,
    'base.yaml': 'schemaVersion: 2.1.0\ncomponents: [{ name: tools, container: { imgae: x } }]\n',
  });
  expect(asLines(problems)).toEqual([
    'devfile.yaml:5:5: The component "app" has an unknown field "contianer". Did you mean "container"?',
    'devfile.yaml:7:39: In the component "db", cpuLimit must be a string, but YAML reads it as a number. Put the value in quotes.',
    'devfile.yaml:7:91: In the endpoint "db", exposure cannot be "intenal". Did you mean "internal"?',
    'devfile.yaml:9:5: The component "build" cannot have "image" in schema version 2.1.0. Set schemaVersion to 2.2.0 or later.',
    'devfile.yaml:10:5: The component "lonely" has no container, kubernetes, openshift or volume. Add one of them.',
    'base.yaml:2:42: In the component "tools", container has an unknown field "imgae". Did you mean "image"?',
  ]);
});

test.each([
  [
    'components: [{name: My_App, volume: {}}]',
    'The component name cannot be "My_App". Use lower-case letters',
  ],
  ['components:\n-', ':2:1: Item 1 of components must be a map, but is empty.'],
  [
    'components: [{name: k, kubernetes: {inlined: {kind: Pod}}}]',
    'To keep several lines as text, put | before them.',
  ],
  ['components: [{name: a, container: {image: a, env: {A: b}}}]', 'or write [{name: …, value: …}].'],
  [
    'components: [{name: a, container: {image: a, args: [1]}}]',
    'In the component "a", item 1 of args must be a string',
  ],
  [
    'components: [{name: a, container: {image: a, endpoints: [{name: e, port: 1}]}}]',
    'Did you mean "targetPort"?',
  ],
  [
    'components: [{name: a, container: {image: a, endpoints: [{name: e, targetPort: "{{p}}"}]}}]',
    'variables are not substituted here',
  ],
  [
    'components: [{name: a, container: {image: a, attributes: {}}}]',
    'Indent it less, to stand beside container.',
  ],
  [
    'commands: [{name: a, composite: {}}]',
    'Item 1 of commands has an unknown field "name". Did you mean "id"?',
  ],
  ['commands: [{id: a, composite: {}, group: {kind: run}}]', 'Indent it under composite.'],
  [
    'commands: [{id: a, composite: {group: {kind: lint}}}]',
    'group.kind cannot be "lint". Use build, run, test, debug or deploy.',
  ],
])('one slip gives one error with its remedy: %s', async (yaml, words) => {
  const problems = await validate({ 'devfile.yaml': `schemaVersion: 2.3.0\n${yaml}\n` });
  expect(asLines(problems)).toEqual([expect.stringContaining(words)]);
});

describe('a schema fault hides no other', () => {
  const faulty = devfileText({ bogus: 1 }, '2.0.0');
  const filesOf = async (main: string) =>
    (await validate({ 'devfile.yaml': main, 'other.yaml': faulty })).map(({ at }) => at.file);

  test('in a parent whose overrides are at fault', async () => {
    const main = devfileText({ parent: { uri: 'other.yaml', components: 'none' } });
    expect(await filesOf(main)).toEqual(['devfile.yaml', 'other.yaml']);
  });

  test('in a plugin', async () => {
    const components = [null, { name: 'p', plugin: { uri: 'other.yaml' } }];
    expect(await filesOf(devfileText({ components }, '2.0.0'))).toEqual(['devfile.yaml', 'other.yaml']);
  });

  test('in a file with no usable schemaVersion, unless it is no devfile at all', async () => {
    const main = devfileText({ parent: { uri: 'other.yaml' }, bogus: 1 }, '2.2');
    expect(await filesOf(main)).toEqual(['devfile.yaml', 'devfile.yaml', 'other.yaml']);
    expect(await filesOf('name: shop\nservices: {}\n')).toEqual(['devfile.yaml']);
  });
});

test('a broken rule is reported where its text was written, and once for two children', async () => {
  const child = devfileText({ parent: { uri: 'base.yaml' } });
  const base = devfileText({ components: [container('tools')], commands: [exec('build', 'tols')] });
  const problems = await validate({ 'a.yaml': child, 'b.yaml': child, 'base.yaml': base }, [
    'a.yaml',
    'b.yaml',
  ]);
  expect(asLines(problems)).toEqual([
    'base.yaml:9:18: The command "build" runs in "tols", which does not exist. Did you mean "tools"?',
  ]);
});

test('composites that double at each level take no longer than a list, and endless nesting is refused', async () => {
  const ladder = (length: number) => ({
    commands: Array.from({ length }, (_, n) =>
      composite(`c${n}`, n + 1 < length ? [`c${n + 1}`, `c${n + 1}`] : []),
    ),
    events: { postStart: ['c0'] },
  });
  expect(await codesOf(ladder(150))).toEqual([]);
  expect(await codesOf(ladder(300))).toContain('limit');
});

test('quantities are read as Kubernetes reads them', () => {
  expect(parseQuantity('129e6')).toBe(parseQuantity('129M'));
  expect(parseQuantity('1.5Gi')).toBe(parseQuantity('1536Mi'));
  expect(parseQuantity('1E')).toBe(10n ** 27n);
  expect(['2GB', '1K', '512mi', '', '.', '1e'].map(parseQuantity)).toEqual(Array(6).fill(undefined));
});

test('a devfile is YAML 1.2, where yes is a string', async () => {
  const withField = (field: string) => ({
    'devfile.yaml': `schemaVersion: 2.3.0\ncomponents:\n- name: a\n  container: {image: a, ${field}}\n`,
  });
  expect(await validate(withField('env: [{name: Y, value: on}]'))).toEqual([]);
  expect(await validate(withField('mountSources: yes'))).toMatchObject([{ code: 'devfile/wrong-type' }]);
});

test('what is valid but cannot become a pod is a warning', async () => {
  const text = devfileText({ components: [container('a', port('http', 99_999))] });
  expect(await validate({ 'devfile.yaml': text })).toMatchObject([
    { severity: 'warning', message: expect.stringContaining('99999') },
  ]);
});

test('a broken rule does not hide such a warning', async () => {
  const content = { components: [container('a', port('http', 99_999))], commands: [exec('b', 'gone')] };
  expect(await codesOf(content)).toEqual(['invalid-value', 'unknown-component']);
});
