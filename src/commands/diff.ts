import { Flags } from '@oclif/core';
import { KeelsonCommand } from '../cli/command.js';
import { appFlags, releaseFlags } from '../cli/delivery/flags.js';
import { EXIT } from '../cli/exit-codes.js';
import { outputFlag } from '../cli/flags.js';
import { reviewFlags } from '../cli/review-flags.js';
import type { App } from '../core/ledger/app.js';
import type { PlanSummary } from '../core/plan/summary.js';
import type { Report } from '../core/review/report.js';

export default class Diff extends KeelsonCommand {
  static override summary = 'Show what would change, and what that would break.';
  static override description =
    `Compares the sources with the live objects through the server's dry run, and lays \
the result over the live graph. Writes nothing. Exits with 1 if up would refuse the plan. Objects that Flux, Argo CD or \
Helm own are previewed, although up refuses them without --adopt.

With --base, compares each environment with its earlier self and needs no cluster. Exits with 1 if the change \
introduces an error.`;
  static override examples = [
    '<%= config.bin %> diff',
    { description: 'Review this branch, with no cluster:', command: '<%= config.bin %> diff --base main' },
    {
      description: 'Detect drift in CI:',
      command: '<%= config.bin %> diff -f manifests --name shop --exit-code',
    },
  ];
  static override flags = {
    ...appFlags,
    ...releaseFlags,
    ...reviewFlags,
    output: { ...outputFlag, summary: 'Save the plan for `up --plan`. With --base, write the report there.' },
    'exit-code': Flags.boolean({ summary: `Exit with ${EXIT.changesPending} if changes are pending.` }),
  };

  async run(): Promise<Report | (PlanSummary & { app: App })> {
    const { flags } = await this.parse(Diff);
    if (flags.base !== undefined) {
      const { runReview } = await import('../cli/review.js');
      return runReview(flags.base, flags, this.config.version);
    }
    const { runDiff } = await import('../cli/delivery/diff.js');
    return runDiff(flags);
  }
}
