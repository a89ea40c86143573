import { type ChildProcess, type SpawnOptions, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { onExit } from 'signal-exit';
import { uniqueBy } from '../../objects/collections.js';
import { type Problem, UserError } from '../../objects/errors.js';
import { parseJson } from '../../objects/json.js';
import type { Origin } from '../../objects/origin.js';
import { packagePath } from '../../objects/package.js';
import {
  COMPILER_OPTIONS_VARIABLE,
  EVENTS_FILE,
  LIBRARY_FOLDER_VARIABLE,
  RUN_FOLDER_VARIABLE,
  type RunEvent,
} from './channel.js';
import type { ConstructApp } from './config.js';

const STDERR = 2;

/** What the processes of one run share. */
export interface RunContext {
  runFolder: string;
  /** Converts an origin to the form that messages show. Without an argument, it gives the app's own origin. */
  shown(origin?: Origin): Origin;
}

/** Runs the app's process to its end, and gives what it reported. Throws if it failed. */
export async function execute(
  app: ConstructApp,
  context: RunContext,
  variables: NodeJS.ProcessEnv,
): Promise<RunEvent[]> {
  const child = start(app, { ...variables, [RUN_FOLDER_VARIABLE]: context.runFolder });
  const removeExitHook = onExit(() => void child.kill());
  const [code, signal] = await once(child, 'exit').finally(removeExitHook);
  const events = takeEvents(context.runFolder);
  if (code === 0) return events;
  const ending = signal ? `was stopped by ${signal}` : `ended with exit code ${code}`;
  const [failure = exitProblem(app, ending)] = problemsIn(events, 'crash', context);
  throw new UserError(failure.message, failure);
}

/** Returns the problems of one type without repeats, which occur when an app renders twice. */
export function problemsIn(
  events: readonly RunEvent[],
  type: RunEvent['type'],
  { shown }: RunContext,
): Problem[] {
  const problems = events.flatMap((event) =>
    event.type === type && 'problem' in event ? [event.problem] : [],
  );
  return uniqueBy(problems, JSON.stringify).map((problem) => ({ ...problem, at: shown(problem.at) }));
}

/** What the app prints goes to stderr, since stdout is for results. */
function start({ start: how, folder }: ConstructApp, variables: NodeJS.ProcessEnv): ChildProcess {
  const preload = `--require ${JSON.stringify(packagePath('lib', 'library', 'preload.cjs'))}`;
  const compilerOptions = 'script' in how ? how.compilerOptions : undefined;
  const options: SpawnOptions = {
    cwd: folder,
    stdio: ['ignore', STDERR, STDERR],
    env: {
      ...process.env,
      ...variables,
      [LIBRARY_FOLDER_VARIABLE]: packagePath('lib'),
      [COMPILER_OPTIONS_VARIABLE]: JSON.stringify(compilerOptions),
      NODE_OPTIONS: `${process.env.NODE_OPTIONS ?? ''} ${preload}`,
    },
  };
  if ('command' in how) return spawn(how.command, { ...options, shell: true });
  const needsTsx = !compilerOptions && /\.[cm]?ts$/.test(how.script);
  const loader = needsTsx
    ? ['--import', pathToFileURL(createRequire(import.meta.url).resolve('tsx')).href]
    : [];
  return spawn(process.execPath, [...loader, resolve(folder, how.script)], options);
}

function takeEvents(runFolder: string): RunEvent[] {
  const file = join(runFolder, EVENTS_FILE);
  if (!existsSync(file)) return [];
  // The text after the last line break is empty, or is incomplete because the app was killed.
  const lines = readFileSync(file, 'utf8').split('\n').slice(0, -1);
  rmSync(file);
  return lines.map((line) => parseJson(line) as RunEvent);
}

function exitProblem({ name, start: how }: ConstructApp, ending: string): Problem {
  return {
    severity: 'error',
    code: 'synth/app-failed',
    message: `${'command' in how ? `The command \`${how.command}\`` : 'The app'} ${ending}.`,
    at: { file: name },
    next: 'See what it printed above.',
  };
}
