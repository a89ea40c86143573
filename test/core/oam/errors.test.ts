import { describe, expect, test } from 'vitest';
import { originOf } from '../../../src/core/objects/object.js';
import { application, definition, load, refusal, web } from './support.js';

/** An Appfile whose service has these lines, the first of them on line 4. */
const service = (...lines: string[]) => `name: shop\nservices:\n  web:\n    ${lines.join('\n    ')}\n`;

test.each([48151623, 123])("a Secret's value of the wrong type, %d, is not quoted", async (password) => {
  const secret = [{ name: 'login', mountPath: '/login', stringData: { password } }];
  const traits = [{ type: 'storage', properties: { secret } }];
  const [problem] = await refusal(application({ components: [web({ traits })] }));
  expect(problem.message).toContain('stringData.password');
  expect(problem.message).not.toContain(String(password));
});

describe('a property', () => {
  test.each([
    ['cpu: 2', 'Property cpu of "webservice" must be a string, but is 2.', 'Put the value in quotes.'],
    ['port: "80"', 'Property port of "webservice" must be a whole number, but is "80".', 'Remove the quotes'],
    [
      'cmd: serve',
      'Property cmd of "webservice" must be a list, but is "serve".',
      'Write it as [first, second]',
    ],
    ['env: [A=b]', 'Property env[0] of "webservice" must be a map', 'Its fields are name, value, valueFrom.'],
    ['env: [{name: A, value: no}]', 'must be a string, but is false.', 'n, no and off are false too'],
    ['resource: {memory: 512}', 'must be a string that matches', 'def show resource'],
    ['svc:', 'services.web.svc is empty.', 'Indent what belongs to it'],
    ['json-patch: {operations: [{op: add, path: /__proto__/a, value: 1}]}', 'prop is banned.', 'synth'],
    ['cmd:', 'Property cmd of "webservice" must be a list, but is nothing.', 'Give it a value'],
    [
      'ports: [{port: 1, protocol: tcp}]',
      'must be "TCP", "UDP" or "SCTP", but is "tcp".',
      'Did you mean "TCP"?',
    ],
    [
      'livenessProbe: {periodSecond: 5}',
      'livenessProbe.periodSecond of "webservice" is not allowed',
      'periodSeconds',
    ],
    [
      'volumes: [{name: a, mountPath: /a, type: pvc, claimName: 3}]',
      'volumes[0].claimName of "webservice" must be',
      'quotes',
    ],
    ['ports: [{name: http}]', 'Property ports[0].port of "webservice" is required.', 'Add port'],
    ['env: {MODE: prod}', 'Property MODE of "env" is not allowed.', 'Move it under env.'],
    ['sidecar: {name: proxy}', 'Property image of "sidecar" is required.', 'Add image, as a string.'],
  ])('%s is refused at its line', async (line, message, next) => {
    expect(await refusal(service('image: nginx', line))).toMatchObject([
      {
        message: expect.stringContaining(message),
        next: expect.stringContaining(next),
        at: { file: 'app.yaml', line: 5, component: 'web' },
      },
    ]);
  });

  test('is named with its component and trait, and all are reported at once', async () => {
    const problems = await refusal(service('image: 7', 'scaler:', '  replicas: three', 'hpa: {max: []}'));
    expect(problems.map(({ at }) => at)).toMatchObject([
      { line: 4, column: 12, component: 'web', property: 'image' },
      { line: 6, column: 17, component: 'web', trait: 'scaler', property: 'replicas' },
      { line: 7, trait: 'hpa', property: 'max' },
    ]);
  });

  test('of the wrong type is an error even where a guard hides it', async () => {
    const template = `parameter: size?: int
      output: {apiVersion: "v1", kind: "ConfigMap", if parameter.size != _|_ {data: size: "\\(parameter.size)"}}`;
    const extraFiles = definition('component', 'guarded', template);
    expect(await refusal(service('type: guarded', 'size: big'), { extraFiles })).toMatchObject([
      { code: 'oam/invalid-property', at: { line: 5, property: 'size' } },
    ]);
  });

  test('is found inside the likeliest alternative of its schema', async () => {
    const template = `#One: {name: *"" | string, level: *1 | int}
      parameter: *#One | close({all: [...#One]})`;
    const extraFiles = definition('trait', 'tune', template);
    expect(await refusal(service('image: x', 'tune: {all: [{level: high}]}'), { extraFiles })).toMatchObject([
      { message: 'Property all[0].level of "tune" must be a whole number, but is "high".' },
    ]);
  });

  test('that no schema declares is a warning, at any depth', async () => {
    const { warnings } = await load(
      service('image: nginx', 'memroy: 1Gi', 'ports: [{port: 80, exposed: true}]'),
    );
    expect(warnings).toMatchObject([
      { severity: 'warning', at: { line: 5, property: 'memroy' }, next: 'Did you mean "memory"?' },
      { severity: 'warning', at: { line: 6, property: 'ports[0].exposed' }, next: 'Did you mean "expose"?' },
    ]);
  });

  test('in a free-form map, or declared under a condition, is no warning', async () => {
    const volumes = 'volumes: [{name: a, mountPath: /a, type: pvc, claimName: c}]';
    const text = service(
      'image: x',
      volumes,
      'labels: {any: thing}',
      'json-merge-patch: {spec: {paused: true}}',
    );
    expect((await load(text)).warnings).toEqual([]);
  });

  test("never shows a Secret's value", async () => {
    const problems = await refusal(
      service('image: x', 'storage: {secret: [{name: s, stringData: hunter2}]}'),
    );
    expect(problems).toMatchObject([{ at: { property: 'secret[0].stringData' } }]);
    expect(JSON.stringify(problems)).not.toContain('hunter2');
  });
});

