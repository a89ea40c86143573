import { shipBundle } from '../../core/release/from-bundle.js';
import { openSources } from '../../core/release/open.js';
import type { ShipResult } from '../../core/release/ship.js';
import type { SourceOptions } from '../../core/sources/types.js';
import { printProblems } from '../../ui/problems.js';
import { imagesOf, type UpFlags } from './flags.js';
import { planOptions } from './plan-options.js';
import { runWithTerminal } from './terminal.js';

/** `up` with a cluster. It is a file of its own so that `up --dry-run` does not load it. */
export async function runUp(flags: UpFlags, sources: SourceOptions): Promise<ShipResult> {
  const savedPlan = flags.plan
    ? await (await import('../../core/plan/saved.js')).readSavedPlan(flags.plan)
    : undefined;
  const opened = await openSources(sources);
  printProblems(opened.bundle.warnings);
  const options = {
    ...(await planOptions(flags, opened.project)),
    savedPlan,
    images: imagesOf(flags),
    message: flags.message,
    rollbackOnFailure: flags['rollback-on-failure'],
    resume: flags.resume,
    skipBuild: flags['skip-build'],
  };
  return runWithTerminal(opened, flags, (session, run) =>
    shipBundle(session, opened.bundle, { ...options, ...run }),
  );
}
