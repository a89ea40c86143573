import { stripVTControlCharacters } from 'node:util';
import { toGithubAnnotations, toSarif } from '../core/checks/annotations.js';
import { uniqueBy } from '../core/objects/collections.js';
import { writeJson } from '../core/objects/json.js';
import { annotationsOf, type Report, reportOf } from '../core/review/report.js';
import { reviewChange } from '../core/review/review.js';
import { printResult } from '../ui/output.js';
import { printProblems } from '../ui/problems.js';
import { toMarkdown } from '../ui/review/markdown.js';
import { formatReview } from '../ui/review/terminal.js';
import { hasErrors } from '../ui/review/wording.js';
import { theme } from '../ui/theme.js';
import { EXIT } from './exit-codes.js';
import { tuneForOnePass } from './one-pass.js';
import { writeOutput } from './output-file.js';
import { formatOfFile } from './output-format.js';
import { REVIEW_FORMATS, type ReviewFlags, type ReviewFormat, reviewOptions } from './review-flags.js';

type Flags = ReviewFlags & { json?: boolean; output?: string; 'exit-code'?: boolean };

/** Runs `diff --base`: prints the review in the chosen format, and sets the exit code. */
export async function runReview(base: string, flags: Flags, version: string): Promise<Report> {
  tuneForOnePass();
  const format = flags.format ?? formatOfFile(flags.output, REVIEW_FORMATS) ?? (flags.json ? 'json' : 'text');
  const review = await reviewChange(reviewOptions(base, flags));
  const report = reportOf(review);
  const renderers: Record<ReviewFormat, () => string | Promise<string>> = {
    text: () => formatReview(report, theme),
    json: () => writeJson(report, 2),
    markdown: () => toMarkdown(review),
    github: () => toGithubAnnotations(annotationsOf(review)),
    sarif: () => writeJson(toSarif(annotationsOf(review), version), 2),
    html: async () => (await import('../ui/review/page.js')).toReviewPage(review),
  };
  const warnings = review.environments.flatMap((environment) => environment.warnings);
  printProblems(uniqueBy(warnings, ({ message }) => message));
  if (flags.output) await writeOutput(flags.output, stripVTControlCharacters(await renderers[format]()));
  else if (!flags.json) printResult(await renderers[format]());

  const hasChanges =
    report.changes.length > 0 || report.environments.some(({ baseProblems }) => baseProblems);
  if (hasErrors(report)) process.exitCode = EXIT.failed;
  else if (flags['exit-code'] && hasChanges) process.exitCode = EXIT.changesPending;
  return report;
}
