import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { on } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface, type Interface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { CLI } from '../test/support/cli.js';
import { program } from '../test/support/programs.js';
import { type Benchmark, type Comparison, inTempFolder, inTurns } from './measure.js';

/** One for each round of a search. Most of them match most objects. */
const LETTERS = 'aptem-0/ocnsri123yfgv';
const ROUNDS = LETTERS.length;
const OBJECTS_PER_APP = 5;
/** How tmux's control mode writes the sequence that ends a frame. */
const END_OF_FRAME = '\\033[?2026l';
const OUTPUT = /^%output \S+ (.*)$/s;
const [ENTER, ESC, CLEAR] = ['\r', '\u001B', '\u0015'];

interface Scenario {
  name: string;
  /** Keys that lead up to the one that is timed. Each round ends up elsewhere, so no cache can answer. */
  before(round: number): string;
  timed(round: number): string;
  after?: string[];
}

const SCENARIOS: Scenario[] = [
  { name: 'moving in the tree', before: () => 'j', timed: () => 'j' },
  { name: 'unfolding a workload', before: () => 'j', timed: () => ' ', after: [' '] },
  { name: 'following an edge', before: () => `j${ENTER}`, timed: () => ENTER, after: [ESC, ESC] },
  { name: 'a blast radius', before: () => `j${ENTER}${ENTER}`, timed: () => 'b', after: [ESC, ESC, ESC] },
  {
    name: 'the first letter of a search',
    before: () => '/',
    timed: (round) => LETTERS.charAt(round),
    after: [CLEAR, ESC],
  },
  {
    name: 'a later letter of a search',
    // Each of these fills the pane at both sizes, so that as much is drawn.
    before: (round) => `/${'app-'.slice(round % 3)}`,
    timed: (round) => String(1 + Math.floor(round / 3)),
    after: [CLEAR, ESC],
  },
];

function app(number: number): object[] {
  const name = `app-${number}`;
  const labels = { app: name };
  const metadata = { name, namespace: 'team-0', labels };
  const containers = [{ name: 'main', envFrom: [{ configMapRef: { name } }, { secretRef: { name } }] }];
  const template = { metadata: { labels }, spec: { serviceAccountName: name, containers } };
  return [
    ...['ConfigMap', 'Secret', 'ServiceAccount'].map((kind) => ({ apiVersion: 'v1', kind, metadata })),
    { apiVersion: 'v1', kind: 'Service', metadata, spec: { selector: labels } },
    {
      apiVersion: 'apps/v1',
      kind: 'Deployment',
      metadata,
      spec: { selector: { matchLabels: labels }, template },
    },
  ];
}

/** The built CLI in a real terminal of 80×24, driven through tmux's control mode. */
class Session {
  readonly #socket: string;
  readonly #client: ChildProcess;
  readonly #output: Interface;

  constructor(folder: string, objects: number) {
    const file = join(folder, `${objects}.json`);
    const items = Array.from({ length: objects / OBJECTS_PER_APP }, (_, number) => app(number)).flat();
    writeFileSync(file, JSON.stringify({ apiVersion: 'v1', kind: 'List', items }));
    this.#socket = join(folder, `${objects}.tmux`);
    const explore = [process.execPath, CLI, 'graph', 'explore', '-f', file];
    const server = ['-u', '-C', '-f', '/dev/null', '-S', this.#socket];
    const client = spawn(program('tmux'), [...server, 'new-session', '-x', '80', '-y', '24', ...explore]);
    this.#client = client;
    this.#output = createInterface(client.stdout);
  }

  async nextFrame(): Promise<void> {
    const signal = AbortSignal.timeout(120_000);
    let written = '';
    for await (const [line] of on(this.#output, 'line', { signal })) {
      // A frame comes in pieces, which may part inside its last sequence.
      written += OUTPUT.exec(line)?.[1] ?? '';
      if (written.includes(END_OF_FRAME)) return;
    }
  }

  /** From sending the keys until the frame that they cause has been written. */
  async press(keys: string): Promise<number> {
    const started = performance.now();
    const bytes = Array.from(Buffer.from(keys), (byte) => byte.toString(16));
    this.#client.stdin?.write(`send-keys -H ${bytes.join(' ')}\n`);
    await this.nextFrame();
    const elapsed = performance.now() - started;
    await sleep(20);
    return elapsed;
  }

  sampler({ before, timed, after = [] }: Scenario): () => Promise<number> {
    let round = 0;
    return async () => {
      await this.press(before(round));
      const elapsed = await this.press(timed(round++));
      for (const key of after) await this.press(key);
      return elapsed;
    };
  }

  close(): void {
    execFileSync(program('tmux'), ['-S', this.#socket, 'kill-server']);
  }
}

const benchmark: Benchmark = () =>
  inTempFolder(async (folder) => {
    const [large, small] = [new Session(folder, 50_000), new Session(folder, 500)];
    try {
      await Promise.all([large.nextFrame(), small.nextFrame()]);
      await sleep(2000);
      const comparisons: Comparison[] = [];
      for (const scenario of SCENARIOS) {
        comparisons.push({
          name: `\`graph explore\`, 50,000 objects: ${scenario.name}`,
          peer: 'the same at 500',
          ...(await inTurns(ROUNDS, large.sampler(scenario), small.sampler(scenario))),
          atMost: 2,
        });
        // Back to the first workload.
        for (const session of [large, small]) await session.press('g').then(() => session.press('jj'));
      }
      return comparisons;
    } finally {
      large.close();
      small.close();
    }
  });

export default benchmark;