test('an unknown type is an error with a suggestion', async () => {
  const components = [web({ type: 'webservise', traits: [{ type: 'scalar' }] })];
  const problems = await refusal(application({ components, policies: [{ name: 'p', type: 'topolgy' }] }));
  expect(problems.map(({ code, next }) => [code, next])).toEqual([
    ['oam/unknown-type', 'Did you mean "webservice"?'],
    ['oam/unknown-type', 'Did you mean "scaler"?'],
    ['oam/unknown-type', 'Did you mean "topology"?'],
  ]);
});

test('a trait outside its appliesToWorkloads is a warning', async () => {
  const { warnings } = await load(service('type: task', 'image: x', 'cpuscaler: {}', 'labels: {a: b}'));
  expect(warnings).toMatchObject([
    { code: 'oam/trait-not-applicable', message: expect.stringContaining('a Job'), at: { line: 6 } },
  ]);
});

test('two objects with one id name both sides', async () => {
  const text = service(
    'image: x',
    'ports: [{port: 80, expose: true}]',
    'expose: {port: [80], matchLabels: {a: b}}',
  );
  expect(await refusal(text)).toMatchObject([
    {
      message: 'default/Service/web is rendered both here and by app.yaml:3:3 (component web).',
      at: { line: 6, trait: 'expose' },
    },
  ]);
});

test.each([
  [
    'volumeMounts: {emptyDir: [{name: one, mountPath: /data}]}',
    'storage:',
    '  emptyDir: [{name: two, mountPath: /data/}]',
    5,
  ],
  ['storage:', '  pvc: [{name: one, mountPath: /data}]', '  emptyDir: [{name: two, mountPath: /data}]', 6],
])('two mounts on one path name both sides: %s', async (first, second, third, otherLine) => {
  expect(await refusal(service('image: x', first, second, third))).toMatchObject([
    {
      code: 'oam/duplicate-mount',
      message: expect.stringMatching(`two" is mounted .*one" by app.yaml:${otherLine}:`),
      at: { line: 7, trait: 'storage' },
    },
  ]);
});

