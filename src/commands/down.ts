import { Flags } from '@oclif/core';
import { KeelsonCommand } from '../cli/command.js';
import { appFlags, removalFlags, runFlags } from '../cli/delivery/flags.js';
import { planOptions } from '../cli/delivery/plan-options.js';
import { previewPlan, runWithTerminal } from '../cli/delivery/terminal.js';
import { sourceOptions } from '../cli/flags.js';
import { type DownResult, down, planDown } from '../core/release/down.js';
import { openApp, readingSession } from '../core/release/open.js';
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
  static override flags = {
    ...appFlags,
    'dry-run': Flags.boolean({ summary: 'Show the plan, and write nothing.' }),
    ...runFlags,
    ...removalFlags,
  };

  async run(): Promise<DownResult> {
    const { flags } = await this.parse(Down);
    const opened = await openApp(sourceOptions(flags));
    // A pack gives only warnings, so a registry that is down must not keep an app from being removed.
    const options = await planOptions(flags, opened.project, { optionalPacks: true });
    if (flags['dry-run']) return previewPlan(await planDown(readingSession(opened), options), opened, flags);
    const result = await runWithTerminal(opened, flags, (session, run) =>
      down(session, { ...options, ...run }),
    );
    this.print(() => formatDown(result));
    return result;
  }
}
