import { mkdtempSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { connect } from '../src/core/cluster/connect.js';
import { LedgerSecrets } from '../src/core/ledger/secrets.js';
import { concurrently } from '../src/core/objects/concurrency.js';
import { keelson } from '../test/support/cli.js';
import { ControlPlane } from '../test/support/cluster-plane.js';
import { writeFiles } from '../test/support/files.js';
import { program } from '../test/support/programs.js';
import { type Benchmark, type Comparison, inTempFolder, percentile, ROUNDS } from './measure.js';
import * as inputs from './tenfold-inputs.js';

/** Command lines that run one after another on one input, at its usual size and at ten times that. */
interface Suite {
  usual: number;
  /** What the size counts. */
  of: string;
  files(size: number): inputs.Files;
  /** Added to each command line, and left out of the row's name. */
  flags?: string;
  commands: string[];
  exitCode?: number;
  prepare?(input: Input): Promise<void>;
}

interface Input {
  size: number;
  cwd: string;
  kubeconfig: string;
}

function inFormats(command: string, ...formats: string[]): string[] {
  return [command, ...formats.map((format) => `${command} --format ${format}`)];
}

const SUITES: Suite[] = [
  {
    usual: 500,
    of: 'objects',
    files: inputs.manifests,
    flags: '-f app.yaml',
    commands: [
      'synth --stdout',
      'check',
      'graph check',
      ...inFormats('graph', 'json', 'dot', 'mermaid', 'html'),
      'graph impact shop/Service/app-0 --depth 100',
      'graph cycles',
      'graph orphans',
      'graph unused',
    ],
  },
  {
    usual: 50,
    of: 'objects',
    files: inputs.manifests,
    flags: '-f app.yaml',
    commands: ['graph --format svg'],
  },
  {
    usual: 500,
    of: 'role bindings',
    files: inputs.roleBindings,
    flags: '-f app.yaml',
    commands: ['graph access sa/robot'],
  },
  {
    usual: 250,
    of: 'objects, a fifth of them broken',
    files: inputs.brokenManifests,
    flags: '-f app.yaml',
    commands: [
      ...inFormats('check', 'sarif'),
      ...inFormats('diff --base before', 'json', 'markdown', 'github', 'sarif', 'html'),
    ],
    exitCode: 1,
  },
  {
    usual: 250,
    of: 'objects, a fifth of them broken',
    files: inputs.brokenManifests,
    flags: '-f app.yaml',
    commands: ['check --baseline known.json --update-baseline', 'check --baseline known.json'],
  },
  { usual: 50, of: 'overlays', files: inputs.overlays, flags: '-f .', commands: ['env list'] },
  { usual: 50, of: 'objects in a kustomization', files: inputs.kustomization, commands: ['synth --stdout'] },
  { usual: 250, of: 'objects in a chart', files: inputs.chart, commands: ['synth --stdout'] },
  {
    usual: 250,
    of: 'objects in a chart, a fifth broken',
    files: inputs.chart,
    commands: ['check'],
    exitCode: 1,
  },
  { usual: 500, of: 'constructs', files: inputs.constructApp, commands: ['synth --stdout'] },
  { usual: 50, of: 'components of an Application', files: inputs.application, commands: ['synth --stdout'] },
  { usual: 5, of: 'Flux Kustomizations', files: inputs.fluxRepository, commands: ['check'] },
  { usual: 30, of: 'Argo CD Applications', files: inputs.argoRepository, commands: ['check'] },
  {
    usual: 500,
    of: 'containers',
    files: inputs.devfiles,
    commands: ['devfile validate', 'devfile merge', 'devfile override parent.yaml overrides.yaml'],
  },
  { usual: 200, of: 'traits', files: inputs.manyTraits, flags: '--definitions .', commands: ['def list'] },
  {
    usual: 500,
    of: 'parameters',
    files: inputs.wideTrait,
    commands: ['def show wide --definitions .', 'def eval wide.cue'],
  },
  { usual: 30, of: 'CRDs', files: inputs.crds, commands: ['import crds.yaml'] },
  {
    usual: 50,
    of: 'objects',
    files: (size) => ({ ...inputs.manifests(size), 'keelson.yaml': 'name: shop\nsources: [app.yaml]\n' }),
    flags: '-n shop',
    commands: [
      'up --create-namespace --no-wait --yes',
      'diff',
      'diff -f edited.yaml --name shop --output plan.json',
      'up -f edited.yaml --name shop --plan plan.json --no-wait --yes',
      'status',
      'history',
      'graph --live',
      'rollback 1 --no-wait --yes',
      'down --no-wait --yes',
    ],
  },
  { usual: 100, of: 'apps', files: () => inputs.manifests(5), prepare: addApps, commands: ['list -A'] },
];

/** Ships one app and copies its ledger, since shipping each would take minutes. */
async function addApps(input: Input): Promise<void> {
  await time('up -f app.yaml --name app-0 -n shop --create-namespace --no-wait --yes', input);
  const cluster = await connect(input);
  const ledgerOf = (index: number) => new LedgerSecrets(cluster, { name: `app-${index}`, namespace: 'shop' });
  const shipped = await ledgerOf(0).readHead();
  if (!shipped) throw new Error('`up` wrote no ledger.');
  const others = Array.from({ length: input.size - 1 }, (_, index) => ledgerOf(index + 1));
  await concurrently(others, (ledger) => ledger.writeHead(shipped.head, undefined));
}

async function time(line: string, { cwd, kubeconfig }: Input, exitCode = 0): Promise<number> {
  const env = {
    KUBECONFIG: kubeconfig,
    NODE_EXTRA_CA_CERTS: undefined,
    PATH: [dirname(program('helm')), dirname(program('kustomize')), process.env.PATH].join(delimiter),
    XDG_CACHE_HOME: mkdtempSync(join(dirname(cwd), 'cache-')),
  };
  const started = performance.now();
  const { code, stdout, stderr } = await keelson(line.trim().split(' '), { cwd, env });
  if (code !== exitCode) throw new Error(`keelson ${line} exited with ${code}: ${stderr}${stdout}`);
  return performance.now() - started;
}

async function measure(suite: Suite, large: Input, usual: Input): Promise<Comparison[]> {
  for (const input of [large, usual]) {
    writeFiles(input.cwd, suite.files(input.size));
    await suite.prepare?.(input);
  }
  const rows = suite.commands.map((command) => ({ command, ours: [] as number[], theirs: [] as number[] }));
  for (let round = 0; round < ROUNDS; round++) {
    for (const { command, ours, theirs } of rows) {
      const line = `${command} ${suite.flags ?? ''}`;
      ours.push(await time(line, large, suite.exitCode));
      theirs.push(await time(line, usual, suite.exitCode));
    }
  }
  return rows.map(({ command, ours, theirs }) => ({
    name: `\`${command}\`, ${large.size.toLocaleString('en-US')} ${suite.of}`,
    peer: `the same on ${usual.size}`,
    ours: percentile(ours, 0.5),
    theirs: percentile(theirs, 0.5),
    unit: 'ms',
    atMost: 12,
  }));
}

const benchmark: Benchmark = () =>
  inTempFolder(async (folder) => {
    const planes: ControlPlane[] = [];
    try {
      // Each size has an API server of its own. With no controllers, it does only what it is asked.
      while (planes.length < 2) planes.push(await ControlPlane.start({ controllers: false }));
      const rows: Comparison[] = [];
      for (const suite of SUITES) {
        const [large, usual] = [suite.usual * 10, suite.usual].map((size, index) => {
          return { size, cwd: mkdtempSync(join(folder, 'input-')), kubeconfig: planes[index].kubeconfig };
        });
        rows.push(...(await measure(suite, large, usual)));
      }
      return rows;
    } finally {
      await Promise.all(planes.map((plane) => plane.stop()));
    }
  });

export default benchmark;
