import { spawn } from 'node:child_process';
import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { NotAvailable } from '../unseen.js';

const TIME_LIMIT_MINUTES = 5;

const INSTALL_PAGES = {
  git: 'https://git-scm.com/downloads',
  helm: 'https://helm.sh/docs/intro/install/',
  kubectl: 'https://kubernetes.io/docs/tasks/tools/',
  kustomize: 'https://kubectl.docs.kubernetes.io/installation/kustomize/',
  sops: 'https://github.com/getsops/sops/releases',
};

export type ProgramName = keyof typeof INSTALL_PAGES;

export interface Outcome {
  succeeded: boolean;
  stdout: string;
  stderr: string;
}

/** Relative entries of PATH are left out, since they would let a repository supply the program. */
export function findProgram(name: string): string | undefined {
  const file = process.platform === 'win32' ? `${name}.exe` : name;
  const folders = (process.env.PATH ?? '').split(delimiter).filter(isAbsolute);
  return folders.map((folder) => join(folder, file)).find(isExecutable);
}

export function requireProgram(name: ProgramName): string {
  const path = findProgram(name);
  if (path) return path;
  throw new NotAvailable(`${name} is needed, and it is not on the PATH.`, {
    code: 'source/missing-program',
    next: `Install it with \`brew install ${name}\`, or as ${INSTALL_PAGES[name]} describes.`,
  });
}

/** Runs a program to its end, with no shell and no input. */
export async function run(
  program: string,
  args: readonly string[],
  env?: NodeJS.ProcessEnv,
): Promise<Outcome> {
  const child = spawn(program, args, {
    env: { ...process.env, ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
    timeout: TIME_LIMIT_MINUTES * 60_000,
  });
  const failure = new Promise<string | undefined>((resolve) => {
    child.on('error', (error) => resolve(error.message));
    child.on('close', (code, signal) => {
      if (child.killed) resolve(`${program} did not finish in ${TIME_LIMIT_MINUTES} minutes.`);
      else resolve(code === 0 ? undefined : `${program} ended with ${signal ?? `exit code ${code}`}.`);
    });
  });
  const [stdout, stderr, ending] = await Promise.all([text(child.stdout), text(child.stderr), failure]);
  return { succeeded: ending === undefined, stdout, stderr: stderr.trim() || (ending ?? '') };
}

function isExecutable(path: string): boolean {
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return false;
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}
