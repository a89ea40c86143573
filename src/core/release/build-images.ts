import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { downloadText } from '../devfile/flatten/download.js';
import type { Session } from '../ledger/session.js';
import { messageOf, systemCodeOf, UserError, WorkError } from '../objects/errors.js';
import type { ImageBuild } from '../objects/image-build.js';
import { isHttp } from '../objects/url.js';
import { findProgram } from '../sources/tools/programs.js';

interface Command {
  program: string;
  args: string[];
  stdin?: string;
}

/** They take the same arguments. The first that is installed is used. */
const BUILDERS = ['docker', 'podman'];

/** Builds images, and pushes each or loads it into kind. No shell is involved. */
export async function buildImages(builds: readonly ImageBuild[], session: Session): Promise<void> {
  const { context } = session.clusters.home;
  // All are checked before the first is built.
  const planned = await Promise.all(
    builds.map(async (build) => ({ build, commands: await commandsFor(build, context) })),
  );
  for (const { build, commands } of planned) {
    for (const command of commands) await runCommand(command, build, session);
  }
}

async function commandsFor(build: ImageBuild, kubeContext: string): Promise<Command[]> {
  const { image, obstacle } = build;
  if (obstacle) throw failure(build, obstacle, 'Keep the Dockerfile in your project and name it by its path');
  if (!/^\w/.test(image)) {
    // Docker would take one that starts with a dash for an option.
    throw new UserError(`"${image}" cannot be the name of an image.`, {
      code: 'build/invalid-image',
      at: build.locate(),
      next: 'Start it with a letter or a digit.',
    });
  }
  if (build.push === 'kind') {
    const cluster = /^kind-(.+)$/.exec(kubeContext)?.[1];
    const args = ['load', 'docker-image', image, ...(cluster ? [`--name=${cluster}`] : [])];
    // That command reads only Docker's images.
    return [await buildCommand('docker', build), { program: 'kind', args }];
  }
  const program = BUILDERS.find((name) => findProgram(name));
  if (!program) throw failure(build, 'neither docker nor podman is on PATH.', 'Install one of them');
  return [await buildCommand(program, build), { program, args: ['push', image] }];
}

async function buildCommand(program: string, build: ImageBuild): Promise<Command> {
  const { image, dockerfile, context, args = [] } = build;
  const stdin = dockerfile && isHttp(dockerfile) ? (await downloadText(dockerfile)).text : undefined;
  const file = stdin === undefined ? dockerfile : '-';
  return { program, args: ['build', '-t', image, ...(file ? ['-f', file] : []), ...args, context], stdin };
}

async function runCommand(command: Command, build: ImageBuild, { report, signal }: Session): Promise<void> {
  const { program, args, stdin } = command;
  const say = (message: string): void => report({ type: 'note', message });

  say(`running  ${program} ${args.join(' ')}`);
  const child = spawn(program, args, { signal });
  // A builder that fails early stops reading, and its exit code says more than the broken pipe.
  child.stdin.on('error', () => {}).end(stdin);
  for (const input of [child.stdout, child.stderr]) createInterface({ input }).on('line', say);
  const [code, exitSignal] = await once(child, 'close').catch((error: unknown) => {
    signal.throwIfAborted();
    const reason = systemCodeOf(error) === 'ENOENT' ? `${program} is not on PATH.` : messageOf(error);
    throw failure(build, reason, `Install ${program}`);
  });
  signal.throwIfAborted();
  if (code !== 0) {
    throw failure(
      build,
      `\`${program} ${args[0]}\` ended with ${code ?? exitSignal}.`,
      'Fix what it reports',
    );
  }
}

function failure(build: ImageBuild, reason: string, next: string): WorkError {
  return new WorkError(`Cannot build the image of "${build.component}": ${reason}`, {
    code: 'build/failed',
    at: build.locate(),
    next: `${next}, or add --skip-build.`,
  });
}
