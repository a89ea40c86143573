import { Flags } from '@oclif/core';
import { KeelsonCommand } from '../../cli/command.js';
import { releaseFlags, runFlags } from '../../cli/delivery/flags.js';
import { planOptions } from '../../cli/delivery/plan-options.js';
import { untilInterrupted, workspaceFlags, workspaceOptions } from '../../cli/dev.js';
import { sourceFlags } from '../../cli/flags.js';
import { develop } from '../../core/dev/loop.js';
import { Clusters } from '../../core/ledger/session.js';
import { NO_PROJECT } from '../../core/project/file.js';
import { formatDown } from '../../ui/delivery/results.js';
import { openDevDisplay } from '../../ui/dev/display.js';
import { printNote } from '../../ui/output.js';

export default class Dev extends KeelsonCommand {
  static override summary = "Run a devfile's app on a cluster, and update it on each save.";
  static override description =
    `Ships the devfile's containers as an app of their own, NAME.dev. Then copies the devfile's folder \
into them, runs the build and run commands, and forwards the endpoints to 127.0.0.1.

A save copies what has changed, builds and restarts. Ctrl-C removes the app, and keeps its persistent volumes.`;
  static override examples = ['<%= config.bin %> dev', '<%= config.bin %> dev --debug -n sandbox'];
  static override enableJsonFlag = false;
  static override flags = {
    ...workspaceFlags,
    debug: Flags.boolean({
      summary: 'Run the debug command instead of the run command, and forward its port.',
    }),
    'skip-build': Flags.boolean({ summary: 'Do not build the image components.', helpGroup: 'DEVFILE' }),
    domain: sourceFlags.domain,
    'pod-security': sourceFlags['pod-security'],
    timeout: runFlags.timeout,
    external: releaseFlags.external,
    force: releaseFlags.force,
    adopt: releaseFlags.adopt,
    replace: releaseFlags.replace,
    'create-namespace': releaseFlags['create-namespace'],
  };

  async run(): Promise<void> {
    const { flags } = await this.parse(Dev);
    const { file: _file, ...planFlags } = flags;
    const clusters = await Clusters.open(flags);
    const options = {
      ...(await planOptions(planFlags, NO_PROJECT)),
      workspace: {
        ...workspaceOptions(flags, clusters.home.namespace),
        debug: flags.debug,
        domain: flags.domain,
        podSecurity: flags['pod-security'],
      },
      clusters,
      skipBuild: flags['skip-build'],
      timeoutMs: flags.timeout,
    };
    const { report, close } = await openDevDisplay(clusters.home.context);
    const removed = await untilInterrupted((signal) => develop({ ...options, signal, report })).finally(
      close,
    );
    if (removed) printNote(formatDown(removed));
  }
}
