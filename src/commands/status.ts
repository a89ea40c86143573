import { Flags } from '@oclif/core';
import { KeelsonCommand } from '../cli/command.js';
import { appFlags } from '../cli/delivery/flags.js';
import { sourceOptions } from '../cli/flags.js';
import { openApp, readingSession } from '../core/release/open.js';
import { type AppStatus, status } from '../core/release/status.js';
import { formatStatus } from '../ui/delivery/results.js';

export default class Status extends KeelsonCommand {
  static override summary = "Show an app's latest revision and the health of its objects.";
  static override description = "Reads the app's ledger in the cluster, so no source is needed.";
  static override examples = [
    '<%= config.bin %> status',
    '<%= config.bin %> status --name shop -n shop --exit-code',
  ];
  static override flags = {
    ...appFlags,
    'exit-code': Flags.boolean({
      summary: 'Exit with 1 unless the revision succeeded and every object is healthy.',
    }),
  };

  async run(): Promise<AppStatus> {
    const { flags } = await this.parse(Status);
    const result = await status(readingSession(await openApp(sourceOptions(flags))));
    this.print(() => formatStatus(result));
    if (flags['exit-code'] && !result.healthy) this.markFailed();
    return result;
  }
}
