import { spawn } from 'node:child_process';
import { resolve } from 'node:path';

export const ROOT = resolve(import.meta.dirname, '../..');
export const CLI = resolve(ROOT, 'bin/run.js');

export interface RunOptions {
  cwd?: string;
  env?: NodeJS.ProcessEnv;
  stdin?: string | Buffer;
}

/** A test reaches only the cluster that it names, never that of whoever runs it, and fetches nothing unasked. */
const ISOLATION = {
  KUBECONFIG: resolve(ROOT, 'test/no-kubeconfig'),
  KUBERNETES_SERVICE_HOST: undefined,
  KEELSON_OFFLINE: 'true',
};

/** Starts a program, for tests that watch or signal it while it runs. */
export function start(program: string, args: string[], { cwd, env, stdin }: RunOptions = {}) {
  const child = spawn(program, args, {
    cwd,
    env: { ...process.env, ...ISOLATION, FORCE_COLOR: undefined, NODE_ENV: undefined, ...env },
  });
  const output = { stdout: '', stderr: '' };
  child.stdout.setEncoding('utf8').on('data', (text) => (output.stdout += text));
  child.stderr.setEncoding('utf8').on('data', (text) => (output.stderr += text));
  // A program that refuses its input stops reading it.
  child.stdin.on('error', () => {}).end(stdin);
  const finished = new Promise<Finished>((done, failed) => {
    child.on('error', failed);
    child.on('close', (code) => done(new Finished(code, output.stdout, output.stderr)));
  });
  return { child, output, finished };
}

export class Finished {
  constructor(
    readonly code: number | null,
    readonly stdout: string,
    readonly stderr: string,
  ) {}

  get json() {
    return JSON.parse(this.stdout);
  }
}

export function run(program: string, args: string[], options?: RunOptions) {
  return start(program, args, options).finished;
}

export function startKeelson(args: string[], options?: RunOptions) {
  return start(process.execPath, [CLI, ...args], options);
}

/** Types a command line into the built CLI. */
export function keelson(args: string[], options?: RunOptions) {
  return startKeelson(args, options).finished;
}
