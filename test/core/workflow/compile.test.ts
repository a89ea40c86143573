import { describe, expect, test } from 'vitest';
import { flattenSteps } from '../../../src/core/workflow/step.js';
import { application, load, refusal, web } from '../oam/support.js';
import { applying, gives, policy, settings, step, steps, takes } from './support.js';

/** Options that add the step type `mine`. */
const withStep = (imports, template) => ({
  extraFiles: {
    'defs/mine.cue': `import (${imports.map((path) => `"${path}"`)})\nmine: {type: "workflow-step"}\ntemplate: {\n${template}\n}`,
  },
});
const using = (...list) => application({ components: [], ...steps(...list) });
const map = (name) => `{apiVersion: "v1", kind: "ConfigMap", metadata: name: ${name}}`;
const codesOf = (problems) => problems.map(({ code }) => code);
const effectsOf = ({ workflows }) => flattenSteps([workflows[0].root]).flatMap(({ effect }) => effect ?? []);

describe('a component that nothing deploys', () => {
  const components = [settings('a'), settings('b')];
  test.each([
    ['no step', steps(applying('a'))],
    ['an exception', steps(step('rest', 'apply-remaining', { exceptions: ['b'] }))],
    ['a selector', { policies: [policy('override', { selector: ['a'] })] }],
    [
      'an env',
      { policies: [policy('env-binding', { envs: [{ name: 'one', selector: { components: ['a'] } }] })] },
    ],
  ])('is reported when it is left out by %s', async (_, rest) => {
    const { plain, warnings } = await load(application({ components, ...rest }));
    expect(plain.map(({ metadata }) => metadata.name)).toEqual(['a']);
    expect(warnings).toMatchObject([{ code: 'oam/never-applied', at: { component: 'b' } }]);
  });

  test("is not one that a user's step applies", async () => {
    const options = withStep(['vela/op'], 'all: op.#Load\napply: op.#ApplyComponent & {value: all.value.a}');
    const { plain, warnings } = await load(
      application({ components, ...steps(step('it', 'mine')) }),
      options,
    );
    expect(plain.map(({ metadata }) => metadata.name)).toEqual(['a']);
    expect(warnings).toMatchObject([{ at: { component: 'b' } }]);
  });
});

