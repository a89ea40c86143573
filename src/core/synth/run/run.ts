import { type SpawnOptions, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join, relative, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type Problem, ProblemsError } from '../../objects/errors.js';
import type { Origin } from '../../objects/origin.js';
import { packagePath } from '../../objects/package.js';
import { EVENTS_FILE, LIBRARY_FOLDER_VARIABLE, RUN_FOLDER_VARIABLE, type RunEvent } from './channel.js';
import { type AppFile, collectFiles } from './collect.js';
import type { ConstructApp } from './config.js';

const STDERR = 2;

export interface AppRun {
  files: AppFile[];
  warnings: Problem[];
  /** Absolute paths of the app's own modules, and of the files that it included. */
  inputs: string[];
}

export interface RunOptions {
  /** Paths in origins are relative to this. */
  cwd: string;
  /** Has the app write `construct-metadata.json`: the only way to learn construct paths from another language. */
  recordMetadata?: boolean;
}

/** Runs an app in a process of its own, and returns what it wrote. The app's output folder is not touched. */
export async function runApp(app: ConstructApp, { cwd, recordMetadata }: RunOptions): Promise<AppRun> {
  const runFolder = realpathSync(mkdtempSync(join(tmpdir(), 'keelson-run-')));
  const defaultOutdir = join(runFolder, 'out');
  const shown = (origin: Origin = {}): Origin => {
    return { ...origin, file: origin.file ? shownPath(origin.file, app, cwd) : app.name };
  };
  try {
    mkdirSync(defaultOutdir);
    const ending = await execute(app, {
      [RUN_FOLDER_VARIABLE]: runFolder,
      CDK8S_OUTDIR: defaultOutdir,
      ...(recordMetadata && { CDK8S_RECORD_CONSTRUCT_METADATA: 'true' }),
    });
    const events = readEvents(runFolder);
    const problemsOf = (type: 'warning' | 'crash'): Problem[] =>
      events.flatMap((event) =>
        event.type === type ? [{ ...event.problem, at: shown(event.problem.at) }] : [],
      );
    if (ending) {
      const [failure = exitProblem(app, ending)] = problemsOf('crash');
      throw new ProblemsError(failure, [failure]);
    }
    const syntheses = events.filter((event) => event.type === 'synthesis');
    return {
      files: collectFiles({ app, defaultOutdir, syntheses, shown }),
      // An app that renders twice warns twice.
      warnings: [
        ...new Map(problemsOf('warning').map((problem) => [JSON.stringify(problem), problem])).values(),
      ],
      inputs: [...new Set(events.flatMap((event) => (event.type === 'input' ? [event.path] : [])))],
    };
  } finally {
    rmSync(runFolder, { recursive: true, force: true });
  }
}

/** A URL, or a stand-in name such as `<helm template …>`, stays as it is. */
function shownPath(file: string, app: ConstructApp, cwd: string): string {
  return /^(https?:|<)/.test(file) ? file : relative(cwd, resolve(app.folder, file));
}

/** Gives how the process ended, if it failed. What the app prints goes to stderr, since stdout is for results. */
async function execute(
  { start, folder }: ConstructApp,
  variables: NodeJS.ProcessEnv,
): Promise<string | undefined> {
  const library = packagePath('lib', 'library');
  const preload = `--require ${JSON.stringify(join(library, 'preload.cjs'))}`;
  const options: SpawnOptions = {
    cwd: folder,
    stdio: ['ignore', STDERR, STDERR],
    env: {
      ...process.env,
      ...variables,
      [LIBRARY_FOLDER_VARIABLE]: library,
      NODE_OPTIONS: `${process.env.NODE_OPTIONS ?? ''} ${preload}`,
    },
  };
  const child =
    'command' in start
      ? spawn(start.command, { ...options, shell: true })
      : spawn(process.execPath, [...loaderFor(start.script), resolve(folder, start.script)], options);
  const [code, signal] = await once(child, 'exit');
  if (signal) return `was stopped by ${signal}`;
  return code === 0 ? undefined : `ended with exit code ${code}`;
}

function loaderFor(script: string): string[] {
  return /\.[cm]?ts$/.test(script)
    ? ['--import', pathToFileURL(createRequire(import.meta.url).resolve('tsx')).href]
    : [];
}

function readEvents(runFolder: string): RunEvent[] {
  const file = join(runFolder, EVENTS_FILE);
  // What follows the last line break is empty, or was cut short by the app's death.
  const lines = existsSync(file) ? readFileSync(file, 'utf8').split('\n').slice(0, -1) : [];
  return lines.map((line) => JSON.parse(line));
}

function exitProblem({ name, start }: ConstructApp, ending: string): Problem {
  return {
    severity: 'error',
    code: 'synth/app-failed',
    message: `${'command' in start ? `The command \`${start.command}\`` : 'The app'} ${ending}.`,
    at: { file: name },
    next: 'See what it printed above.',
  };
}
