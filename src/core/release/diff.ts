import type { Session } from '../ledger/session.js';
import { isLatestSuccess, type PlanOptions, planRelease } from '../plan/plan.js';
import type { Release } from '../plan/release.js';
import { hasWrites, type PlanSummary, summarise } from '../plan/summary.js';

/** Says what `up` would do, and writes nothing. */
export async function diff(
  session: Session,
  release: Release,
  options: PlanOptions,
): Promise<{ summary: PlanSummary; hasPendingChanges: boolean }> {
  const plan = await planRelease(session, release, options);
  // What a partial plan cannot show counts as a change, unless these sources were the last to be shipped.
  const mayHideChanges = plan.lateResources !== undefined && !isLatestSuccess(plan);
  return { summary: summarise(plan), hasPendingChanges: hasWrites(plan) || mayHideChanges };
}
