import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { openDevfile } from '../../../src/core/devfile/flatten/documents.js';
import { explain } from '../../../src/core/devfile/flatten/explain.js';
import { flatten } from '../../../src/core/devfile/flatten/flatten.js';
import { download } from '../../../src/core/objects/download.js';
import { writeYaml } from '../../../src/core/objects/yaml/write.js';
import { tempFolder } from '../../support/files.js';
import {
  asLines,
  configMap,
  container,
  devfileText,
  documentFrom,
  exec,
  problemsOf,
  serve,
} from './support.js';

const IMPORTED_FROM = 'api.devfile.io/imported-from';

async function flattenIn(cwd: string, options = {}) {
  return flatten(await openDevfile('.', { cwd }), options);
}
const flattenFiles = (files, options = {}) => flattenIn(tempFolder(files), options);
const flattenChild = (parent, options = {}) =>
  flattenFiles({ 'devfile.yaml': devfileText({ parent }) }, options);
const errorsOfChild = async (parent, options = {}) =>
  asLines(await problemsOf(() => flattenChild(parent, options)));

const CHAIN = {
  'devfile.yaml': devfileText({
    commands: [exec('test', 'app')],
    parent: { uri: 'team/devfile.yaml', variables: { tag: '3' } },
    metadata: { name: 'shop' },
  }),
  'team/devfile.yaml': devfileText(
    { parent: { uri: '../base', components: [{ name: 'app', container: { memoryLimit: '1Gi' } }] } },
    '2.2.0',
  ),
  'base/.devfile.yml': devfileText(
    {
      variables: { tag: '1', file: 'cm' },
      components: [
        container('app', { image: 'node:{{ tag }}', dedicatedPod: true }),
        { name: 'config', kubernetes: { uri: 'k8s/{{file}}.yaml' } },
        { name: 'build', image: { imageName: 'app', dockerfile: { uri: 'Dockerfile' } } },
      ],
    },
    '2.2.0',
  ),
  'base/k8s/cm.yaml': configMap('v{{tag}}'),
};

