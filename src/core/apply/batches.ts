import type { HealthCheck } from '../health/report.js';
import { type Address, addressKey, describeAddress } from '../ledger/address.js';
import type { Entry } from '../ledger/format.js';
import { append } from '../objects/data.js';
import { failIfErrors, type Problem, WorkError } from '../objects/errors.js';
import { groupOf, type KubeObject } from '../objects/object.js';
import type { Resource } from '../objects/resource.js';
import { type DesiredResource, toDesiredResources } from '../plan/desired.js';
import { isHook } from '../plan/hooks.js';
import { withImages } from '../plan/images.js';
import { assessImpact } from '../plan/impact/assess.js';
import { planOperations } from '../plan/operations.js';
import type { PlanOptions, ReleasePlan } from '../plan/plan.js';
import { workflowsToRun } from '../plan/release.js';
import { planRemovals } from '../plan/removals.js';
import type { Operation, Plan, Removal } from '../plan/types.js';
import { mayKeep } from '../workflow/late-resources.js';
import type { Batch } from '../workflow/run.js';
import { saveLedger } from './attempt.js';
import type { WriteContext } from './context.js';
import { takeOverFromHelm } from './helm-takeover.js';
import { recordIntent } from './record.js';
import { removeAll } from './remove.js';
import type { Shipped } from './shipped.js';
import { awaitHealth } from './wait/wait.js';
import { applyWave, orderInWaves } from './waves.js';

/**
 * Applies the batches of one run, and then prunes. A resource that the plan did not have is planned just before it is
 * applied.
 */
export class Batches {
  readonly #context: WriteContext;
  readonly #plan: ReleasePlan;
  readonly #options: PlanOptions;
  readonly #shipped: Shipped;
  /** The plan's operations that no batch has used yet. */
  readonly #unused: Map<string, Operation>;
  readonly #applied = new Map<string, Operation>();
  readonly #notAwaited = new Map<string, DesiredResource>();
  readonly #desiredOf = new Map<Resource, DesiredResource>();
  #hasReplanned = false;
  readonly #removals: Removal[] = [];

  constructor(context: WriteContext, plan: ReleasePlan, options: PlanOptions, shipped: Shipped) {
    this.#context = context;
    this.#plan = plan;
    this.#options = options;
    this.#shipped = shipped;
    this.#unused = new Map(plan.operations.map((operation) => [operation.desired.key, operation]));
  }

