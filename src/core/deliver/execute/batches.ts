import type { Problem } from '../../objects/errors.js';
import { type Address, addressKey } from '../address.js';
import { failIfErrors } from '../errors.js';
import type { HealthCheck } from '../health/judge.js';
import { assessImpact } from '../impact/assess.js';
import type { Entry } from '../ledger/format.js';
import type { PlanOptions, ReleasePlan } from '../plan/plan.js';
import { planRemovals } from '../plan/removals.js';
import { planSteps } from '../plan/steps.js';
import type { Plan, Removal, Step } from '../plan/types.js';
import { type Target, toTargets, type Wanted } from '../target.js';
import { applyWave } from './apply.js';
import type { Mandate } from './mandate.js';
import { recordIntent, recordResult } from './record.js';
import { removeAll } from './remove.js';
import type { Shipped } from './shipped.js';
import { orderInWaves } from './waves.js';

/** Applies the batches of one run, and in the end prunes the rest. What the plan did not foresee is planned first. */
export class Batches {
  readonly #mandate: Mandate;
  readonly #plan: ReleasePlan;
  readonly #options: PlanOptions;
  readonly #shipped: Shipped;
  /** The plan's steps that no batch has used yet. */
  readonly #unused: Map<string, Step>;
  readonly #taken = new Map<string, Step>();
  #hasReplanned = false;
  #removals: readonly Removal[] = [];

  constructor(mandate: Mandate, plan: ReleasePlan, options: PlanOptions, shipped: Shipped) {
    this.#mandate = mandate;
    this.#plan = plan;
    this.#options = options;
    this.#shipped = shipped;
    this.#unused = new Map(plan.steps.map((step) => [step.target.key, step]));
  }

  /** What has been done so far. */
  get done(): Plan {
    const { findings, bareNamespace } = this.#plan;
    return { steps: [...this.#taken.values()], removals: this.#removals, findings, bareNamespace };
  }

  async apply(objects: readonly Wanted[], checks: readonly HealthCheck[] = []): Promise<Target[]> {
    const targets = await toTargets(this.#mandate.session, objects);
    await this.applySteps(await this.#stepsFor(targets), checks);
    return targets;
  }

  async applySteps(steps: readonly Step[], checks: readonly HealthCheck[]): Promise<void> {
    const { session, lease } = this.#mandate;
    const { ledger } = this.#plan;
    const waves = orderInWaves(steps, this.#options.references, session.app.namespace);
    for (const wave of waves) this.#record(wave);
    this.#shipped.addChecks(checks);
    ledger.checks = this.#shipped.checks;
    const count = steps.filter(({ action }) => action !== 'unchanged').length;
    if (count === 0) return;
    await lease.confirm();
    await ledger.save();
    session.report({ type: 'queued', count });
    for (const wave of waves) {
      await applyWave(wave, this.#mandate, (step, object) => recordResult(ledger.entries, step, object));
    }
  }

  /** Spares all that the run might still have applied. */
  pruneAfterFailure(): Promise<void> {
    const { steps, removals, unforeseen } = this.#plan;
    const undecided = removals.filter(({ live }) => live && unforeseen?.mayKeep(live));
    return this.prune([
      ...steps.map(({ target }) => target.address),
      ...undecided.map(({ entry }) => entry.address),
    ]);
  }

  /** Looks at each object again, since the wait for health may have been long. */
  async prune(spared: readonly Address[] = []): Promise<void> {
    const { session } = this.#mandate;
    const { entries } = this.#plan.ledger;
    const addresses = [...spared, ...this.#shipped.addresses];
    const staying = addresses.map((address) => entries.get(addressKey(address)) ?? { address });
    const wanted = new Set(addresses.map(addressKey));
    const unwanted = [...entries].filter(([key]) => !wanted.has(key)).map(([, entry]) => entry);
    const removals = await planRemovals(unwanted, { session, consent: this.#options.consent, staying });
    if (!this.#wereAssessed(removals)) {
      this.#heed(await assessImpact(session, { steps: [], removals }, this.#options));
    }
    this.#removals = removals;
    await removeAll(removals, entries, this.#mandate);
  }

  /** Whether the plan's verdict on these deletions still holds: it had them all, and knew all that was applied. */
  #wereAssessed(removals: readonly Removal[]): boolean {
    const deletedBy = (some: readonly Removal[]): Entry[] =>
      some.filter(({ fate }) => fate === 'delete').map(({ entry }) => entry);
    const foreseen = new Set(this.#hasReplanned ? [] : deletedBy(this.#plan.removals));
    return deletedBy(removals).every((entry) => foreseen.has(entry));
  }

  async #stepsFor(targets: readonly Target[]): Promise<Step[]> {
    const { session } = this.#mandate;
    const { ledger, unforeseen } = this.#plan;
    const foreseen: Step[] = [];
    const late: Target[] = [];
    for (const target of targets) {
      const step = this.#unused.get(target.key);
      this.#unused.delete(target.key);
      if (step?.target.digest === target.digest) foreseen.push({ ...step, target });
      else late.push(target);
    }
    if (late.length === 0) return foreseen;
    this.#hasReplanned = true;
    const options = { session, consent: this.#options.consent, entries: ledger.entries };
    const { steps, problems } = await planSteps(late, options);
    const coming = [...foreseen, ...this.#unused.values()].map(({ target }) => target);
    const proposal = { steps, removals: [], coming, unforeseen };
    this.#heed([...problems, ...(await assessImpact(session, proposal, this.#options))]);
    return [...foreseen, ...steps];
  }

  #record(steps: readonly Step[]): void {
    const wave = this.#shipped.addWave(steps.map(({ target }) => target));
    for (const step of steps) {
      const { target, action } = step;
      recordIntent(this.#plan.ledger.entries, step, wave);
      if (action !== 'unchanged' || !this.#taken.has(target.key)) this.#taken.set(target.key, step);
    }
  }

  #heed(problems: readonly Problem[]): void {
    const warnings = problems.filter(({ severity }) => severity === 'warning');
    this.#mandate.session.report({ type: 'warnings', problems: warnings });
    failIfErrors(problems);
  }
}
