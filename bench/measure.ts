import { type SpawnSyncOptions, spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { CLI } from '../test/support/cli.js';

/** Keelson beside a peer, measured in one run. A `*.bench.ts` file default-exports a `Benchmark`. */
export interface Comparison {
  name: string;
  peer: string;
  ours: number;
  theirs: number;
  unit: 'ms' | 'MB';
  /** The target for `ours / theirs`. */
  atMost: number;
}

/** The fewest turns that a figure is the median of. */
export const ROUNDS = 5;

export type Benchmark = () => Promise<Comparison[]>;

/** Runs a program to its end and gives the milliseconds. An unexpected exit code is an error. */
export function timeProcess(command: string, args: string[], options: SpawnSyncOptions = {}): number {
  // Node reads extra certificates at start-up, which would hide the differences between short runs.
  const env = { ...process.env, NODE_EXTRA_CA_CERTS: undefined, ...options.env };
  const started = performance.now();
  const result = spawnSync(command, args, { stdio: ['ignore', 'ignore', 'pipe'], ...options, env });
  const elapsed = performance.now() - started;
  if (result.status !== 0) throw new Error(`${command} ${args.join(' ')}: ${result.error ?? result.stderr}`);
  return elapsed;
}

export function timeKeelson(args: string[], options?: SpawnSyncOptions): number {
  return timeProcess(process.execPath, [CLI, ...args], options);
}

export function percentile(samples: readonly number[], share: number): number {
  const sorted = samples.toSorted((a, b) => a - b);
  return sorted[Math.min(sorted.length - 1, Math.floor(sorted.length * share))] ?? Number.NaN;
}

type Sample = () => number | Promise<number>;

/** The medians of two measurements taken in turns, so that a busy moment slows both alike. */
export async function inTurns(rounds: number, ours: Sample, theirs: Sample) {
  const samples = { ours: [] as number[], theirs: [] as number[] };
  for (let round = 0; round < rounds; round++) {
    samples.ours.push(await ours());
    samples.theirs.push(await theirs());
  }
  return {
    ours: percentile(samples.ours, 0.5),
    theirs: percentile(samples.theirs, 0.5),
    unit: 'ms' as const,
  };
}

export async function inTempFolder<T>(work: (folder: string) => Promise<T>): Promise<T> {
  const folder = mkdtempSync(join(tmpdir(), 'keelson-bench-'));
  try {
    return await work(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
