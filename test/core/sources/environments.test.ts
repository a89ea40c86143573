import { describe, expect, test } from 'vitest';
import { resolveProject } from '../../../src/core/project/resolve.js';
import { findEnvironments } from '../../../src/core/sources/environments.js';
import { render, renderEnvironment } from '../../../src/core/sources/render.js';
import { keelson } from '../../support/cli.js';
import { tempFolder, writeFiles } from '../../support/files.js';
import { missing } from '../../support/programs.js';
import { chart, configMap, DEPLOYMENT, git, idsIn, repository, useOwnCache, yaml } from './support.js';

const REPOSITORY = {
  'base/kustomization.yaml': 'resources: [a.yaml]',
  'base/a.yaml': yaml(configMap('a')),
  'overlays/prod/kustomization.yaml': 'namespace: prod\nresources: [../../base]',
  'overlays/prod/forgotten.yaml': yaml(configMap('forgotten')),
  'overlays/staging/kustomization.yaml': 'namespace: staging\nresources: [../../base]',
  'unused/kustomization.yaml': 'kind: Component',
  ...chart('charts/hello'),
  'extra/b.yaml': yaml(configMap('b')),
};

const namesOf = async (options) => (await findEnvironments(options)).map(({ name }) => name);

describe.skipIf(missing('kustomize', 'helm'))('the environments of a repository', () => {
  useOwnCache();

  test('are its roots, each with the files that it is made from', async () => {
    const cwd = repository(REPOSITORY);
    const environments = await findEnvironments({ cwd });
    expect(environments.map(({ name, kind }) => `${name} ${kind}`)).toEqual([
      'charts/hello helm',
      'extra manifests',
      'overlays/prod kustomize',
      'overlays/staging kustomize',
    ]);
    expect(environments[0].warnings).toMatchObject([
      { message: expect.stringContaining('overlays/prod/forgotten.yaml, unused') },
    ]);
    expect(environments[2].inputs).toContain(`${cwd}/base/a.yaml`);
    expect(environments[2].inputs.join()).not.toContain('staging');
  });

  test('are not offered as a choice when a syntax error hides which one is a base', async () => {
    const cwd = tempFolder({
      'base/kustomization.yaml': 'resources: [a.yaml]',
      'base/a.yaml': yaml(configMap('a')),
      'prod/kustomization.yaml': 'resources:\n\t- ../base\n',
    });
    await expect(render({ cwd, files: ['.'] })).rejects.toMatchObject({
      at: { file: 'prod/kustomization.yaml', line: 2 },
    });
  });

  test('are named from the folder that is given, and one has to be chosen', async () => {
    const options = { cwd: tempFolder(REPOSITORY), files: ['overlays'] };
    await expect(render(options)).rejects.toMatchObject({
      code: 'environment/several',
      message: expect.stringContaining('prod, staging'),
    });
    await expect(render({ ...options, environment: 'prd' })).rejects.toMatchObject({
      next: 'Did you mean "prod"?',
    });
    for (const environment of ['prod', 'overlays/prod/']) {
      expect(idsIn((await render({ ...options, environment })).objects)).toEqual(['prod/ConfigMap/a']);
    }
  });

  test('each get the other sources that are named', async () => {
    const bundle = await render({
      cwd: tempFolder(REPOSITORY),
      files: ['overlays', 'extra'],
      environment: 'staging',
    });
    expect(idsIn(bundle.objects)).toEqual(['/ConfigMap/b', 'staging/ConfigMap/a']);
  });

  test('keep folders of manifests apart only where they repeat an object', async () => {
    const cwd = tempFolder({ ...REPOSITORY, 'release/all.yaml': yaml(configMap('b')) });
    expect(await namesOf({ cwd, files: ['.'] })).toEqual(expect.arrayContaining(['extra', 'release']));
    const plain = tempFolder({ 'a/b.yaml': yaml(configMap('b')), 'c/b.yaml': yaml(configMap('b')) });
    expect(await namesOf({ cwd: plain, files: ['.'] })).toEqual(['.']);
  });

  test("are not blamed for a chart's example values, or for what an add-on refers to", async () => {
    const backend = { service: { name: 'elsewhere', port: { number: 80 } } };
    const cwd = tempFolder({
      ...chart('chart'),
      'chart/templates/web.yaml': DEPLOYMENT.replace(
        'env:',
        'envFrom:\n            - secretRef:\n                name: {{ .Values.greeting }}\n          env:',
      ),
      'add-on/ingress.yaml': yaml({
        apiVersion: 'networking.k8s.io/v1',
        kind: 'Ingress',
        metadata: { name: 'a' },
        spec: { defaultBackend: backend },
      }),
    });
    const check = async (source) => (await keelson(['check', '-f', source], { cwd })).code;
    expect(await Promise.all(['.', 'chart', 'add-on'].map(check))).toEqual([0, 1, 1]);
  });

  const DECLARED = `name: shop
sources: [charts/hello]
values: {greeting: shared}
environments:
  staging: {namespace: staging}
  prod:
    namespace: prod
    context: prod-cluster
    values: [prod.yaml]
  plain: {sources: [extra, overlays]}
`;

  test('may be declared, each with its sources, values, namespace and context', async () => {
    const cwd = tempFolder({ ...REPOSITORY, 'keelson.yaml': DECLARED, 'prod.yaml': 'greeting: prod' });
    const bundles = await Promise.all((await findEnvironments({ cwd })).map(renderEnvironment));
    const greetingOf = ({ objects }) => objects[0].object.data.greeting;
    expect(
      bundles.map((each) => [
        each.environment.name,
        each.namespace,
        each.project.cluster.context,
        greetingOf(each),
        each.objects.length,
      ]),
    ).toEqual([
      ['staging', 'staging', undefined, 'shared', 1],
      ['prod', 'prod', 'prod-cluster', 'prod', 1],
      ['plain', 'default', undefined, undefined, 3],
    ]);
    const { json } = await keelson(['env', 'list', '--json'], { cwd });
    expect(json.environments[1]).toMatchObject({
      name: 'prod',
      kind: 'declared',
      at: { file: 'keelson.yaml', line: 6 },
      context: 'prod-cluster',
    });
  });

  test('refuse another context than their own', async () => {
    const options = {
      cwd: tempFolder({ 'keelson.yaml': DECLARED }),
      environment: 'prod',
      cluster: { context: 'staging' },
    };
    await expect(resolveProject(options)).rejects.toMatchObject({ code: 'environment/other-cluster' });
  });

  test('do not hide each other when one cannot be read', async () => {
    const declared =
      'environments: {good: {sources: extra}, broken: {sources: broken.yaml}, absent: {sources: absent}}';
    const cwd = tempFolder({ ...REPOSITORY, 'keelson.yaml': declared, 'broken.yaml': 'a: [' });
    const outcomes = await Promise.allSettled((await findEnvironments({ cwd })).map(renderEnvironment));
    expect(outcomes.map(({ status, reason }) => reason?.code ?? status)).toEqual([
      'fulfilled',
      'yaml/syntax',
      'file/unreadable',
    ]);
  });

  test('refuse values that no chart would take', async () => {
    const options = { cwd: tempFolder(REPOSITORY), files: ['overlays/prod'], set: ['replicas=3'] };
    await expect(render(options)).rejects.toMatchObject({ code: 'helm/no-chart' });
  });
});

