import { Approval, type RunOptions } from '../apply/approval.js';
import { savingLedger, type WriteContext } from '../apply/context.js';
import { awaitGone, removeAll, stillThere } from '../apply/remove.js';
import { addressKey, describeAddress, namespaceAddress } from '../ledger/address.js';
import type { App } from '../ledger/app.js';
import { Ledger } from '../ledger/ledger.js';
import type { Session } from '../ledger/session.js';
import { failIfErrors } from '../objects/errors.js';
import { assessImpact } from '../plan/impact/assess.js';
import { planRemovals, unreadableProblems } from '../plan/removals.js';
import { type PlanSummary, summarise } from '../plan/summary.js';
import type { Plan, Removal } from '../plan/types.js';

export interface DownResult extends PlanSummary {
  app: App;
}

/** The digest of a revision that wants nothing. */
const EMPTY_DIGEST = '';

/** Removes all that the ledger lists. The ledger itself stays for as long as it lists anything. */
export async function down(session: Session, options: RunOptions): Promise<DownResult> {
  const { wait, timeoutMs, consent } = options;
  async function makePlan(): Promise<Plan & { ledger: Ledger }> {
    const ledger = await Ledger.openExisting(session);
    const removals = await planRemovals([...ledger.entries.values()], { session, consent });
    const findings = await assessImpact(session, { operations: [], removals }, options);
    return { operations: [], removals, findings, ledger };
  }

  const approval = new Approval(makePlan, options);
  const first = await makePlan();
  approval.show(first);
  const confirmed = await approval.confirm(first);
  const plan = await approval.carryOut(session, confirmed, async (current, context) => {
    await removeApp(current.ledger, current.removals, context);
    return current;
  });
  failIfErrors(unreadableProblems(plan.removals, 'error'));
  const namespace = appNamespaceAmong(plan.removals, session.app);
  if (namespace && wait) {
    const lingering = await awaitGone(session, [namespace], timeoutMs);
    failIfErrors([...lingering].map(({ entry }) => stillThere(entry.address, timeoutMs)));
  }
  return { app: session.app, ...summarise(plan) };
}

async function removeApp(ledger: Ledger, removals: readonly Removal[], context: WriteContext): Promise<void> {
  const { session, lease } = context;
  const namespace = appNamespaceAmong(removals, session.app);
  const revision = ledger.beginRevision(EMPTY_DIGEST, 0);
  ledger.checks = [];
  ledger.suspension = undefined;
  await ledger.save();
  await savingLedger(ledger, lease, async () => {
    // Saved if the removal throws.
    revision.status = 'failed';
    const others = removals.filter((removal) => removal !== namespace);
    await removeAll(others, ledger.entries, context);
    // Snapshots hold the app's Secrets, which must not outlive it.
    ledger.revisions = [{ ...revision, status: 'removed' }];
  });
  if (namespace) {
    // This takes the ledger and the lease with it, so it comes last.
    await session.clusters.home.delete(namespace.entry.address, {
      preconditions: { uid: namespace.live?.metadata.uid },
    });
    session.report({ type: 'done', id: describeAddress(namespace.entry.address), outcome: 'deleted' });
  }
  if (namespace || ledger.entries.size === 0) await ledger.destroy();
}

function appNamespaceAmong(removals: readonly Removal[], app: App): Removal | undefined {
  const key = addressKey(namespaceAddress(app.namespace));
  return removals.find(({ entry, action }) => action === 'delete' && addressKey(entry.address) === key);
}
