import { Args } from '@oclif/core';
import { KeelsonCommand } from '../cli/command.js';
import { appFlags, changeFlags, runFlags } from '../cli/delivery/flags.js';
import { openApp } from '../cli/delivery/open.js';
import { runWithTerminal } from '../cli/delivery/terminal.js';
import { UserError } from '../core/objects/errors.js';
import { rollback } from '../core/release/rollback.js';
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
      description: 'Default: the last one that succeeded before the latest.',
      ignoreStdin: true,
    }),
  };
  static override flags = { ...appFlags, ...runFlags, ...changeFlags };

  async run(): Promise<ShipResult> {
    const { args, flags } = await this.parse(Rollback);
    // A registry that is down must not stand in the way of a rollback.
    const opened = { ...(await openApp(flags)), optionalPacks: true };
    const result = await runWithTerminal(opened, flags, ({ session, options }) => {
      return rollback(session, args.revision, options);
    });
    this.print(() => formatUp(result));
    return result;
  }
}
