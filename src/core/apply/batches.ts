import type { HealthCheck } from '../health/report.js';
import { type Address, addressKey } from '../ledger/address.js';
import type { Entry } from '../ledger/format.js';
import { failIfErrors, type Problem } from '../objects/errors.js';
import type { Resource } from '../objects/resource.js';
import { type DesiredResource, toDesiredResources } from '../plan/desired.js';
import { assessImpact } from '../plan/impact/assess.js';
import { planOperations } from '../plan/operations.js';
import type { PlanOptions, ReleasePlan } from '../plan/plan.js';
import { planRemovals } from '../plan/removals.js';
import type { Operation, Plan, Removal } from '../plan/types.js';
import { mayKeep } from '../workflow/late-resources.js';
import { applyWave } from './apply.js';
import type { WriteContext } from './context.js';
import { takeOverFromHelm } from './helm-takeover.js';
import { recordIntent } from './record.js';
import { removeAll } from './remove.js';
import type { Shipped } from './shipped.js';
import { orderInWaves } from './waves.js';

/** Applies the batches of one run, and in the end prunes the rest. What the plan did not foresee is planned first. */
export class Batches {
  readonly #context: WriteContext;
  readonly #plan: ReleasePlan;
  readonly #options: PlanOptions;
  readonly #shipped: Shipped;
  /** The plan's operations that no batch has used yet. */
  readonly #unused: Map<string, Operation>;
  readonly #applied = new Map<string, Operation>();
  #hasReplanned = false;
  #removals: readonly Removal[] = [];

  constructor(context: WriteContext, plan: ReleasePlan, options: PlanOptions, shipped: Shipped) {
    this.#context = context;
    this.#plan = plan;
    this.#options = options;
    this.#shipped = shipped;
    this.#unused = new Map(plan.operations.map((operation) => [operation.desired.key, operation]));
  }

  /** What has been done so far. */
  get done(): Plan {
    const { findings, bareNamespace } = this.#plan;
    return { operations: [...this.#applied.values()], removals: this.#removals, findings, bareNamespace };
  }

  async apply(objects: readonly Resource[], checks: readonly HealthCheck[] = []): Promise<DesiredResource[]> {
    const resources = await toDesiredResources(this.#context.session, objects);
    await this.applyOperations(await this.#operationsFor(resources), checks);
    return resources;
  }

  async applyOperations(operations: readonly Operation[], checks: readonly HealthCheck[]): Promise<void> {
    const { session, lease } = this.#context;
    const { ledger } = this.#plan;
    const waves = orderInWaves(operations, this.#options.references, session.app.namespace);
    for (const wave of waves) this.#record(wave);
    this.#shipped.addChecks(checks);
    ledger.checks = this.#shipped.checks;
    const count = operations.filter(({ action }) => action !== 'unchanged').length;
    if (count === 0) return;
    await lease.confirm();
    await ledger.save();
    await takeOverFromHelm(operations, this.#context);
    session.report({ type: 'queued', count });
    for (const wave of waves) await applyWave(wave, ledger.entries, this.#context);
  }

  /** Spares all that the run might still have applied. */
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
    const { session } = this.#context;
    const { ledger } = this.#plan;
    const { entries } = ledger;
    const addresses = [...spared, ...this.#shipped.addresses];
    const staying = addresses.map((address) => entries.get(addressKey(address)) ?? { address });
    const unwanted = ledger.entriesExcept(new Set(addresses.map(addressKey)));
    const removals = await planRemovals(unwanted, {
      session,
      consent: this.#options.consent,
      staying,
      afterRollout: true,
    });
    if (!this.#wereAssessed(removals)) {
      this.#reportProblems(await assessImpact(session, { operations: [], removals }, this.#options));
    }
    this.#removals = removals;
    await removeAll(removals, entries, this.#context);
  }

  /** Whether the plan's verdict on these deletions still holds: it had them all, and knew all that was applied. */
  #wereAssessed(removals: readonly Removal[]): boolean {
    const deletedBy = (some: readonly Removal[]): Entry[] =>
      some.filter(({ action }) => action === 'delete').map(({ entry }) => entry);
    const foreseen = new Set(this.#hasReplanned ? [] : deletedBy(this.#plan.removals));
    return deletedBy(removals).every((entry) => foreseen.has(entry));
  }

  async #operationsFor(resources: readonly DesiredResource[]): Promise<Operation[]> {
    const { session } = this.#context;
    const { ledger, lateResources } = this.#plan;
    const foreseen: Operation[] = [];
    const late: DesiredResource[] = [];
    for (const desired of resources) {
      const operation = this.#unused.get(desired.key);
      this.#unused.delete(desired.key);
      if (operation?.desired.digest === desired.digest) foreseen.push({ ...operation, desired });
      else late.push(desired);
    }
    if (late.length === 0) return foreseen;
    this.#hasReplanned = true;
    const options = { session, consent: this.#options.consent, entries: ledger.entries };
    const { operations, problems } = await planOperations(late, options);
    const coming = [...foreseen, ...this.#unused.values()].map(({ desired }) => desired);
    const proposal = { operations, removals: [], coming, lateResources };
    this.#reportProblems([...problems, ...(await assessImpact(session, proposal, this.#options))]);
    return [...foreseen, ...operations];
  }

  #record(operations: readonly Operation[]): void {
    const wave = this.#shipped.addWave(operations.map(({ desired }) => desired));
    for (const operation of operations) {
      const { desired, action } = operation;
      recordIntent(this.#plan.ledger.entries, operation, wave);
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