describe('with no cluster', () => {
  test("a step's patch is merged as a trait's is, and its form of an object is the one that is shown", async () => {
    const template = `
      all: op.#Load
      apply: op.#ApplyComponent & {
        value: all.value.web
        // +patchKey=name
        patch: workload: spec: template: spec: containers: [{name: "helper", image: "busybox"}]
      }
      own: op.#Apply & {value: ${map('"own"')}, patch: data: a: "b"}`;
    const app = application({ components: [web()], ...steps(applying('web'), step('it', 'mine')) });
    const [workload, own, ...others] = (await load(app, withStep(['vela/op'], template))).plain;
    expect(workload.spec.template.spec.containers.map(({ name }) => name)).toEqual(['web', 'helper']);
    expect([own.data, others]).toEqual([{ a: 'b' }, []]);
  });

  test.each(['ingress', 'ingress-1-20'])('the trait %s routes to a Service of its own', async (type) => {
    const traits = [{ type, properties: { domain: 'shop.example', http: { '/': 80, '/api': 80 } } }];
    const [, service, ingress] = (await load(application({ components: [web({ traits })] }))).plain;
    expect(service.spec.ports).toEqual([{ name: 'port-80', port: 80, targetPort: 80 }]);
    expect(ingress.spec.rules[0].http.paths[1].backend).toEqual({
      service: { name: 'web', port: { number: 80 } },
    });
  });

  test('a raw component is its properties', async () => {
    const properties = { apiVersion: 'v1', kind: 'ConfigMap', data: { a: 'b' } };
    const { plain, warnings } = await load(
      application({ components: [{ name: 'c', type: 'raw', properties }] }),
    );
    expect([plain, warnings]).toMatchObject([[{ ...properties, metadata: { name: 'c' } }], []]);
  });

  test('an object that depends on what the run finds is announced, and not guessed', async () => {
    const template = `
      sure: op.#Apply & {value: ${map('"sure"')}}
      read: op.#Read & {value: ${map('"other"')}}
      if read.value.data == _|_ {
        maybe: op.#Apply & {value: ${map('"maybe"')}}
      }`;
    const { plain, warnings, unseen } = await load(
      using(step('it', 'mine')),
      withStep(['vela/op'], template),
    );
    expect(plain.map(({ metadata }) => metadata.name)).toEqual(['sure']);
    expect(codesOf(warnings)).toEqual(['workflow/late-objects']);
    expect(unseen.map(({ names }) => names)).toContainEqual(['maybe']);
  });

  test('an effect is shown even under a condition, and never with the path of its URL', async () => {
    const template = `
      read: op.#Read & {value: ${map('"other"')}}
      if read.value.data.tell == "yes" {
        tell: op.#HTTPPost & {url: "https://example.com"}
      }`;
    const slack = { url: { value: 'https://chat.example.com/token' }, message: { text: 'hi' } };
    const app = using(
      step('it', 'mine', {}, gives('text', 'read.err')),
      step('tell', 'notification', { slack }, takes('text', 'slack.message.text')),
    );
    expect(effectsOf(await load(app, withStep(['vela/op'], template)))).toEqual([
      'perhaps sends an HTTP request',
      'sends a POST request to https://chat.example.com',
    ]);
  });

  test.each([
    ['a type', 'share-cloud-resource', undefined],
    ['an operation under a condition', 'mine', withStep(['vela/op'], 'if false {task: op.#Task}')],
    ['a package', 'mine', withStep(['vela/terraform'], 'load: terraform.#LoadTerraformComponents')],
    ['a provider', 'mine', withStep(['list'], 'it: {#do: "search", #provider: "ldap"}')],
    [
      'an argument',
      'mine',
      withStep(['vela/op'], 'it: op.#HTTPGet & {url: "https://example.com", tls_config: secret: "a"}'),
    ],
  ])('%s that needs a controller is refused, naming --controller', async (_, type, options) => {
    const problems = await refusal(using(step('it', type)), options);
    expect(problems).toMatchObject([{ next: expect.stringContaining('--controller') }]);
  });

  test('wrong and missing properties of steps are reported together, but not those that an input gives', async () => {
    const problems = await refusal(
      using(
        step('a', 'request', { url: 'https://example.com', method: 'FETCH' }, gives('url', 'response')),
        step('b', 'export-service', { ip: '192.0.2.1', port: 80 }),
        step('c', 'request', { url: 'example.com' }),
        step('d', 'request', {}, takes('url', 'url')),
        step('e', 'notification', { slack: { message: { text: 'hi' } } }, takes('url', 'slack.url.value')),
      ),
    );
    expect(problems.filter(({ severity }) => severity === 'error').map(({ message }) => message)).toEqual([
      expect.stringContaining('Property method of "request" must be'),
      'Property targetPort of "export-service" is required.',
      'req.url is no HTTP address.',
    ]);
  });

  test('an env-binding that selects by labels, and an env that it lacks, are errors', async () => {
    const envs = [{ name: 'prod', placement: { clusterSelector: { labels: { a: 'b' } } } }];
    const deploying = (env) => step(env, 'deploy2env', { env });
    const spec = { components: [web()], policies: [policy('env-binding', { envs })] };
    const problems = await refusal(application({ ...spec, ...steps(deploying('prod'), deploying('prd')) }));
    expect(problems.map(({ message }) => message)).toEqual([
      expect.stringContaining('clusterSelector.labels cannot select'),
      expect.stringContaining('"prd", which is no env'),
    ]);
  });

  test('what cannot be loaded is unseen, and only a chart stops a dry run', async () => {
    const copy = { name: 'copy', type: 'ref-objects', properties: { objects: [{ resource: 'secret' }] } };
    const chart = {
      name: 'db',
      type: 'helmchart',
      properties: { chart: { source: 'oci://example.com/db' } },
    };
    const app = (...components) => application({ components });
    expect((await load(app(copy, chart), { offline: true })).unseen).toMatchObject([
      { at: { component: 'copy' } },
      { at: { component: 'db' } },
    ]);
    expect(codesOf((await load(app(copy), { purpose: 'apply' })).warnings)).toEqual(['source/not-seen']);
    expect(codesOf(await refusal(app(chart), { purpose: 'apply', offline: true }))).toEqual([
      'source/not-seen',
    ]);
  });
});
