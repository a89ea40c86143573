import { addressKey } from '../ledger/address.js';
import type { Entry } from '../ledger/format.js';
import { Ledger } from '../ledger/ledger.js';
import type { Session } from '../ledger/session.js';
import { resourcesOf } from '../ledger/snapshot.js';
import { hookOf } from '../objects/hooks.js';
import { type DesiredResource, toDesiredResources } from './desired.js';
import { hooksByEvent, isTask } from './hooks.js';
import { assessImpact } from './impact/assess.js';
import { isBuiltIn } from './normalize.js';
import { otherEnvironment } from './other-environment.js';
import type { PlanOptions } from './plan.js';
import { planRemovals } from './removals.js';
import { type PlanStep, removalSteps } from './steps.js';
import type { Plan, Removal } from './types.js';

export interface DownPlanOptions extends PlanOptions {
  /**
   * Given when a failed first install is undone: the keys of the ledger entries to leave as they are. The app is then
   * not deleted, so no delete hook runs.
   */
  spared?: ReadonlySet<string>;
}

export interface DownPlan extends Plan {
  readonly ledger: Ledger;
}

/** Says what removing the app would do. */
export async function planRemovalOfApp(session: Session, options: DownPlanOptions): Promise<DownPlan> {
  const { consent, spared } = options;
  const ledger = await Ledger.openExisting(session);
  const staying = spared?.size ? [...spared].flatMap((key) => ledger.entries.get(key) ?? []) : undefined;
  const planned = await planRemovals(ledger.entriesExcept(spared ?? new Set()), {
    session,
    consent,
    staying,
  });
  const removals = spared ? planned.map(withoutRelease) : planned;
  const impact = await assessImpact(session, { operations: [], removals }, options);
  const findings = [...otherEnvironment(session, ledger, consent), ...impact];
  const hooks = spared ? [] : await storedHooks(session, ledger);
  const steps = removalSteps(hooksByEvent(hooks, ['pre-delete', 'post-delete']));
  return { operations: [], removals, steps, hooks: [], findings, ledger };
}

/** The removals that a prune step has to make, including those of hooks that have been created since the plan. */
export async function removalsOfStep(
  step: PlanStep,
  { ledger, removals, steps }: DownPlan,
  session: Session,
  { consent, spared }: DownPlanOptions,
): Promise<Removal[]> {
  const planned = removals.filter(({ entry }) => ledger.entries.get(addressKey(entry.address)) === entry);
  const known = new Set(planned.map(({ entry }) => entry));
  const created = ledger.entriesExcept(spared ?? new Set()).filter((entry) => !known.has(entry));
  const all = [...planned, ...(await planRemovals(created, { session, consent }))];
  return all.filter(({ entry }) => stepThatRemoves(entry, steps) === step.type);
}

/** The next attempt at the install would refuse an object that the app had let go of. */
function withoutRelease(removal: Removal): Removal {
  return removal.action === 'release' ? { ...removal, action: 'keep' } : removal;
}

/** Post-delete hooks outlast the prune, and so do the hooks that they may need, such as a Secret from the install. */
function stepThatRemoves({ hook, address }: Entry, steps: readonly PlanStep[]): PlanStep['type'] {
  const last = steps.find(({ name }) => name === 'post-delete');
  if (!hook || last?.type !== 'hooks') return 'prune';
  const isPostDelete = last.resources.some(({ key }) => key === addressKey(address));
  const mayBeNeeded = isBuiltIn(address.group) && !isTask(address);
  return isPostDelete || mayBeNeeded ? 'prune-hooks' : 'prune';
}

/** The hooks of the last revision that was shipped to its end. */
async function storedHooks(session: Session, ledger: Ledger): Promise<DesiredResource[]> {
  const blob = ledger.revisions.findLast(({ snapshot }) => snapshot)?.snapshot;
  if (!blob) return [];
  const resources = resourcesOf(await ledger.readSnapshot(blob));
  return toDesiredResources(
    session,
    resources.filter(({ source }) => hookOf(source.object)),
  );
}
