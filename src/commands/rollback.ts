import { Args, Flags } from '@oclif/core';
import { KeelsonCommand } from '../cli/command.js';
import { appFlags, changeFlags, messageFlag, runFlags } from '../cli/delivery/flags.js';
import { planOptions } from '../cli/delivery/plan-options.js';
import { previewPlan, runWithTerminal } from '../cli/delivery/terminal.js';
import { sourceOptions } from '../cli/flags.js';
import { UserError } from '../core/objects/errors.js';
import type { PlanSummary } from '../core/plan/summary.js';
import { openApp, readingSession } from '../core/release/open.js';
import { planRollback, rollback } from '../core/release/rollback.js';
import type { ShipResult } from '../core/release/ship.js';
import { formatUp } from '../ui/delivery/results.js';

/** oclif's own integer argument throws a plain error, which would count as a bug. */
const revisionArg = Args.custom<number>({
  async parse(typed: string): Promise<number> {
    if (/^[1-9]\d*$/.test(typed)) return Number(typed);
    throw new UserError(`A revision is a number from 1, but got "${typed}".`, {
      code: 'usage',
      next: 'Run `keelson history` for the list.',
    });
  },
});

export default class Rollback extends KeelsonCommand {
  static override summary = 'Ship an earlier revision of an app again.';
  static override description =
    `Takes the objects from the ledger, so no source is needed. They are planned, checked \
and applied as by up, and become a new revision.`;
  static override examples = [
    '<%= config.bin %> rollback',
    '<%= config.bin %> rollback 3 --name shop -n shop --yes',
  ];
  static override args = {
    revision: revisionArg({
      description: 'Default: the last one before the latest that was seen healthy.',
      ignoreStdin: true,
    }),
  };
  static override flags = {
    ...appFlags,
    'dry-run': Flags.boolean({ summary: 'Show the plan, and write nothing.' }),
    ...runFlags,
    message: messageFlag,
    ...changeFlags,
  };

  async run(): Promise<ShipResult | PlanSummary> {
    const { args, flags } = await this.parse(Rollback);
    const opened = await openApp(sourceOptions(flags));
    // A registry that is down must not block a recovery.
    const options = await planOptions(flags, opened.project, { optionalPacks: true });
    if (flags['dry-run']) {
      return previewPlan(await planRollback(readingSession(opened), args.revision, options), opened, flags);
    }
    const result = await runWithTerminal(opened, flags, (session, run) =>
      rollback(session, args.revision, { ...options, ...run, message: flags.message }),
    );
    this.print(() => formatUp(result));
    return result;
  }
}
