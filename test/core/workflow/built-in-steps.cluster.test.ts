import { describe, expect, test } from 'vitest';
import { eventually, noCluster } from '../../support/cluster.js';
import { crd } from '../../support/crd.js';
import { actionsOf, annotated, configMap, deployment, secret } from '../release/support.js';
import { httpServer, smtpServer } from './servers.js';
import {
  applying,
  decoded,
  exporting,
  gives,
  policy,
  settings,
  step,
  steps,
  TestApplication,
  takes,
} from './support.js';

/** A step that writes an output to the ConfigMap `seen`. */
const recording = (from) => exporting('seen', {}, takes(from, 'data.value'));
const effectsOf = (plan) =>
  plan.steps.flatMap(({ subSteps = [] }) => subSteps.flatMap(({ effect }) => effect ?? []));

describe.skipIf(noCluster())('steps that apply components', () => {
  test('apply-application applies all, and apply-remaining all but its exceptions', async () => {
    const oam = await TestApplication.create();
    const components = [settings('a'), settings('b')];
    await oam.up({ components, ...steps(step('rest', 'apply-remaining', { exceptions: ['a'] })) });
    expect(await oam.names()).toEqual(['b']);
    const others = [
      step('all', 'apply-application'),
      step('all', 'apply-application-in-parallel'),
      step('all', 'deploy2runtime', { clusters: ['local'] }),
    ];
    for (const all of others) {
      await oam.up({ components, ...steps(all) });
      expect(await oam.names()).toEqual(['a', 'b']);
    }
  });

  test('deploy2env applies one env of an env-binding policy, at its place and with its patch', async () => {
    const oam = await TestApplication.create();
    const other = await TestApplication.create();
    const live = {
      name: 'live',
      placement: { namespaceSelector: { name: other.app.namespace } },
      selector: { components: ['a'] },
      patch: { components: [settings('a', { key: 'patched' })] },
    };
    const spec = {
      components: [settings('a'), settings('b')],
      policies: [policy('env-binding', { envs: [{ name: 'trial' }, live] })],
    };
    await oam.up({ ...spec, ...steps(step('go', 'deploy2env', { env: 'live' })) });
    expect([await oam.data(), await other.data()]).toEqual([{}, { a: { key: 'patched' } }]);
    await oam.up(spec);
    expect([await oam.names(), await other.names()]).toEqual([['a', 'b'], ['a']]);
  });
});