describe('a scan', () => {
  test('leaves out what Git ignores and what is excluded, but not what was committed all the same', async () => {
    const cwd = repository({
      '.gitignore': '*.local.yaml',
      'a.yaml': yaml(configMap('a')),
      'keelson.yaml': 'exclude: [examples/]',
    });
    writeFiles(
      cwd,
      Object.fromEntries(
        ['b.local', 'c.local', 'examples/d'].map((name) => [`${name}.yaml`, yaml(configMap(name))]),
      ),
    );
    git(cwd, 'add', '--force', 'c.local.yaml');
    const { objects, warnings } = await render({ cwd });
    expect(idsIn(objects)).toEqual(['/ConfigMap/a', '/ConfigMap/c.local']);
    expect(warnings).toMatchObject([{ message: 'Passed over what Git ignores: b.local.yaml.' }]);
  });

  test("is not stopped by other tools' YAML, and does not apply around a template", async () => {
    const cwd = tempFolder({
      'a.yaml': yaml(configMap('a')),
      'mkdocs.yml': 'format: !!python/name:a.b\nservices: [',
      'audit.yaml': 'apiVersion: audit.k8s.io/v1\nkind: Policy\nrules: []',
      'job.yaml': 'apiVersion: v1\nkind: Pod\n{% if a %}\nmetadata: {}\n{% endif %}',
    });
    const { objects, unseen } = await render({ cwd, files: ['.'] });
    expect([idsIn(objects), unseen]).toMatchObject([['/ConfigMap/a'], [{ at: { file: 'job.yaml' } }]]);
    await expect(render({ cwd, files: ['.'], purpose: 'apply' })).rejects.toMatchObject({
      code: 'source/not-seen',
    });
  });

  test('that finds no object is an error', async () => {
    await expect(render({ cwd: tempFolder({ 'ci.yaml': 'jobs: {}' }), files: ['.'] })).rejects.toMatchObject({
      code: 'source/empty',
    });
  });
});

test('an annotation has the path from the top of the repository', async () => {
  const cwd = repository({
    'k8s/web.yaml': DEPLOYMENT.replace('value: live', 'valueFrom: {secretKeyRef: {name: a, key: b}}'),
  });
  const { stdout } = await keelson(['check', '-f', '.', '--format', 'github'], { cwd: `${cwd}/k8s` });
  expect(stdout).toContain('::error file=k8s/web.yaml,line=15,');
});

test('an Application inside a List is rendered', async () => {
  const components = [{ name: 'web', type: 'worker', properties: { image: 'nginx' } }];
  const application = {
    apiVersion: 'core.oam.dev/v1beta1',
    kind: 'Application',
    metadata: { name: 'a' },
    spec: { components },
  };
  const cwd = tempFolder({
    'list.yaml': yaml({ apiVersion: 'v1', kind: 'List', items: [configMap('a'), application] }),
  });
  expect(idsIn((await render({ cwd, files: ['list.yaml'] })).objects)).toEqual([
    '/ConfigMap/a',
    'default/Deployment/web',
  ]);
});
