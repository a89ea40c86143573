import type { App } from '../../core/ledger/app.js';
import { writeJson } from '../../core/objects/json.js';
import { releaseOf } from '../../core/plan/release.js';
import type { PlanSummary } from '../../core/plan/summary.js';
import { diff } from '../../core/release/diff.js';
import { openSources, readingSession } from '../../core/release/open.js';
import { diffOrPreview, PREVIEW_APP_NAME } from '../../core/release/preview.js';
import { printProblems } from '../../ui/problems.js';
import { EXIT } from '../exit-codes.js';
import { sourceOptions } from '../flags.js';
import { writeOutput } from '../output-file.js';
import { imagesOf, type PlanFlags } from './flags.js';
import { planOptions } from './plan-options.js';
import { previewPlan } from './terminal.js';

type DiffFlags = PlanFlags & { json?: boolean; output?: string; 'exit-code'?: boolean };

/** `diff` with a cluster. It is a file of its own so that `diff --base` does not load it. */
export async function runDiff(flags: DiffFlags): Promise<PlanSummary & { app: App }> {
  // A plan that is saved, or that adopts, must be one that `up` can apply.
  const mayPreview = !flags.output && !flags.adopt;
  const opened = await openSources(sourceOptions(flags), mayPreview ? PREVIEW_APP_NAME : undefined);
  printProblems(opened.bundle.warnings);
  const session = readingSession(opened);
  const options = await planOptions(flags, opened.project);
  const release = releaseOf(opened.bundle, imagesOf(flags));
  const { plan, summary, hasPendingChanges } = mayPreview
    ? await diffOrPreview(session, opened.bundle, release, options)
    : await diff(session, release, options);
  const result = previewPlan(summary, opened, flags);
  if (summary.findings.some(({ severity }) => severity === 'error')) return result;
  if (flags.output) {
    const { toSavedPlan } = await import('../../core/plan/saved.js');
    await writeOutput(flags.output, writeJson(await toSavedPlan(session, plan, options.consent), 2));
  }
  if (flags['exit-code'] && hasPendingChanges) process.exitCode = EXIT.changesPending;
  return result;
}