describe.skipIf(noCluster())('steps that call out', () => {
  test('a request is in the plan, and is sent once for each revision', async () => {
    const oam = await TestApplication.create();
    const server = await httpServer(() => [200, `{"ticket": "T-${server.requests.length}"}`]);
    const version = (app) => {
      const properties = {
        url: `${server.url}/new`,
        method: 'POST',
        body: { app },
        header: { 'X-Key': 'k' },
      };
      return steps(step('open', 'request', properties, gives('id', 'response.ticket')), recording('id'));
    };
    expect(effectsOf(await oam.diff(version('shop')))).toEqual([`sends a POST request to ${server.url}`]);
    expect(server.requests).toEqual([]);

    await oam.up(version('shop'));
    await oam.up(version('shop'));
    expect(server.requests).toMatchObject([
      { url: '/new', body: '{"app":"shop"}', headers: { 'x-key': 'k' } },
    ]);
    expect(await oam.data()).toEqual({ seen: { value: 'T-1' } });
    await oam.up(version('store'));
    expect(await oam.data()).toEqual({ seen: { value: 'T-2' } });
  });

  test('a request fails on an error status, and gives a body that is no JSON as text', async () => {
    const oam = await TestApplication.create();
    const server = await httpServer(({ url }) => (url === '/good' ? [200, 'plain text'] : [400, '']));
    const calling = (path) =>
      steps(
        step(
          'call',
          'request',
          { url: server.url + path },
          gives('text', 'import "strings"\nstrings.ToUpper(response)'),
        ),
        recording('text'),
      );
    await expect(oam.up(calling('/bad'))).rejects.toThrow('with the status 400');
    await oam.up(calling('/good'));
    expect(await oam.data()).toEqual({ seen: { value: 'PLAIN TEXT' } });
  });

  test('a workflow that only calls out is shipped, unless that would empty the app', async () => {
    const oam = await TestApplication.create();
    const server = await httpServer();
    const spec = steps(step('tell', 'webhook', { url: { value: server.url } }));
    await oam.up(spec);
    expect(server.requests).toHaveLength(1);
    await oam.up(steps(exporting('a')));
    await expect(oam.up(spec)).rejects.toMatchObject({ code: 'up/empty' });
  });

  test('check-metrics lets the workflow go on only if its condition holds', async () => {
    const oam = await TestApplication.create();
    const data = { resultType: 'vector', result: [{ value: [0, '0.97'] }] };
    const server = await httpServer(() => [200, JSON.stringify({ data })]);
    const check = { metricEndpoint: server.url, query: 'sum(up)', duration: '50ms', failDuration: '50ms' };
    const requiring = (condition) =>
      steps(step('check', 'check-metrics', { ...check, condition }), exporting('after'));
    await expect(oam.up(requiring('>0.99'))).rejects.toThrow('The metric is 0.97, but it has to be >0.99');
    expect(await oam.names()).toEqual([]);
    await oam.up(requiring('>=0.95'));
    expect([await oam.names(), server.requests[0].url]).toEqual([
      ['after'],
      '/api/v1/query?query=sum%28up%29',
    ]);
  });

  test('a webhook takes its address from a Secret, and sends the Application by default', async () => {
    const oam = await TestApplication.create();
    const server = await httpServer(() => [503, '']);
    const spec = {
      components: [settings('a')],
      ...steps(applying('a'), step('tell', 'webhook', { url: { secretRef: { name: 'hook', key: 'url' } } })),
    };
    await expect(oam.up(spec)).rejects.toThrow('There is no Secret "hook" with the key "url"');
    await oam.app.plant(secret('hook', { url: `${server.url}/token` }));
    await oam.up(spec);
    expect(server.requests.map(({ url, body }) => [url, JSON.parse(body).kind])).toEqual([
      ['/token', 'Application'],
    ]);
    expect(oam.notes).toContain('The message was not delivered: the server answered 503.');
  });

  test('a notification goes to each chat service and by email', async () => {
    const oam = await TestApplication.create();
    const [server, smtp] = [await httpServer(), await smtpServer()];
    await oam.app.plant(secret('mail', { password: 'sesame' }));
    const to = (path, message) => ({ url: { value: server.url + path }, message });
    const password = { secretRef: { name: 'mail', key: 'password' } };
    const properties = {
      slack: to('/slack', { text: 'Shipped' }),
      dingding: to('/ding', { text: { content: 'Shipped' } }),
      lark: to('/lark', { msg_type: 'text', content: '{}' }),
      email: {
        from: { address: 'ci@example.com', password, host: '127.0.0.1', port: smtp.port },
        to: ['team@example.com'],
        content: { subject: 'Shipped', body: 'It is live.' },
      },
    };
    await oam.up({
      components: [settings('a')],
      ...steps(applying('a'), step('tell', 'notification', properties)),
    });
    expect(Object.fromEntries(server.requests.map(({ url, body }) => [url, JSON.parse(body)]))).toEqual({
      '/slack': { text: 'Shipped', mrkdwn: true },
      '/ding': { msgtype: 'text', text: { content: 'Shipped' } },
      '/lark': { msg_type: 'text', content: '{}' },
    });
    const login = `AUTH PLAIN ${Buffer.from('\0ci@example.com\0sesame').toString('base64')}`;
    expect(smtp.lines).toEqual(expect.arrayContaining([login, 'RCPT TO:<team@example.com>', 'It is live.']));
  });
});