  /** What has been done so far. */
  get done(): Plan {
    return {
      ...this.#plan,
      operations: [...this.#applied.values()],
      removals: this.#removals,
      lateResources: undefined,
    };
  }

  /** Applies resources of the plan. */
  async applyPlanned(resources: readonly DesiredResource[]): Promise<void> {
    const { release } = this.#plan;
    // A workflow brings the health checks of its components with each batch.
    const healthChecks = workflowsToRun(release).length > 0 ? [] : release.healthChecks;
    await this.#applyOperations(await this.#operationsFor(resources), healthChecks);
  }

  /** Applies a batch of a workflow. Its hooks are left to the hook steps. */
  async apply({ resources, healthChecks }: Batch): Promise<void> {
    const { release, hooks } = this.#plan;
    const hookKeys = new Set(hooks.map(({ key }) => key));
    const all = await toDesiredResources(this.#context.session, resources);
    const batch: DesiredResource[] = [];
    for (const [index, asWritten] of all.entries()) {
      if (isHook(asWritten) && hookKeys.has(asWritten.key)) continue;
      if (isHook(asWritten)) throw lateHook(asWritten);
      const desired = withImages(asWritten, release.images);
      this.#desiredOf.set(resources[index] as Resource, desired);
      batch.push(desired);
    }
    await this.#applyOperations(await this.#operationsFor(batch), healthChecks);
  }

  /** Deletes live objects for a step. Throws if one has to stay, as a claim does without --delete-data. */
  async remove(cluster: string, objects: readonly KubeObject[]): Promise<void> {
    const { entries } = this.#plan.ledger;
    const keys = new Set(
      objects.map(({ apiVersion, kind, metadata: { name = '', namespace = '' } }) =>
        addressKey({ cluster, group: groupOf(apiVersion), kind, namespace, name }),
      ),
    );
    for (const key of keys) {
      this.#shipped.remove(key);
      for (const byKey of [this.#unused, this.#applied, this.#notAwaited]) byKey.delete(key);
    }
    const staying = this.#plan.ledger.entriesExcept(keys);
    const going = [...keys].flatMap((key) => entries.get(key) ?? []);
    // A step may apply the object again at once, so even with --no-wait it has to be gone.
    const removals = await this.#removeEntries(going, staying, { ...this.#context, wait: true });
    const kept = removals.find(({ action }) => action === 'keep');
    if (kept) throw notDeleted(kept);
  }

  /** Waits for resources that `apply` was given, and returns their live objects in the same order. */
  async awaitHealth(resources: readonly Resource[], timeoutMs: number): Promise<(KubeObject | undefined)[]> {
    const desired = resources.map((resource) => this.#desiredOf.get(resource));
    const live = await this.#await(
      desired.filter((each) => each !== undefined),
      timeoutMs,
    );
    return desired.map((each) => each && live.get(each.key));
  }

  /** Waits for all that has been applied and not yet waited for. */
  async awaitTheRest(): Promise<void> {
    await this.#await([...this.#notAwaited.values()], this.#context.timeoutMs);
  }

  #await(
    resources: readonly DesiredResource[],
    timeoutMs: number,
  ): Promise<Map<string, KubeObject | undefined>> {
    for (const { key } of resources) this.#notAwaited.delete(key);
    return awaitHealth(this.#context.session, resources, this.#shipped.checks, timeoutMs);
  }

  async #applyOperations(operations: readonly Operation[], checks: readonly HealthCheck[]): Promise<void> {
    const { session } = this.#context;
    const { ledger } = this.#plan;
    const waves = orderInWaves(operations, this.#options.references, session.app.namespace);
    for (const wave of waves) this.#record(wave);
    this.#shipped.addChecks(checks);
    ledger.checks = this.#shipped.checks;
    const count = operations.filter(({ action }) => action !== 'unchanged').length;
    if (count === 0) return;
    await saveLedger(ledger, this.#context);
    await takeOverFromHelm(operations, this.#context);
    session.report({ type: 'queued', count });
    for (const wave of waves) await applyWave(wave, ledger.entries, this.#context);
  }

  /** Prunes only what the failed run would certainly not have applied. */
  pruneAfterFailure(): Promise<void> {
    const { operations, removals, lateResources } = this.#plan;
    const undecided = removals.filter(({ live }) => live && mayKeep(lateResources ?? [], live));
    return this.prune([
      ...operations.map(({ desired }) => desired.address),
      ...undecided.map(({ entry }) => entry.address),
    ]);
  }

  /** Looks at each object again, since the wait for health may have been long. */
  async prune(spared: readonly Address[] = []): Promise<void> {
    const { ledger, hooks } = this.#plan;
    const { entries } = ledger;
    const addresses = [...spared, ...this.#shipped.addresses, ...hooks.map(({ address }) => address)];
    const staying = addresses.map((address) => entries.get(addressKey(address)) ?? { address });
    const leftOver = ledger.entriesExcept(new Set(addresses.map(addressKey)));
    await this.#removeEntries(leftOver, staying, this.#context);
  }

  async #removeEntries(
    going: readonly Entry[],
    staying: readonly Pick<Entry, 'address' | 'uid'>[],
    context: WriteContext,
  ): Promise<Removal[]> {
    const { session } = context;
    const removals = await planRemovals(going, {
      session,
      consent: this.#options.consent,
      staying,
      afterRollout: true,
    });
    if (!this.#wereAssessed(removals)) {
      this.#reportProblems(await assessImpact(session, { operations: [], removals }, this.#options));
    }
    append(this.#removals, removals);
    await removeAll(removals, this.#plan.ledger.entries, context);
    return removals;
  }

  /**
   * Whether the plan has already checked the impact of all these deletions, with the objects that were really
   * applied.
   */
  #wereAssessed(removals: readonly Removal[]): boolean {
    const deletedBy = (some: readonly Removal[]): Entry[] =>
      some.filter(({ action }) => action === 'delete').map(({ entry }) => entry);
    const planned = new Set(this.#hasReplanned ? [] : deletedBy(this.#plan.removals));
    return deletedBy(removals).every((entry) => planned.has(entry));
  }

  async #operationsFor(resources: readonly DesiredResource[]): Promise<Operation[]> {
    const { session } = this.#context;
    const { ledger, lateResources } = this.#plan;
    const planned: Operation[] = [];
    const late: DesiredResource[] = [];
    for (const desired of resources) {
      const operation = this.#unused.get(desired.key);
      this.#unused.delete(desired.key);
      if (operation?.desired.digest === desired.digest) planned.push({ ...operation, desired });
      else late.push(desired);
    }
    if (late.length === 0) return planned;
    this.#hasReplanned = true;
    ledger.sealFor(late);
    const options = { session, consent: this.#options.consent, entries: ledger.entries };
    const { operations, problems } = await planOperations(late, options);
    const coming = [...planned, ...this.#unused.values()].map(({ desired }) => desired);
    const proposal = { operations, removals: [], coming, lateResources };
    this.#reportProblems([...problems, ...(await assessImpact(session, proposal, this.#options))]);
    return [...planned, ...operations];
  }

  #record(operations: readonly Operation[]): void {
    const wave = this.#shipped.addWave(operations.map(({ desired }) => desired));
    for (const operation of operations) {
      const { desired, action } = operation;
      recordIntent(this.#plan.ledger.entries, operation, wave);
      this.#notAwaited.set(desired.key, desired);
      if (action !== 'unchanged' || !this.#applied.has(desired.key))
        this.#applied.set(desired.key, operation);
    }
  }

  #reportProblems(problems: readonly Problem[]): void {
    const warnings = problems.filter(({ severity }) => severity === 'warning');
    this.#context.session.report({ type: 'warnings', problems: warnings });
    failIfErrors(problems);
  }
}

function notDeleted({ entry, note }: Removal): WorkError {
  return new WorkError(`${describeAddress(entry.address)} was not deleted: ${note}.`, {
    code: 'workflow/kept',
  });
}

function lateHook({ address, source }: DesiredResource): WorkError {
  return new WorkError(`${describeAddress(address)} is a hook, but it is known only during the run.`, {
    code: 'hook/late',
    at: source.origin,
    next: 'Move it to a component that takes no inputs, or make it a step of the workflow.',
  });
}
