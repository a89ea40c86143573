import type { Problem } from '../../objects/errors.js';
import type { HealthCheck } from '../health/judge.js';
import { assessImpact } from '../impact/assess.js';
import type { Entry } from '../ledger/format.js';
import { type Address, addressKey } from '../model/address.js';
import { type Target, toTargets, type Wanted } from '../model/target.js';
import { planOperations } from '../plan/operations.js';
import type { PlanOptions, ReleasePlan } from '../plan/plan.js';
import { planRemovals } from '../plan/removals.js';
import type { Operation, Plan, Removal } from '../plan/types.js';
import { failIfErrors } from '../util/errors.js';
import { applyWave } from './apply.js';
import type { WriteContext } from './context.js';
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
    this.#unused = new Map(plan.operations.map((operation) => [operation.target.key, operation]));
  }

  /** What has been done so far. */
  get done(): Plan {
    const { findings, bareNamespace } = this.#plan;
    return { operations: [...this.#applied.values()], removals: this.#removals, findings, bareNamespace };
  }

  async apply(objects: readonly Wanted[], checks: readonly HealthCheck[] = []): Promise<Target[]> {
    const targets = await toTargets(this.#context.session, objects);
    await this.applyOperations(await this.#operationsFor(targets), checks);
    return targets;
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
    session.report({ type: 'queued', count });
    for (const wave of waves) await applyWave(wave, ledger.entries, this.#context);
  }

  /** Spares all that the run might still have applied. */
  pruneAfterFailure(): Promise<void> {
    const { operations, removals, unforeseen } = this.#plan;
    const undecided = removals.filter(({ live }) => live && unforeseen?.mayKeep(live));
    return this.prune([
      ...operations.map(({ target }) => target.address),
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
    const removals = await planRemovals(unwanted, { session, consent: this.#options.consent, staying });
    if (!this.#wereAssessed(removals)) {
      this.#reportProblems(await assessImpact(session, { operations: [], removals }, this.#options));
    }
    this.#removals = removals;
    await removeAll(removals, entries, this.#context);
  }

  /** Whether the plan's verdict on these deletions still holds: it had them all, and knew all that was applied. */
  #wereAssessed(removals: readonly Removal[]): boolean {
    const deletedBy = (some: readonly Removal[]): Entry[] =>
      some.filter(({ fate }) => fate === 'delete').map(({ entry }) => entry);
    const foreseen = new Set(this.#hasReplanned ? [] : deletedBy(this.#plan.removals));
    return deletedBy(removals).every((entry) => foreseen.has(entry));
  }

  async #operationsFor(targets: readonly Target[]): Promise<Operation[]> {
    const { session } = this.#context;
    const { ledger, unforeseen } = this.#plan;
    const foreseen: Operation[] = [];
    const late: Target[] = [];
    for (const target of targets) {
      const operation = this.#unused.get(target.key);
      this.#unused.delete(target.key);
      if (operation?.target.digest === target.digest) foreseen.push({ ...operation, target });
      else late.push(target);
    }
    if (late.length === 0) return foreseen;
    this.#hasReplanned = true;
    const options = { session, consent: this.#options.consent, entries: ledger.entries };
    const { operations, problems } = await planOperations(late, options);
    const coming = [...foreseen, ...this.#unused.values()].map(({ target }) => target);
    const proposal = { operations, removals: [], coming, unforeseen };
    this.#reportProblems([...problems, ...(await assessImpact(session, proposal, this.#options))]);
    return [...foreseen, ...operations];
  }

  #record(operations: readonly Operation[]): void {
    const wave = this.#shipped.addWave(operations.map(({ target }) => target));
    for (const operation of operations) {
      const { target, action } = operation;
      recordIntent(this.#plan.ledger.entries, operation, wave);
      if (action !== 'unchanged' || !this.#applied.has(target.key)) this.#applied.set(target.key, operation);
    }
  }

  #reportProblems(problems: readonly Problem[]): void {
    const warnings = problems.filter(({ severity }) => severity === 'warning');
    this.#context.session.report({ type: 'warnings', problems: warnings });
    failIfErrors(problems);
  }
}