test('a variable that storage takes from a Secret replaces a plain value', async () => {
  const storage = 'storage: {secret: [{name: db, mountToEnv: {envName: PASS, secretKey: pass}}]}';
  const { plain } = await load(
    service('image: x', 'env: [{name: PASS, value: x}, {name: B, value: b}]', storage),
  );
  expect(plain[0].spec.template.spec.containers[0].env).toEqual([
    { name: 'PASS', valueFrom: { secretKeyRef: { name: 'db', key: 'pass' } } },
    { name: 'B', value: 'b' },
  ]);
});

test('a patch key is compared after its default is resolved', async () => {
  const mounts = 'volumeMounts: {emptyDir: [{name: cache, mountPath: /cache}]}';
  const init = 'init-container: {name: fetch, image: git, appMountPath: /site, initMountPath: /out}';
  const { plain } = await load(service('image: x', mounts, init));
  expect(plain[0].spec.template.spec.containers[0].volumeMounts).toEqual([
    { name: 'cache', mountPath: '/cache' },
    { name: 'workdir', mountPath: '/site' },
  ]);
});

test('a patch conflict says what was there, and points at the property', async () => {
  expect(await refusal(service('image: nginx', 'sidecar:', '  name: web', '  image: envoy'))).toMatchObject([
    {
      message:
        'Trait "sidecar" sets spec.template.spec.containers[0].image to "envoy", but it is already "nginx".',
      at: { line: 7, trait: 'sidecar', property: 'image' },
    },
  ]);
});

test('a field of a rendered object is traced to the line that gave it', async () => {
  const text = service('image: nginx', 'scaler:', '  replicas: 3', 'sidecar: {name: proxy, image: nginx}');
  const [deployment] = (await load(text)).objects;
  const containers = ['spec', 'template', 'spec', 'containers'];
  expect(deployment.origin).toMatchObject({ file: 'app.yaml', line: 3, component: 'web' });
  expect(originOf(deployment, ['spec', 'replicas'])).toMatchObject({ line: 6, trait: 'scaler' });
  expect(originOf(deployment, [...containers, 0, 'image'])).toMatchObject({ line: 4, property: 'image' });
  expect(originOf(deployment, [...containers, 1, 'image'])).toMatchObject({ line: 7, trait: 'sidecar' });
});

test('a wrong value does not hide the other slips beside it', async () => {
  const text = 'name: a\nservices:\n  web: {image: x, port: "80", scaler: 3, traits: [], memroy: 1Gi}\n';
  expect((await refusal(text)).map(({ next }) => next)).toEqual([
    'Remove the quotes around the value.',
    expect.stringContaining('It is a trait'),
    'Take what is under traits one level up.',
    'Did you mean "memory"?',
  ]);
});

test.each([
  [{ type: 'scaler' }, 'oam/unknown-type', 'is a trait type'],
  [{ type: 'webservice@v2' }, 'oam/unknown-type', 'DefinitionRevision "webservice-v2"'],
  [{ name: 'my web' }, 'oam/invalid-name', 'at most 63'],
  [{ traits: [{ type: 'gateway' }] }, 'oam/refused', 'def show gateway'],
])('a component with %j is refused', async (extra, code, next) => {
  expect(await refusal(application({ components: [web(extra)] }))).toMatchObject([
    { code, next: expect.stringContaining(next) },
  ]);
});

test('fields of a component that have no effect are warnings', async () => {
  const { warnings } = await load(
    application({ components: [web({ cpu: '1', externalRevision: 'web-v1' })] }),
  );
  expect(warnings).toMatchObject([
    { code: 'oam/unknown-field', next: expect.stringContaining('Move it under properties') },
    { code: 'oam/unused-field' },
  ]);
});

