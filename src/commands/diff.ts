import { Flags } from '@oclif/core';
import { KeelsonCommand } from '../cli/command.js';
import { appFlags, imagesOf, releaseFlags } from '../cli/delivery/flags.js';
import { planOptions } from '../cli/delivery/plan-options.js';
import { previewPlan } from '../cli/delivery/terminal.js';
import { EXIT } from '../cli/exit-codes.js';
import { outputFlag, sourceOptions } from '../cli/flags.js';
import { writeOutput } from '../cli/output-file.js';
import { reviewFlags } from '../cli/review-flags.js';
import type { App } from '../core/ledger/app.js';
import { writeJson } from '../core/objects/json.js';
import type { PlanSummary } from '../core/plan/summary.js';
import { diff } from '../core/release/diff.js';
import { releaseOf } from '../core/release/from-bundle.js';
import { openSources, readingSession } from '../core/release/open.js';
import { diffOrPreview, PREVIEW_APP_NAME } from '../core/release/preview.js';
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
    // A plan that is saved, or that adopts, must be one that `up` can apply.
    const mayPreview = !flags.output && !flags.adopt;
    const opened = await openSources(sourceOptions(flags), mayPreview ? PREVIEW_APP_NAME : undefined);
    this.report(opened.bundle.warnings);
    const session = readingSession(opened);
    const options = await planOptions(flags, opened.project);
    const release = releaseOf(opened.bundle, imagesOf(flags));
    const { plan, summary, hasPendingChanges } = mayPreview
      ? await diffOrPreview(session, opened.bundle, release, options)
      : await diff(session, release, options);
    const result = previewPlan(summary, opened, flags);
    if (summary.findings.some(({ severity }) => severity === 'error')) return result;
    if (flags.output) {
      const { toSavedPlan } = await import('../core/plan/saved.js');
      await writeOutput(flags.output, writeJson(await toSavedPlan(session, plan, options.consent), 2));
    }
    if (flags['exit-code'] && hasPendingChanges) process.exitCode = EXIT.changesPending;
    return result;
  }
}
