import type { Session } from '../ledger/session.js';
import { isShipped, type PlanOptions, planRelease, type ReleasePlan } from '../plan/plan.js';
import type { Release } from '../plan/release.js';
import { hasWrites, type PlanSummary, summarise } from '../plan/summary.js';

/** Says what `up` would do, and writes nothing. */
export async function diff(
  session: Session,
  release: Release,
  options: PlanOptions,
): Promise<{ plan: ReleasePlan; summary: PlanSummary; hasPendingChanges: boolean }> {
  const plan = await planRelease(session, release, options);
  // What a partial plan cannot show counts as a change, unless these sources were the last to be shipped.
  const mayHideChanges = plan.lateResources !== undefined && !isShipped(plan);
  return { plan, summary: summarise(plan, options), hasPendingChanges: hasWrites(plan) || mayHideChanges };
}
