import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import type { Session } from '../ledger/session.js';
import type { ImageBuild } from '../oam/application/model.js';
import { messageOf, systemCodeOf, UserError, WorkError } from '../objects/errors.js';

type Command = readonly [program: string, ...args: string[]];

/** Builds the images of an Appfile, and pushes each or loads it into kind. No shell is involved. */
export async function buildImages(builds: readonly ImageBuild[], session: Session): Promise<void> {
  const { context } = session.clusters.home;
  // All are checked before the first is built.
  const planned = builds.map((build) => ({ build, commands: commandsFor(build, context) }));
  for (const { build, commands } of planned) {
    for (const command of commands) await runCommand(command, build, session);
  }
}

function commandsFor(
  { image, dockerfile, context, push, locate }: ImageBuild,
  kubeContext: string,
): Command[] {
  if (!/^\w/.test(image)) {
    // Docker would take one that starts with a dash for an option.
    throw new UserError(`"${image}" cannot be the name of an image.`, {
      code: 'build/invalid-image',
      at: locate(),
      next: 'Start it with a letter or a digit.',
    });
  }
  const build: Command = ['docker', 'build', '-t', image, ...(dockerfile ? ['-f', dockerfile] : []), context];
  if (push === 'registry') return [build, ['docker', 'push', image]];
  const kindCluster = /^kind-(.+)$/.exec(kubeContext)?.[1];
  return [build, ['kind', 'load', 'docker-image', image, ...(kindCluster ? [`--name=${kindCluster}`] : [])]];
}

async function runCommand(command: Command, build: ImageBuild, { report, signal }: Session): Promise<void> {
  const [program, ...args] = command;
  const say = (message: string): void => report({ type: 'note', message });
  const failure = (reason: string, next: string): WorkError =>
    new WorkError(`Cannot build the image of "${build.component}": ${reason}`, {
      code: 'build/failed',
      at: build.locate(),
      next: `${next}, or add --skip-build.`,
    });

  say(`running  ${command.join(' ')}`);
  const child = spawn(program, args, { stdio: ['ignore', 'pipe', 'pipe'], signal });
  for (const input of [child.stdout, child.stderr]) createInterface({ input }).on('line', say);
  const [code, exitSignal] = await once(child, 'close').catch((error: unknown) => {
    signal.throwIfAborted();
    const reason = systemCodeOf(error) === 'ENOENT' ? `${program} is not on PATH.` : messageOf(error);
    throw failure(reason, `Install ${program}`);
  });
  signal.throwIfAborted();
  if (code !== 0) {
    throw failure(`\`${program} ${args[0]}\` ended with ${code ?? exitSignal}.`, 'Fix what it reports');
  }
}