describe('a chain of local files', () => {
  test('overrides, then defaults, then variables', async () => {
    const { devfile } = await flattenFiles(CHAIN);
    expect(devfile.components[0]).toEqual({
      name: 'app',
      container: { image: 'node:3', dedicatedPod: true, mountSources: false, memoryLimit: '1Gi' },
      attributes: {
        [IMPORTED_FROM]: 'uri: team/devfile.yaml',
        'api.devfile.io/parent-override-from': 'uri: team/devfile.yaml',
      },
    });
  });

  test('a uri starts from the file that wrote it', async () => {
    const { devfile, inputs } = await flattenFiles(CHAIN);
    expect(devfile.components[1].kubernetes).toEqual({ inlined: configMap('v3') });
    expect(devfile.components[1].attributes['api.devfile.io/k8sLikeComponent-originalURI']).toBe(
      'k8s/cm.yaml',
    );
    expect(devfile.components[2].image.dockerfile.uri).toBe('base/Dockerfile');
    expect(inputs).toHaveLength(3);
  });

  test("keeps the author's key order, and flattens to itself", async () => {
    const { devfile } = await flattenFiles(CHAIN, { variables: { tag: '9' } });
    expect(Object.keys(devfile)).toEqual([
      'schemaVersion',
      'commands',
      'variables',
      'components',
      'metadata',
    ]);
    const again = await flatten(documentFrom(devfile));
    expect(writeYaml(again.devfile)).toBe(writeYaml(devfile));
  });

  test('explains which file set each field', async () => {
    const { devfile } = await flattenFiles(CHAIN, { variables: { extra: 'x' } });
    const setters = Object.fromEntries(
      explain(devfile).map(({ field, at, setBy }) => [field, setBy ?? at.file]),
    );
    expect(setters).toMatchObject({
      'variables.tag': 'devfile.yaml',
      'variables.extra': '--var',
      'components[app].container.image': 'base/.devfile.yml',
      'components[app].container.memoryLimit': 'team/devfile.yaml',
      'components[app].container.mountSources': 'default',
      'components[config].kubernetes.inlined': 'base/k8s/cm.yaml',
    });
  });

  test('reads files as Windows saves them', async () => {
    const saved = Object.entries(CHAIN).map(([name, text]) => {
      return [name, Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}`, 'utf16le')];
    });
    expect((await flattenFiles(Object.fromEntries(saved))).devfile).toEqual(
      (await flattenFiles(CHAIN)).devfile,
    );
  });

  test('plugins are flattened and overridden', async () => {
    const plugin = { uri: 'tools.yaml', components: [{ name: 'ide', container: { image: 'ide:2' } }] };
    const { devfile } = await flattenFiles({
      'devfile.yaml': devfileText({ components: [{ name: 'tools', plugin }] }, '2.0.0'),
      'tools.yaml': devfileText({ components: [container('ide')] }, '2.0.0'),
    });
    expect(devfile.components).toMatchObject([
      {
        name: 'ide',
        container: { image: 'ide:2' },
        attributes: { 'api.devfile.io/plugin-override-from': 'main devfile' },
      },
    ]);
  });

  test('a supplied parent stands in for the reference', async () => {
    const parent = documentFrom(devfileText({ variables: { a: '1' } }));
    const { devfile } = await flattenChild({ id: 'elsewhere', variables: { a: '2' } }, { parent });
    expect(devfile.variables).toEqual({ a: '2' });
  });

  test('a cycle shows its chain, even through a link', async () => {
    const cwd = tempFolder({
      'devfile.yaml': devfileText({ parent: { uri: 'b.yaml' } }),
      'b.yaml': devfileText({ parent: { uri: 'link.yaml' } }),
    });
    symlinkSync('devfile.yaml', join(cwd, 'link.yaml'));
    const [line] = asLines(await problemsOf(() => flattenIn(cwd)));
    expect(line).toContain(
      'b.yaml:3:8: The imports form a cycle: main devfile → uri: b.yaml → uri: link.yaml.',
    );
  });

  test('a missing parent is reported where it is named', async () => {
    expect(await errorsOfChild({ uri: 'gone.yaml' })).toEqual([
      'devfile.yaml:3:8: Cannot read gone.yaml: there is no such file. Check the path.',
    ]);
  });

  test('a version beside a uri is not dropped silently', async () => {
    const { warnings } = await flattenFiles({
      'devfile.yaml': devfileText({ parent: { uri: 'p.yaml', version: '1.0.0' } }),
      'p.yaml': devfileText({}),
    });
    expect(warnings).toMatchObject([{ message: 'version has no effect without an id.', at: { line: 4 } }]);
  });

  test('a parent may not be newer than its child', async () => {
    const files = {
      'devfile.yaml': devfileText({ parent: { uri: 'p.yaml' } }, '2.1.0'),
      'p.yaml': devfileText({ dependentProjects: [{ name: 'p', zip: {} }] }),
    };
    expect(await problemsOf(() => flattenFiles(files))).toMatchObject([{ code: 'devfile/newer-import' }]);
  });

  test('an override that switches to an incomplete member is reported in the override', async () => {
    const files = {
      'devfile.yaml': devfileText({ parent: { uri: 'p.yaml', components: [{ name: 'a', container: {} }] } }),
      'p.yaml': devfileText({ components: [{ name: 'a', volume: {} }] }),
    };
    const [line] = asLines(await problemsOf(() => flattenFiles(files)));
    expect(line).toContain('devfile.yaml:6:7: In the component "a", container has no image.');
  });

  test('what only an older parent may have can run, but cannot be written out', async () => {
    const endpoints = [{ name: 'longer-than-fifteen', targetPort: 80 }];
    const files = {
      'devfile.yaml': devfileText({ parent: { uri: 'p.yaml' } }),
      'p.yaml': devfileText({ components: [container('a', { endpoints })] }, '2.1.0'),
    };
    const problem = { code: 'devfile/not-in-version', at: { file: 'p.yaml' } };
    expect((await flattenFiles(files)).warnings).toMatchObject([problem]);
    expect(await problemsOf(() => flattenFiles(files, { standalone: true }))).toMatchObject([problem]);
  });
});

describe('variables', () => {
  const flattenOne = (content, version?) => flatten(documentFrom(devfileText(content, version)));

  test('that a value refers to stay unexpanded, with a warning, however often it is flattened', async () => {
    const { devfile, warnings } = await flattenOne({
      variables: { image: 'node:{{tag}}', tag: '22' },
      components: [container('c', { image: '{{image}}', args: ['{{tag}}'] })],
    });
    expect(devfile.components[0].container).toMatchObject({ image: 'node:{{tag}}', args: ['22'] });
    expect(warnings).toMatchObject([{ code: 'devfile/nested-variable' }]);
    expect((await flatten(documentFrom(devfile))).devfile).toEqual(devfile);
  });

  test('take one pass, and skip attributes', async () => {
    const { devfile, warnings } = await flattenOne({
      variables: { a: '{{b}}', b: '$&', cpu: '2' },
      components: [
        container(
          'c',
          { args: ['{{a}} {{b}}', '{{toString}}'], cpuLimit: '{{cpu}}' },
          { attributes: { x: '{{b}}' } },
        ),
      ],
      projects: [{ name: 'p', git: { remotes: { 'r{{cpu}}': 'u{{cpu}}' } } }],
    });
    expect(devfile.components).toMatchObject([
      { container: { args: ['{{b}} $&', '{{toString}}'], cpuLimit: '2' }, attributes: { x: '{{b}}' } },
    ]);
    expect(devfile.projects[0].git.remotes).toEqual({ r2: 'u2' });
    expect(warnings).toMatchObject([
      { code: 'devfile/nested-variable' },
      { message: 'The component "c" uses "toString", which no variable defines.' },
    ]);
  });

  test('do not exist in 2.0.0', async () => {
    const { warnings } = await flattenOne({ components: [container('c', { args: ['{{a}}'] })] }, '2.0.0');
    expect(warnings).toEqual([]);
  });

  test('cannot grow a small file without bound', async () => {
    const content = {
      variables: { a: 'x'.repeat(100_000) },
      components: [container('c', { args: ['{{a}}'.repeat(1000)] })],
    };
    expect(await problemsOf(() => flattenOne(content))).toMatchObject([{ code: 'devfile/limit' }]);
  });
});

describe('over HTTP', () => {
  const stack = (image: string) => devfileText({ components: [container('app', { image })] });
  const withManifests = (uri: string) => devfileText({ components: [{ name: 'k', kubernetes: { uri } }] });

  test('relative uris start from where a redirect ended', async () => {
    const url = await serve({
      '/old': (_request, response) => response.writeHead(302, { location: '/a/b/child.yaml' }).end(),
      '/a/b/child.yaml': devfileText({ parent: { uri: '../base.yaml' } }),
      '/a/base.yaml': withManifests('cm.yaml'),
      '/a/cm.yaml': configMap('remote'),
    });
    const { devfile } = await flattenChild({ uri: `${url}/old` });
    expect(devfile.components[0].kubernetes.inlined).toBe(configMap('remote'));
  });

  test('takes the version from the first registry that has the stack', async () => {
    const empty = await serve({});
    const full = await serve({ '/devfiles/go': stack('go:default'), '/devfiles/go/0.9.0': stack('go:0.9') });
    const { devfile } = await flattenChild({ id: 'go', version: '0.9.0' }, { registries: [empty, full] });
    expect(devfile.components).toMatchObject([
      { container: { image: 'go:0.9' }, attributes: { [IMPORTED_FROM]: `id: go, registryURL: ${full}` } },
    ]);
    const named = await flattenChild({ id: 'go', registryUrl: `${full}/` }, { registries: [empty] });
    expect(named.devfile.components[0].container.image).toBe('go:default');
    expect((await errorsOfChild({ id: 'go', registryUrl: empty }))[0]).toContain('answered 404');
    expect((await errorsOfChild({ id: 'go' }))[0]).toContain('--registry URL');
  });

  test('a remote devfile cannot read a local file', async () => {
    const local = join(tempFolder({ 'local.yaml': configMap('private') }), 'local.yaml');
    const url = await serve({
      '/by-url': withManifests(`file://${local}`),
      '/by-path': withManifests(local),
      '/as-parent': devfileText({ parent: { uri: `file://${local}` } }),
      '/devfiles/absolute': withManifests(local),
      '/devfiles/relative': withManifests('local.yaml'),
    });
    expect((await errorsOfChild({ uri: `${url}/by-url` }))[0]).toContain('may not read local files');
    expect((await errorsOfChild({ uri: `${url}/as-parent` }))[0]).toContain('may not read local files');
    expect((await errorsOfChild({ uri: `${url}/by-path` }))[0]).toContain(`Cannot fetch ${url}${local}`);
    expect((await errorsOfChild({ id: 'absolute', registryUrl: url }))[0]).toContain(
      'may not read local files',
    );
    expect((await errorsOfChild({ id: 'relative', registryUrl: url }))[0]).toContain(
      'no folder to start from',
    );
  });

  test("an override leads a registry stack's relative uri to a local copy", async () => {
    const registryUrl = await serve({ '/devfiles/go': withManifests('cm.yaml') });
    const parent = { id: 'go', registryUrl, components: [{ name: 'k', kubernetes: { uri: 'cm.yaml' } }] };
    const { devfile } = await flattenFiles({
      'devfile.yaml': devfileText({ parent }),
      'cm.yaml': configMap('copy'),
    });
    expect(devfile.components[0].kubernetes.inlined).toBe(configMap('copy'));
  });

  test('a refusal says what to do about it', async () => {
    const answering = (status: number) => (_request, response) => response.writeHead(status).end();
    const url = await serve({ '/private': answering(401), '/down': answering(503) });
    expect((await errorsOfChild({ uri: `${url}/private` }))[0]).toContain('If it needs a login');
    expect((await errorsOfChild({ uri: `${url}/down` }))[0]).toContain('Try again later.');
  });

  test('a password in a URL is not repeated', async () => {
    const url = (await serve({})).replace('//', '//user:hunter2@');
    const lines = await errorsOfChild({ uri: url });
    expect(lines).toEqual([expect.stringContaining('user name or password')]);
    expect(lines[0]).not.toContain('hunter2');
  });

  test('refuses an answer that is too slow or too large, and a chain with no end', async () => {
    const links = Array.from({ length: 101 }, (_, n) => [
      `/${n}`,
      devfileText({ parent: { uri: `./${n + 1}` } }),
    ]);
    const url = await serve({
      '/slow': (_request, response) => response.write('schemaVersion'),
      '/large': '#'.repeat(9 * 1024 * 1024),
      ...Object.fromEntries(links),
    });
    const codes = { badUrl: 'test/bad-url', unreachable: 'test/unreachable' };
    await expect(download(`${url}/slow`, { codes, seconds: 0.2 })).rejects.toThrow(
      'no full answer came within 0.2 s',
    );
    expect((await errorsOfChild({ uri: `${url}/large` }))[0]).toContain('limit of 8 MiB');
    expect((await errorsOfChild({ uri: `${url}/0` }))[0]).toContain('limit of 100 parents and plugins');
  });
});
