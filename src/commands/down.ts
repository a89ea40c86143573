import { KeelsonCommand } from '../cli/command.js';
import { appFlags, removalFlags, runFlags } from '../cli/delivery/flags.js';
import { openApp } from '../cli/delivery/open.js';
import { runWithTerminal } from '../cli/delivery/terminal.js';
import { type DownResult, down } from '../core/release/down.js';
import { formatDown } from '../ui/delivery/results.js';

export default class Down extends KeelsonCommand {
  static override summary = 'Remove an app from its clusters.';
  static override description =
    `Deletes what the app's ledger lists and the app still owns, in the reverse of the \
order it was applied in. Refuses if something else still uses one of the objects.

Claims, volumes, namespaces and CRDs stay, and stay in the ledger, unless --delete-data is given.`;
  static override examples = [
    '<%= config.bin %> down',
    '<%= config.bin %> down --name shop -n shop --delete-data --yes',
  ];
  static override flags = { ...appFlags, ...runFlags, ...removalFlags };

  async run(): Promise<DownResult> {
    const { flags } = await this.parse(Down);
    const result = await runWithTerminal(await openApp(flags), flags, ({ session, options }) =>
      down(session, options),
    );
    this.print(() => formatDown(result));
    return result;
  }
}
