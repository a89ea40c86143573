import { Flags } from '@oclif/core';
import { KeelsonCommand } from '../cli/command.js';
import { appFlags, releaseFlags } from '../cli/delivery/flags.js';
import { openSources, planOptions, readingSession } from '../cli/delivery/open.js';
import { EXIT } from '../cli/exit-codes.js';
import { outputFlag } from '../cli/flags.js';
import { reviewFlags } from '../cli/review-flags.js';
import type { App } from '../core/ledger/app.js';
import type { PlanSummary } from '../core/plan/summary.js';
import { diff } from '../core/release/diff.js';
import { releaseOf } from '../core/release/from-sources.js';
import type { Report } from '../core/review/report.js';
import { formatPlan } from '../ui/delivery/plan.js';
import { theme } from '../ui/theme.js';

export default class Diff extends KeelsonCommand {
  static override summary = 'Show what would change, and what that would break.';
  static override description =
    `Compares the sources with the live objects through the server's dry run, and lays \
the result over the live graph. Writes nothing. Exits with 1 if up would refuse the plan.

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
    output: { ...outputFlag, dependsOn: ['base'] },
    'exit-code': Flags.boolean({ summary: `Exit with ${EXIT.changesPending} if changes are pending.` }),
  };

  async run(): Promise<Report | (PlanSummary & { app: App })> {
    const { flags } = await this.parse(Diff);
    if (flags.base !== undefined) {
      const { runReview } = await import('../cli/review.js');
      return runReview(flags.base, flags, this.config.version);
    }
    const opened = await openSources(flags);
    const { app, clusters, sources } = opened;
    const release = await releaseOf(sources, clusters);
    const options = await planOptions(flags, opened);
    const { summary, hasPendingChanges } = await diff(readingSession(opened), release, options);
    this.print(() => formatPlan(summary, { app, context: clusters.home.context }, theme));
    if (!this.jsonEnabled()) this.report(summary.findings);
    if (summary.findings.some(({ severity }) => severity === 'error')) this.markFailed();
    else if (flags['exit-code'] && hasPendingChanges) process.exitCode = EXIT.changesPending;
    return { app, ...summary };
  }
}
