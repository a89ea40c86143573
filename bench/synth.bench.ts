import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { ROOT } from '../test/support/cli.js';
import { writeFiles } from '../test/support/files.js';
import { type Comparison, inTempFolder, inTurns, ROUNDS, timeKeelson, timeProcess } from './measure.js';

const require = createRequire(import.meta.url);
const LIBRARIES = { keelson: join(ROOT, 'lib/library/index.cjs'), cdk8s: require.resolve('cdk8s') };

/** What `cdk8s init typescript-app` installs to synthesize. It goes into a temporary folder. */
const CDK8S_TOOLS = [
  'cdk8s-cli@2',
  'cdk8s@2',
  'constructs@10',
  'ts-node@10',
  'typescript@5',
  '@types/node@20',
];

const HELLO_WORLD = {
  'package.json': '{"private": true}',
  'cdk8s.yaml': 'language: typescript\napp: npx ts-node main.ts\n',
  'tsconfig.json': JSON.stringify({
    compilerOptions: {
      target: 'ES2017',
      module: 'CommonJS',
      lib: ['es2016'],
      strict: true,
      declaration: true,
    },
  }),
  'main.ts': `import { ApiObject, App, Chart } from 'cdk8s';
    const app = new App();
    new ApiObject(new Chart(app, 'hello'), 'greeting', { apiVersion: 'v1', kind: 'ConfigMap', data: { hello: 'world' } });
    app.synth();`,
};

const SCALED_APP = `
  const [library, outdir, chartCount, objectCount, links] = process.argv.slice(2);
  const { ApiObject, App, Chart } = require(library);
  const app = new App({ outdir });
  const charts = [];
  for (let c = 0; c < chartCount; c++) {
    const chart = new Chart(app, 'chart' + c);
    if (c > 0 && links === 'hub') chart.addDependency(charts[0]);
    if (c > 0 && links === 'charts') chart.addDependency(charts[c - 1]);
    charts.push(chart);
    let previous;
    for (let o = 0; o < objectCount; o++) {
      const object = new ApiObject(chart, 'object' + o, {
        apiVersion: 'v1', kind: 'ConfigMap', metadata: { labels: { app: 'bench' } }, data: { index: String(o), mode: 'fast' },
      });
      if (previous && links === 'objects') object.addDependency(previous);
      previous = object;
    }
  }
  app.synth();`;

async function helloWorld(cwd: string): Promise<Comparison[]> {
  writeFiles(cwd, HELLO_WORLD);
  execFileSync('npm', ['install', '--no-audit', '--no-fund', '--ignore-scripts', ...CDK8S_TOOLS], {
    cwd,
    stdio: 'pipe',
  });
  const cdk8s = join(cwd, 'node_modules/cdk8s-cli/bin/cdk8s');
  const peer = () =>
    timeProcess(process.execPath, [cdk8s, 'synth', '-o', 'theirs', '--no-check-upgrade'], { cwd });
  const synth = (cache: string) =>
    timeKeelson(['synth', '-o', 'ours'], { cwd, env: { XDG_CACHE_HOME: cache } });
  const emptyCache = () => mkdtempSync(join(cwd, 'cache-'));
  const cache = emptyCache();
  synth(cache);
  const warm = await inTurns(ROUNDS, () => synth(cache), peer);
  const cold = await inTurns(ROUNDS, () => synth(emptyCache()), peer);
  const [ours, theirs] = ['ours', 'theirs'].map((folder) =>
    readFileSync(join(cwd, folder, 'hello.k8s.yaml'), 'utf8'),
  );
  if (ours !== theirs) throw new Error('The two outputs differ.');
  return [
    { name: 'Synthesize a hello-world TypeScript project', peer: '`cdk8s synth`', ...warm, atMost: 0.08 },
    { name: 'The same, with an empty cache', peer: '`cdk8s synth`', ...cold, atMost: 0.08 },
  ];
}

async function libraries(cwd: string): Promise<Comparison[]> {
  writeFiles(cwd, { 'app.cjs': SCALED_APP });
  const app = (library: keyof typeof LIBRARIES, charts: number, objects: number, links = 'none') => {
    const args = ['app.cjs', LIBRARIES[library], library, `${charts}`, `${objects}`, links];
    return () => timeProcess(process.execPath, args, { cwd });
  };
  const unlinked = 'the same, with no dependencies';
  return [
    {
      name: 'Synthesize 5,000 objects in one chart',
      peer: 'cdk8s',
      ...(await inTurns(ROUNDS, app('keelson', 1, 5000), app('cdk8s', 1, 5000))),
      atMost: 0.4,
    },
    {
      name: 'Synthesize 200 charts of 10 that depend on one',
      peer: 'cdk8s',
      ...(await inTurns(ROUNDS, app('keelson', 200, 10, 'hub'), app('cdk8s', 200, 10, 'hub'))),
      atMost: 0.2,
    },
    {
      name: 'Synthesize a chain of 200 charts of 10',
      peer: unlinked,
      ...(await inTurns(ROUNDS, app('keelson', 200, 10, 'charts'), app('keelson', 200, 10))),
      atMost: 2,
    },
    {
      name: 'Synthesize a chain of 10,000 objects',
      peer: unlinked,
      ...(await inTurns(ROUNDS, app('keelson', 1, 10_000, 'objects'), app('keelson', 1, 10_000))),
      atMost: 2,
    },
  ];
}

export default async function benchmark(): Promise<Comparison[]> {
  return [...(await inTempFolder(helloWorld)), ...(await inTempFolder(libraries))];
}