test.each([
  ['webservice', { strategy: { type: 'OnDelete' } }, ['no strategy OnDelete']],
  ['webservice', { targetKind: 'DaemonSet' }, ['the workload is a Deployment']],
  [
    'statefulset',
    { strategy: { rollingStrategy: { maxSurge: 1, partition: 2 } } },
    ['maxSurge has no effect'],
  ],
  ['statefulset', { strategy: { type: 'OnDelete' } }, []],
])('k8s-update-strategy on a %s says what it ignores of %j', async (type, properties, phrases) => {
  const traits = [{ type: 'k8s-update-strategy', properties }];
  const { warnings } = await load(application({ components: [web({ type, traits })] }));
  expect(warnings.map(({ message }) => message)).toEqual(
    phrases.map((text) => expect.stringContaining(text)),
  );
});

test.each([
  ['name: a\nservices:\nweb:\n  image: x', 'services is missing or empty.', 'Indent'],
  ['name: a\nservice:\n  web: {image: x}', 'services is missing or empty.', 'Indent'],
  ['name: a\nservices:\n  web:\n  image: x', 'services.image must be a map, but is a string.', 'indented'],
  [application({ components: { name: 'web' } }), 'spec.components must be a list, but is a map.', '"- "'],
])('wrong indentation is an error, never an empty app: %j', async (text, message, next) => {
  expect(await refusal('', { files: ['vela.yaml'], extraFiles: { 'vela.yaml': text } })).toContainEqual(
    expect.objectContaining({ severity: 'error', message, next: expect.stringContaining(next) }),
  );
});

test('a misplaced or misspelt field is named with its component and trait', async () => {
  const components = [web({ image: 'x', traits: [{ type: 'scaler', replicas: 2 }] })];
  const { warnings } = await load(application({ components }, { namespce: 'a', uid: '1' }));
  expect(warnings).toMatchObject([
    { next: 'Did you mean "namespace"?' },
    { at: { component: 'web' } },
    { at: { component: 'web', trait: 'scaler' } },
  ]);
});

test('`__proto__` is a key like any other', async () => {
  const text = service('image: x', '__proto__: {cpu: "1"}', 'env: {env: {__proto__: a}}');
  const { plain, warnings } = await load(text);
  expect(plain[0].spec.template.spec.containers).toEqual([
    { name: 'web', image: 'x', env: [{ name: '__proto__', value: 'a' }] },
  ]);
  expect(warnings).toMatchObject([{ at: { line: 5, property: '__proto__' } }]);
});

test.each([
  [
    'parameter: on: bool, outputs: {if parameter.on {a: {}}}',
    ['left out. Property on of "extra" is required'],
  ],
  ['parameter: on: bool, patch: {}, if parameter.on {outputs: a: {}}', ['left out. Property on']],
  [
    'parameter: {a?: [...], n: string}, outputs: {for x in parameter.a {b: x}, if true {(parameter.n): {}}}',
    ['Property n'],
  ],
  ['output: {apiVersion: "v1", kind: "ConfigMap"}', ['only a component has an `output`']],
  ['parameter: all?: [...], outputs: {for x in parameter.all {a: x}}', []],
])('a template says what it leaves out: %s', async (template, phrases) => {
  const extraFiles = definition('trait', 'extra', template);
  const { warnings } = await load(service('image: x', 'extra: {}'), { extraFiles });
  expect(warnings.map(({ message }) => message)).toEqual(
    phrases.map((text) => expect.stringContaining(text)),
  );
});

test('a misspelt kind is refused, and other kinds of the group are plain objects', async () => {
  const withKind = (kind: string) => application({ components: [web()] }).replace('Application', kind);
  expect(await refusal(withKind('application'))).toMatchObject([
    { at: { line: 2 }, next: 'Did you mean "Application"?' },
  ]);
  for (const kind of ['ApplicationRevision', 'ApplicationConfiguration']) {
    expect((await load(withKind(kind))).plain).toMatchObject([{ kind }]);
  }
});

