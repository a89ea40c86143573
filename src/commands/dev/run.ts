import { Args } from '@oclif/core';
import { KeelsonCommand } from '../../cli/command.js';
import { untilInterrupted, workspaceFlags, workspaceOptions } from '../../cli/dev.js';
import { connect } from '../../core/cluster/connect.js';
import { runCommand } from '../../core/dev/run-command.js';

export default class DevRun extends KeelsonCommand {
  static override summary = "Run one of a devfile's commands in the containers of `keelson dev`.";
  static override description = "Prints the command's output, and exits with its exit code.";
  static override examples = ['<%= config.bin %> dev run test'];
  static override enableJsonFlag = false;
  static override args = {
    command: Args.string({
      description: "A command's id, or a group such as test for its default command.",
      required: true,
      ignoreStdin: true,
    }),
  };
  static override flags = workspaceFlags;

  async run(): Promise<void> {
    const { args, flags } = await this.parse(DevRun);
    const cluster = await connect({ kubeconfig: flags.kubeconfig, context: flags.context });
    process.exitCode = await untilInterrupted((signal) =>
      runCommand(args.command, {
        workspace: workspaceOptions(flags, cluster.namespace),
        cluster,
        signal,
        onOutput: ({ stream, text }) => process[stream].write(`${text}\n`),
      }),
    );
  }
}