describe.skipIf(noCluster())('configs', () => {
  test('are created, read and deleted through the ledger', async () => {
    const oam = await TestApplication.create();
    const spec = steps(
      step('keep', 'create-config', { name: 'site', config: { region: 'north' } }),
      step('draft', 'create-config', { name: 'scratch', config: { region: 'south' } }),
      step('read', 'read-config', { name: 'scratch' }, gives('region', 'output.config.region')),
      recording('region'),
      step('drop', 'delete-config', { name: 'scratch' }),
    );
    expect(actionsOf(await oam.diff(spec))).toEqual({ 'Secret/site': 'create' });
    await oam.up(spec);
    expect(decoded((await oam.app.live(secret('site'))).data['input-properties'])).toBe('{"region":"north"}');
    expect(await oam.app.live(secret('scratch'))).toBeUndefined();
    expect(await oam.data()).toEqual({ seen: { value: 'south' } });
    expect(await oam.app.listed()).toEqual(['seen', 'site']);
  });

  test('take their shape from a template, by which they are listed', async () => {
    const oam = await TestApplication.create();
    const text =
      'template: {parameter: url: string, output: stringData: address: "\\(context.name)@\\(parameter.url)"}';
    await oam.app.plant(configMap('config-template-db', { template: text }));
    const template = `${oam.app.namespace}/db`;
    const version = (config) =>
      steps(
        step('make', 'create-config', { name: 'main', template, config }),
        step('list', 'list-config', { template }, gives('url', 'output.configs[0].config.url')),
        recording('url'),
      );
    await expect(oam.up(version({}))).rejects.toThrow('does not fit its template "db", at parameter.url');
    await oam.up(version({ url: 'db:5432' }));
    expect(decoded((await oam.app.live(secret('main'))).data.address)).toBe('main@db:5432');
    expect((await oam.data()).seen).toEqual({ value: 'db:5432' });
  });

  test("another's is not deleted, and a sensitive one is not read", async () => {
    const oam = await TestApplication.create();
    const theirs = annotated(secret('theirs', {}), { 'config.oam.dev/sensitive': 'true' });
    theirs.metadata.labels = { 'config.oam.dev/catalog': 'velacore-config' };
    await oam.app.plant(theirs);
    const only = (type) => oam.up(steps(exporting('a'), step('it', type, { name: 'theirs' })));
    await expect(only('delete-config')).rejects.toMatchObject({ code: 'workflow/not-owned' });
    await expect(only('read-config')).rejects.toMatchObject({ code: 'workflow/sensitive-config' });
    expect(await oam.app.live(theirs)).toBeDefined();
  });
});