describe('one run', () => {
  const summary = async (text: string, options = {}) =>
    (await refusal(text, options)).map(({ code, at }) => [code, at?.component, at?.property]);

  test('reports a faulty shape, a faulty link, and the properties and types beside them', async () => {
    const components = [
      web({ dependsOn: ['nobody'], properties: { image: 'nginx', cpu: 2 } }),
      { name: 'api', type: 'worker', traits: [{ type: 'scalr' }] },
      { name: 'job', type: 'task', properties: ['image'] },
      { name: 'odd' },
    ];
    expect(await summary(application({ components }, { labels: { tier: 1 } }))).toEqual([
      ['oam/invalid', 'job', undefined],
      ['oam/invalid', 'odd', undefined],
      ['oam/invalid', undefined, undefined],
      ['oam/unknown-component', 'web', undefined],
      ['oam/invalid-property', 'web', 'cpu'],
      ['oam/unknown-type', 'api', undefined],
      ['oam/missing-property', 'api', 'image'],
    ]);
  });

  test('reports nothing that follows from a name that is missing', async () => {
    const nameless = web({ name: undefined, inputs: [{ parameterKey: 'image' }] });
    const problems = await refusal(application({ components: [nameless, nameless] }, { name: undefined }));
    expect(new Set(problems.map(({ code }) => code))).toEqual(new Set(['oam/invalid']));
  });

  test('leaves types and properties alone at the application stage', async () => {
    const text = application({ components: [web({ type: 'installed', dependsOn: 'db' })] });
    expect(await summary(text, { stage: 'application' })).toEqual([['oam/invalid', 'web', undefined]]);
  });

  test('reports absent properties beside wrong ones, in traits too', async () => {
    expect(await summary(service('cpu: 2', 'sidecar: {name: proxy}', 'init-container: {name: 1}'))).toEqual([
      ['oam/invalid-property', 'web', 'cpu'],
      ['oam/missing-property', 'web', 'image'],
      ['oam/missing-property', 'web', 'image'],
      ['oam/invalid-property', 'web', 'name'],
      ['oam/missing-property', 'web', 'appMountPath'],
      ['oam/missing-property', 'web', 'image'],
      ['oam/missing-property', 'web', 'initMountPath'],
    ]);
  });

  test('reports a fault in a copy of the properties once, however many values read it', async () => {
    const template = `_checked: {size: int} & parameter
      _twice: _checked.size * 2
      output: {apiVersion: "v1", kind: "ConfigMap", data: {a: "\\(_checked.size)", b: "\\(_twice)"}}`;
    const text = application({ components: [{ name: 'c', type: 'note', properties: { size: 'big' } }] });
    const extraFiles = definition('component', 'note', template);
    expect(await summary(text, { extraFiles })).toEqual([['oam/invalid-property', 'c', 'size']]);
  });
});

describe("a schema of the user's", () => {
  const withSchema = (schema: string, properties: object) => {
    const template = `parameter: ${schema}\noutput: {apiVersion: "x/v1", kind: "Note", spec: {for k, v in parameter {(k): v}}}`;
    const text = application({ components: [{ name: 'c', type: 'note', properties }] });
    return [text, { extraFiles: definition('component', 'note', template) }] as const;
  };

  test('that leaves a choice of forms open asks for a property that decides it', async () => {
    expect(await refusal(...withSchema('close({a: *1 | int}) | close({b: *2 | int})', {}))).toMatchObject([
      { code: 'oam/missing-property', message: expect.stringContaining('fit more than one') },
    ]);
  });

  test('that wants a first item asks for an item', async () => {
    expect(await refusal(...withSchema('hosts: [string, ...string]', {}))).toMatchObject([
      { next: 'Add an item, as a string.' },
    ]);
  });

  test('takes any key in a free-form map that has a default', async () => {
    const { warnings } = await load(...withSchema('match: *{app: "a"} | {...}', { match: { zone: 'b' } }));
    expect(warnings).toEqual([]);
  });
});
