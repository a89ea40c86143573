import { addressKey, describeAddress, namespaceAddress } from './address.js';
import type { App } from './app.js';
import { failIfErrors } from './errors.js';
import { awaitGone, removeAll, stillThere } from './execute/remove.js';
import { savingLedger } from './execute/saving.js';
import type { Mandate } from './execute/write.js';
import { assessImpact } from './impact/assess.js';
import { Lease } from './lease.js';
import { Ledger } from './ledger/ledger.js';
import { planRemovals, unreadableProblems } from './plan/removals.js';
import { type PlanSummary, summarise } from './plan/summary.js';
import type { Plan, Removal } from './plan/types.js';
import type { Session } from './session.js';
import type { RunOptions } from './up.js';

export interface DownResult extends PlanSummary {
  app: App;
}

/** The digest of a revision that wants nothing. */
const NOTHING = '';

/** Removes all that the ledger lists. The ledger itself stays for as long as it lists anything. */
export async function down(session: Session, options: RunOptions): Promise<DownResult> {
  const { wait, timeoutMs, consent } = options;
  async function reviewedPlan(): Promise<Plan & { ledger: Ledger }> {
    const ledger = await Ledger.openExisting(session);
    const removals = await planRemovals([...ledger.entries.values()], { session, consent });
    const findings = await assessImpact(session, { steps: [], removals }, options);
    const plan = { steps: [], removals, findings, ledger };
    options.show(summarise(plan));
    failIfErrors(findings);
    await options.confirm();
    return plan;
  }

  const first = await reviewedPlan();
  const plan = await Lease.during(session, timeoutMs, async (lease) => {
    const isOutdated = lease.wasContested || (await first.ledger.isStale());
    const current = isOutdated ? await reviewedPlan() : first;
    await dismantle(current.ledger, current.removals, { session, lease, wait, timeoutMs });
    return current;
  });
  failIfErrors(unreadableProblems(plan.removals, 'error'));
  const home = homeAmong(plan.removals, session.app);
  if (home && wait) {
    const lingering = await awaitGone(session, [home], timeoutMs);
    failIfErrors([...lingering].map(({ entry }) => stillThere(entry.address, timeoutMs)));
  }
  return { app: session.app, ...summarise(plan) };
}

async function dismantle(ledger: Ledger, removals: readonly Removal[], mandate: Mandate): Promise<void> {
  const { session, lease } = mandate;
  const home = homeAmong(removals, session.app);
  const revision = ledger.beginRevision(NOTHING, 0);
  ledger.checks = [];
  ledger.suspension = undefined;
  await ledger.save();
  await savingLedger(ledger, lease, async () => {
    revision.status = 'failed';
    await removeAll(
      removals.filter((removal) => removal !== home),
      ledger.entries,
      mandate,
    );
    // Snapshots hold the app's Secrets, which must not outlive it.
    ledger.revisions = [{ ...revision, status: 'removed' }];
  });
  if (home) {
    // This takes the ledger and the lease with it, so it comes last.
    await session.clusters.home.delete(home.entry.address, {
      preconditions: { uid: home.live?.metadata.uid },
    });
    session.report({ type: 'done', id: describeAddress(home.entry.address), outcome: 'deleted' });
  }
  if (home || ledger.entries.size === 0) await ledger.destroy();
}

function homeAmong(removals: readonly Removal[], app: App): Removal | undefined {
  const key = addressKey(namespaceAddress(app.namespace));
  return removals.find(({ entry, fate }) => fate === 'delete' && addressKey(entry.address) === key);
}
