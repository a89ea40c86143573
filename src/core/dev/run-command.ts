import { randomUUID } from 'node:crypto';
import type { Cluster } from '../cluster/writer.js';
import type { Command } from '../devfile/model/commands.js';
import { at } from '../devfile/places.js';
import { quote } from '../devfile/report.js';
import { describeApp } from '../ledger/app.js';
import { throwIfErrors, UserError, WorkError } from '../objects/errors.js';
import { didYouMean } from '../objects/suggest.js';
import type { OutputLine } from './events.js';
import { findContainers } from './pod/find.js';
import { Processes } from './runner/processes.js';
import { openWorkspace, type Workspace, type WorkspaceOptions } from './workspace.js';

interface RunCommandOptions {
  workspace: WorkspaceOptions;
  cluster: Cluster;
  /** Stops the command's processes, and makes the call throw its reason. */
  signal: AbortSignal;
  onOutput(line: OutputLine): void;
}

/** Runs one command in the containers that the loop has shipped, and gives its exit code. */
export async function runCommand(name: string, options: RunCommandOptions): Promise<number> {
  const { cluster, signal } = options;
  const workspace = await openWorkspace(options.workspace);
  const { commands, app, pods } = workspace;
  const ids = [findCommand(name, workspace).id];
  throwIfErrors(commands.withoutContainer(ids, pods));
  const containers = await findContainers(cluster, workspace, signal);
  if (!containers) {
    throw new WorkError(
      `The containers of ${describeApp(app)} are not running on cluster "${cluster.context}".`,
      {
        code: 'dev/not-running',
        next: 'Start `keelson dev` in another terminal, with the same --name, --namespace and --context.',
      },
    );
  }
  const processes = new Processes(containers, options.onOutput);
  const role = randomUUID();
  // The streams outlast an interruption, since a process that is still starting can be stopped only through them.
  const streams = new AbortController();
  let stopping: Promise<void> | undefined;
  const stop = (): void => {
    stopping = processes.stop(commands.execsOf(ids), role, streams.signal);
  };
  signal.addEventListener('abort', stop);
  try {
    const failure = await commands.runInOrder(ids, (command) => {
      signal.throwIfAborted();
      return processes.run(command, role, streams.signal);
    });
    signal.throwIfAborted();
    return failure?.code ?? 0;
  } finally {
    signal.removeEventListener('abort', stop);
    await stopping;
    streams.abort();
  }
}

/** `name` is a command's id, or else a group such as `test`. */
function findCommand(name: string, { commands, devfile }: Workspace): Command {
  const command = commands.index.find(name) ?? commands.index.defaultOf(name);
  if (!command) {
    const ids = [...commands.index.ids];
    throw new UserError(`The devfile has no command ${quote(name)}.`, {
      code: 'dev/no-command',
      at: at(devfile, 'commands'),
      next: didYouMean(name, ids) ?? (ids.length > 0 ? `Use one of: ${ids.join(', ')}.` : 'Add one.'),
    });
  }
  const [applied] = commands.appliedBy([command.id]);
  if (applied === undefined) return command;
  throw new UserError(
    `The command ${quote(command.id)} applies ${quote(applied)}, and only exec commands are run.`,
    {
      code: 'dev/not-exec',
      at: at(command, 'id'),
      next: 'For the deploy command, run `keelson up --deploy`.',
    },
  );
}
