import { existsSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { render } from '../../../src/core/sources/render.js';
import { keelson, run } from '../../support/cli.js';
import { tempFolder } from '../../support/files.js';
import { filesUnder, linkPackages, script } from './project.js';

const load = (files, entry = Object.keys(files)[0]) => render({ cwd: tempFolder(files), files: [entry] });
const failure = (files) =>
  load(files).then(
    () => expect.unreachable(),
    (error) => error,
  );

describe('as a source', () => {
  test('objects have their line, construct path and stated dependencies', async () => {
    const { objects, inputs } = await load({
      'main.ts': `import { ApiObject, App, Chart } from 'keelson';
        import { type Kind, kind } from './kind';
        const app = new App();
        const [web, empty, base] = ['web', 'empty', 'base'].map((id) => new Chart(app, id));
        const type: Kind = { apiVersion: 'v1', kind };
        const a = new ApiObject(web, 'a', type);
        new ApiObject(web, 'b', type).addDependency(a);
        new ApiObject(base, 'c', type);
        web.addDependency(empty);
        empty.addDependency(base);
        app.synth();`,
      'kind.ts': "export type Kind = { apiVersion: string; kind: string };\nexport const kind = 'ConfigMap';",
    });
    const [c, a, b] = objects;
    expect(objects.map(({ origin }) => `${origin.file}:${origin.line} ${origin.construct}`)).toEqual([
      'main.ts:8 base/c',
      'main.ts:6 web/a',
      'main.ts:7 web/b',
    ]);
    expect([c.after, a.after?.flat(), new Set(b.after?.flat())]).toEqual([undefined, [c], new Set([a, c])]);
    expect(b.after).toContain(a.after?.[0]);
    expect(inputs).toContainEqual(expect.stringMatching(/kind\.ts$/));
  });

  test('nothing is written, even by an app with an outdir of its own', async () => {
    const cwd = tempFolder({ 'main.js': script("add(chart, 'a');", "{ outdir: 'own' }") });
    expect((await render({ cwd, files: ['main.js'] })).objects).toHaveLength(1);
    expect(Object.keys(filesUnder(cwd))).toEqual(['main.js']);
  });

  test('what an app changes in its files afterwards counts', async () => {
    const edit = `const fs = require('fs'), file = app.outdir + '/web.k8s.yaml';
      fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replace('before', 'after'));`;
    const { objects } = await load({
      'main.js': script("add(chart, 'a', { data: { key: 'before' } });") + edit,
    });
    expect(objects).toMatchObject([{ object: { data: { key: 'after' } }, origin: { construct: 'web/a' } }]);
  });

  test('an object whose toJson gives nothing is left out, with the bytes of cdk8s', async () => {
    const cwd = tempFolder({ 'main.js': script("add(chart, 'a').toJson = () => {}; add(chart, 'b');") });
    const { objects } = await render({ cwd, files: ['main.js'] });
    expect(objects).toMatchObject([{ object: { metadata: { name: 'b' } } }]);
    expect((await keelson(['synth', '-f', 'main.js', '-p'], { cwd })).stdout).toMatch(/^\n---\napiVersion/);
  });

  test('a TypeScript entry is the main module, in its own folder', async () => {
    const body =
      "if (require.main === module) add(chart, require('fs').readFileSync(__dirname + '/name', 'utf8'));";
    const { objects } = await load({ 'app/main.ts': script(body), 'app/name': 'beside' });
    expect(objects).toMatchObject([
      { object: { metadata: { name: 'beside' } }, origin: { file: 'app/main.ts' } },
    ]);
  });

  test('a command in another language runs as written', async () => {
    const { objects } = await load({
      'cdk8s.yaml': 'language: python\napp: cp made.yaml "$CDK8S_OUTDIR/made.k8s.yaml"\n',
      'made.yaml': 'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n',
    });
    expect(objects).toMatchObject([{ object: { metadata: { name: 'a' } }, origin: { file: 'cdk8s.yaml' } }]);
  });
});

describe('a failure', () => {
  test("shows the app's lines and none of ours", async () => {
    const error = await failure({
      'main.ts': "import { build } from './build';\n\nbuild();\n",
      'build.ts':
        "import { App, Chart } from 'cdk8s';\nexport function build(): void {\n  new Chart(new App(), '');\n}",
    });
    expect(error).toMatchObject({
      code: 'synth/app-failed',
      at: { file: 'build.ts', line: 3 },
      message: 'Only root constructs may have an empty ID\ncalled from main.ts:3',
    });
  });

  test.each([
    [
      'a value that cannot be rendered',
      { 'main.js': script("new ApiObject(chart, 'a', { apiVersion: 'v1', kind: 'A', at: new Date() });") },
      4,
      /'Date' at at/,
    ],
    ['a TypeScript syntax error', { 'main.ts': 'const a = 1;\nconst = ;\n' }, 2, /^Expected identifier/],
    ['a JavaScript syntax error', { 'main.js': 'const a = 1;\nconst = ;\n' }, 2, /^SyntaxError/],
    ['a rejected promise', { 'main.mjs': "\n\nawait Promise.reject(new Error('late'));" }, 3, /^late$/],
    ['a missing package', { 'main.js': "\nrequire('left-out');" }, 2, /^Cannot find module 'left-out'$/],
  ])('names the line of %s', async (_name, files, line, message) => {
    expect(await failure(files)).toMatchObject({
      at: { file: Object.keys(files)[0], line },
      message: expect.stringMatching(message),
    });
  });

  test.each([
    ['synth/no-output', { 'main.js': '' }],
    ['synth/app-failed', { 'cdk8s.yaml': 'app: exit 3' }],
    ['synth/config', { 'cdk8s.yaml': 'language: typescript' }],
    ['synth/config', { 'cdk8s.yaml': 'app: [node, main.js]' }],
    [
      'synth/overwritten',
      { 'main.js': script("const other = new App(); add(new Chart(other, 'web'), 'a'); other.synth();") },
    ],
  ])('has the code %s', async (code, files) => {
    expect((await failure(files)).code).toBe(code);
  });
});

describe('an unmodified cdk8s-plus app', () => {
  const BODY = `const app = new App();
    const chart = new Chart(app, 'shop', { namespace: 'shop' });
    const settings = new plus.ConfigMap(chart, 'settings', { data: { mode: 'on' } });
    const web = new plus.Deployment(chart, 'web', { containers: [{ image: 'nginx', portNumber: 80 }] });
    web.containers[0].mount('/etc/web', plus.Volume.fromConfigMap(chart, 'volume', settings));
    web.exposeViaIngress('/');
    new plus.CronJob(chart, 'nightly', { schedule: Cron.daily(), containers: [{ image: 'busybox' }] });
    app.synth();`;
  const ESM = `import { App, Chart, Cron } from 'cdk8s';\nimport * as plus from 'cdk8s-plus-33';\n${BODY}`;
  const CJS = `const { App, Chart, Cron } = require('cdk8s');\nconst plus = require('cdk8s-plus-33');\n${BODY}`;

  test.each([
    ['node main.cjs', 'commonjs'],
    ['node main.mjs', 'commonjs'],
    ['npx ts-node main.ts', 'commonjs'],
    ['npx ts-node main.ts', 'module'],
  ])('run by `%s` in a %s package gives the bytes of cdk8s', async (command, type) => {
    const files = {
      'main.cjs': CJS,
      'main.mjs': ESM,
      'main.ts': ESM,
      'package.json': JSON.stringify({ type }),
    };
    const cwd = tempFolder({ ...files, 'cdk8s.yaml': `app: ${command}\n` });
    linkPackages(cwd, 'cdk8s', 'cdk8s-plus-33', 'constructs');
    await run(process.execPath, ['main.cjs'], { cwd, env: { CDK8S_OUTDIR: 'theirs' } });
    expect(await keelson(['synth'], { cwd })).toMatchObject({
      code: 0,
      stderr: 'Wrote 5 objects to 1 file.\n',
    });
    expect(filesUnder(cwd, 'dist')).toMatchObject(filesUnder(cwd, 'theirs'));
  });

  // Releases 22 and 24 give pod metadata no `apiObject`, so they run only on the cdk8s of their time.
  test.each([
    ['cdk8s-plus-22', 'cdk8s-2.7'],
    ['cdk8s-plus-24', 'cdk8s-2.7'],
    ['cdk8s-plus-27', 'cdk8s'],
  ])('on %s gives the bytes of %s', async (plus, cdk8s) => {
    const labelled =
      "web.podMetadata.addLabel('tier', require('cdk8s').Lazy.any({ produce: () => 'front' }));";
    const main = CJS.replace('cdk8s-plus-33', plus).replace('app.synth', `${labelled} app.synth`);
    const cwd = tempFolder({ 'main.cjs': main, 'cdk8s.yaml': 'app: node main.cjs\n' });
    linkPackages(cwd, cdk8s, plus, 'constructs');
    renameSync(join(cwd, 'node_modules', cdk8s), join(cwd, 'node_modules/cdk8s'));
    await run(process.execPath, ['--preserve-symlinks', 'main.cjs'], {
      cwd,
      env: { CDK8S_OUTDIR: 'theirs' },
    });
    expect(await keelson(['synth'], { cwd })).toMatchObject({
      code: 0,
      stderr: 'Wrote 5 objects to 1 file.\n',
    });
    expect(filesUnder(cwd, 'dist')).toMatchObject(filesUnder(cwd, 'theirs'));
  });
});

test.skipIf(process.platform !== 'linux')('an output folder that cannot be made is an error', async () => {
  const cwd = tempFolder({ 'main.js': script("add(chart, 'a');") });
  const { json } = await keelson(['synth', '-f', 'main.js', '-o', '/proc/missing/out', '--json'], { cwd });
  expect(json.error).toMatchObject({
    code: 'synth/output-blocked',
    message: expect.stringContaining('/proc/missing'),
  });
});

test('a patch that cdk8s-plus drops is reported at the line of its construct', async () => {
  const cwd = tempFolder({
    'main.js':
      script(`const web = new (require('cdk8s-plus-33').Deployment)(chart, 'web', { containers: [{ image: 'nginx' }] });
      ApiObject.of(web).addJsonPatch(JsonPatch.replace('/spec/strategy/rollingUpdate/maxSurge', 1));`),
  });
  linkPackages(cwd, 'cdk8s-plus-33');
  const { warnings } = await render({ cwd, files: ['main.js'] });
  expect(warnings).toMatchObject([
    { code: 'synth/patch-lost', at: { file: 'main.js', line: 4, construct: 'web/web/Resource' } },
  ]);
});

describe('validations', () => {
  const PLUGIN = `exports.Check = class {
    constructor(properties) { this.banned = properties.banned; }
    async validate({ manifests, parseManifest, report }) {
      const found = manifests.flatMap((manifestPath) => parseManifest(manifestPath)
        .filter(({ metadata }) => metadata.name === this.banned)
        .map(({ metadata }) => ({ manifestPath, resourceName: metadata.name, locations: ['metadata.name'] })));
      report.addViolation({ ruleName: 'banned', recommendation: 'Avoid it.', fix: 'Rename it.', violatingResources: found });
      report.submit(found.length ? 'failure' : 'success');
    }
  };`;
  const project = (name: string, banned: string) =>
    tempFolder({
      'main.js': script("add(chart, 'a');"),
      'node_modules/checker/index.js': PLUGIN,
      'cdk8s.yaml': `app: node main.js\nvalidations:\n- {package: ${name}, version: 1.0.0, class: Check, properties: {banned: ${banned}}}\n`,
    });

  test('one that passes lets the files through', async () => {
    const cwd = project('checker', 'b');
    expect((await keelson(['synth'], { cwd })).code).toBe(0);
    expect(readFileSync(join(cwd, 'dist/construct-metadata.json'), 'utf8')).toContain('"a":{"path":"web/a"}');
  });

  test('one that fails names the construct, and nothing is written', async () => {
    const cwd = project('checker', 'a');
    const { code, stderr } = await keelson(['synth'], { cwd });
    expect(stderr).toMatch(
      /^main\.js:3:\d+ \(construct web\/a\): error: checker: a breaks the rule "banned"/,
    );
    expect([code, existsSync(join(cwd, 'dist'))]).toEqual([2, false]);
  });

  test('one that is not installed is refused by name, unless validation is off', async () => {
    const cwd = project('absent', 'a');
    expect((await keelson(['synth'], { cwd })).stderr).toMatch(
      /^cdk8s\.yaml:3.*validation absent is not installed/,
    );
    expect((await keelson(['synth', '--no-validate'], { cwd })).code).toBe(0);
  });
});