describe.skipIf(noCluster())('the other steps', () => {
  test('collect an endpoint, and export data and a Service', async () => {
    const oam = await TestApplication.create();
    const ports = [
      { port: 80, name: 'web', expose: true },
      { port: 90, name: 'admin', expose: true },
    ];
    await oam.up({
      components: [{ name: 'api', type: 'webservice', properties: { image: 'nginx', ports } }],
      policies: [policy('topology', { clusters: ['local'] })],
      ...steps(
        applying('api'),
        step('find', 'collect-service-endpoints', { portName: 'admin' }, gives('url', 'value.url')),
        step('data', 'export-data', { topology: 'topology' }, takes('url', 'data.url')),
        step('key', 'export-data', { kind: 'Secret', name: 'key', data: { a: 'b' } }),
        step('service', 'export-service', { name: 'db', ip: '192.0.2.7', port: 5432, targetPort: 6432 }),
      ),
    });
    expect(await oam.data()).toEqual({ app: { url: `http://api.${oam.app.namespace}:90` } });
    expect((await oam.app.live(secret('key'))).data).toEqual({ a: 'Yg==' });
    const live = (kind) => oam.app.live({ apiVersion: 'v1', kind, metadata: { name: 'db' } });
    expect((await live('Service')).spec.ports).toMatchObject([{ port: 5432, targetPort: 6432 }]);
    expect((await live('Endpoints')).subsets).toMatchObject([{ addresses: [{ ip: '192.0.2.7' }] }]);
  });

  test("collect an Ingress's address, where only outer ones are asked for", async () => {
    const oam = await TestApplication.create();
    const gateway = { type: 'gateway', properties: { domain: 'shop.example', http: { '/': 8080 } } };
    const finding = step(
      'find',
      'collect-service-endpoints',
      { components: ['site'], outer: true },
      gives('url', 'value.url'),
    );
    await oam.up({
      components: [{ name: 'site', type: 'webservice', properties: { image: 'nginx' }, traits: [gateway] }],
      ...steps(applying('site'), finding, recording('url')),
    });
    expect((await oam.data()).seen).toEqual({ value: 'http://shop.example:80' });
  });

  test('build an image in a Job, and wait for it', async () => {
    const oam = await TestApplication.create();
    await oam.app.plant(secret('push', { '.dockerconfigjson': '{}' }));
    const build = {
      image: 'example.com/a:1',
      context: { git: 'example.com/a' },
      credentials: { image: { name: 'push' } },
    };
    await oam.up(steps(step('build', 'build-push-image', build)));
    const { items } = await oam.app.api.list(
      { apiVersion: 'batch/v1', kind: 'Job' },
      { namespace: oam.app.namespace },
    );
    expect(items[0].status.succeeded).toBe(1);
    expect(items[0].spec.template.spec.containers[0].args).toContain(
      '--context=git://example.com/a#refs/heads/master',
    );
  });

  test('apply a Deployment, build a JDBC address, print a message and clean up Jobs', async () => {
    const oam = await TestApplication.create();
    const { namespace } = oam.app;
    await oam.app.plant(
      secret('db', { DB_HOST: 'h', DB_PORT: '1', DB_NAME: 'n', DB_USER: 'u', DB_PASSWORD: 'p' }),
    );
    const job = {
      apiVersion: 'batch/v1',
      kind: 'Job',
      metadata: { name: 'once', labels: { 'workflow.oam.dev/name': 'app' } },
      spec: {
        template: { spec: { restartPolicy: 'Never', containers: [{ name: 'main', image: 'busybox' }] } },
      },
    };
    await oam.up(
      steps(
        step('web', 'apply-deployment', { image: 'nginx' }),
        step('jdbc', 'generate-jdbc-connection', { name: 'db', namespace }, gives('url', 'env[0].value')),
        recording('url'),
        step('say', 'print-message-in-status', { message: 'Halfway there.' }),
        step('job', 'apply-object', { value: job }),
        step('clean', 'clean-jobs'),
      ),
    );
    expect((await oam.app.live(deployment('web'))).status.readyReplicas).toBe(1);
    expect((await oam.data()).seen.value).toMatch(/^jdbc:\/\/h:1\/n\?/);
    expect(oam.notes).toContain('Halfway there.');
    expect(await oam.app.live(job)).toBeUndefined();
  });
});

describe.skipIf(noCluster())('the Terraform steps', () => {
  test('make a Provider and a Configuration, and wait for what their controller reports', async () => {
    const oam = await TestApplication.create();
    const group = 'terraform.core.oam.dev';
    const provider = { apiVersion: `${group}/v1beta1`, kind: 'Provider', metadata: { name: 'ec-provider' } };
    const configuration = {
      apiVersion: `${group}/v1beta2`,
      kind: 'Configuration',
      metadata: { name: 'app-db' },
    };
    const template = `template: {
      parameter: {name: string, EC_API_KEY: string}
      outputs: provider: {apiVersion: "${provider.apiVersion}", kind: "Provider", metadata: name: parameter.name}
    }`;
    await oam.app.cluster.apply(
      crd(group, 'Provider', { versions: ['v1beta1'] }),
      crd(group, 'Configuration', { versions: ['v1beta2'] }),
      { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'vela-system' } },
      configMap('config-template-terraform-ec', { template }, { namespace: 'vela-system' }),
    );
    await eventually(async () => {
      const discovery = await oam.app.api.discover({ fresh: true });
      for (const type of [provider, configuration]) discovery.require(type);
    });
    const run = oam.up(
      steps(
        step('login', 'apply-terraform-provider', { type: 'ec', apiKey: 'key' }),
        step('db', 'apply-terraform-config', { source: { hcl: 'module' }, variable: { size: 1 } }),
      ),
    );
    const report = (object, status) => eventually(() => oam.app.edit(object, { status }));
    await Promise.all([
      run,
      report(provider, { state: 'ready' }),
      report(configuration, { apply: { state: 'Available' } }),
    ]);
    const { spec } = await oam.app.live(configuration);
    expect(spec).toEqual({ hcl: 'module', variable: { size: 1 }, deleteResource: true, forceDelete: false });
  });
});
