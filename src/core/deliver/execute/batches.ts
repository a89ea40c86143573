import type { Problem } from '../../objects/errors.js';
import type { KubeObject } from '../../objects/object.js';
import { type Address, addressKey } from '../address.js';
import { digestOf } from '../digest.js';
import { failIfErrors } from '../errors.js';
import type { HealthCheck } from '../health/judge.js';
import { awaitHealth } from '../health/wait.js';
import { assessImpact } from '../impact/assess.js';
import type { Snapshot } from '../ledger/format.js';
import { orderInWaves } from '../order.js';
import type { PlanOptions, ReleasePlan } from '../plan/plan.js';
import { planRemovals } from '../plan/removals.js';
import { planSteps } from '../plan/steps.js';
import type { Plan, Removal, Step } from '../plan/types.js';
import type { Unforeseen } from '../release.js';
import { type Target, toTargets, type Wanted } from '../target.js';
import { applyWave } from './apply.js';
import { recordIntent, recordResult } from './record.js';
import { removeAll } from './remove.js';
import type { Mandate } from './write.js';

/** Applies the batches of one run, remembers what they held, and in the end prunes the rest. */
export class Batches {
  readonly #mandate: Mandate;
  readonly #plan: ReleasePlan;
  readonly #options: PlanOptions;
  readonly #unforeseen?: Unforeseen;
  /** The plan's steps that no batch has used yet. */
  readonly #unused: Map<string, Step>;
  readonly #taken = new Map<string, Step>();
  readonly #shipped = new Map<string, { target: Target; wave: number }>();
  readonly #checks = new Map<string, HealthCheck>();
  #waves = 0;
  #hasReplanned = false;
  #removals: readonly Removal[] = [];

  constructor(mandate: Mandate, plan: ReleasePlan, options: PlanOptions, unforeseen?: Unforeseen) {
    this.#mandate = mandate;
    this.#plan = plan;
    this.#options = options;
    this.#unforeseen = unforeseen;
    this.#unused = new Map(plan.steps.map((step) => [step.target.key, step]));
  }

  /** What has been done so far. */
  get done(): Omit<Plan, 'findings'> {
    return { steps: [...this.#taken.values()], removals: this.#removals };
  }

  get snapshot(): Snapshot {
    const waves: Snapshot['waves'] = Array.from({ length: this.#waves }, () => []);
    for (const { target, wave } of this.#shipped.values()) {
      waves[wave]?.push({
        cluster: target.address.cluster,
        object: target.object,
        handling: target.handling,
      });
    }
    return { waves, checks: [...this.#checks.values()] };
  }

  /** Counts what a suspended run had shipped as shipped by this one. */
  async resume({ waves, checks }: Snapshot): Promise<void> {
    for (const objects of waves) {
      const wave = this.#waves++;
      const wanted = objects.map(({ object, ...place }) => ({ source: { object, origin: {} }, ...place }));
      for (const target of await toTargets(this.#mandate.session, wanted))
        this.#shipped.set(target.key, { target, wave });
    }
    this.#addChecks(checks);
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
    this.#addChecks(checks);
    const count = steps.filter(({ action }) => action !== 'unchanged').length;
    if (count === 0) return;
    await lease.confirm();
    await ledger.save();
    session.report({ type: 'queued', count });
    for (const wave of waves) {
      await applyWave(wave, this.#mandate, (step, object) => recordResult(ledger.entries, step, object));
    }
  }

  awaitHealth(
    targets: readonly Target[],
    timeoutMs = this.#mandate.timeoutMs,
  ): Promise<Map<string, KubeObject | undefined>> {
    return awaitHealth(this.#mandate.session, targets, [...this.#checks.values()], timeoutMs);
  }

  /** Spares all that the run might still have applied. */
  pruneAfterFailure(): Promise<void> {
    const { steps, removals } = this.#plan;
    const undecided = removals.filter(({ live }) => live && this.#unforeseen?.mayKeep(live));
    return this.prune([
      ...steps.map(({ target }) => target.address),
      ...undecided.map(({ entry }) => entry.address),
    ]);
  }

  /** Looks at each object again, since the wait for health may have been long. */
  async prune(spared: readonly Address[] = []): Promise<void> {
    const { session } = this.#mandate;
    const { ledger, removals: foreseen } = this.#plan;
    const addresses = [...spared, ...[...this.#shipped.values()].map(({ target }) => target.address)];
    const staying = addresses.map((address) => ledger.entries.get(addressKey(address)) ?? { address });
    const wanted = new Set(addresses.map(addressKey));
    const unwanted = [...ledger.entries].filter(([key]) => !wanted.has(key)).map(([, entry]) => entry);
    const removals = await planRemovals(unwanted, { session, consent: this.#options.consent, staying });
    const checked = new Set(foreseen.filter(({ fate }) => fate === 'delete').map(({ entry }) => entry));
    if (
      removals.some(({ entry, fate }) => fate === 'delete' && (this.#hasReplanned || !checked.has(entry)))
    ) {
      this.#heed(await assessImpact(session, { steps: [], removals }, this.#options));
    }
    this.#removals = removals;
    await removeAll(removals, ledger.entries, this.#mandate);
  }

  async #stepsFor(targets: readonly Target[]): Promise<Step[]> {
    const { session } = this.#mandate;
    const foreseen = targets.flatMap((target) => {
      const step = this.#unused.get(target.key);
      this.#unused.delete(target.key);
      return step?.target.digest === target.digest ? [{ ...step, target }] : [];
    });
    const known = new Set(foreseen.map(({ target }) => target));
    const late = targets.filter((target) => !known.has(target));
    if (late.length === 0) return foreseen;
    this.#hasReplanned = true;
    const options = { session, consent: this.#options.consent, entries: this.#plan.ledger.entries };
    const { steps, problems } = await planSteps(late, options);
    const coming = [...foreseen, ...this.#unused.values()].map(({ target }) => target);
    const proposal = { steps, removals: [], coming, unforeseen: this.#unforeseen };
    this.#heed([...problems, ...(await assessImpact(session, proposal, this.#options))]);
    return [...foreseen, ...steps];
  }

  #record(steps: readonly Step[]): void {
    const wave = this.#waves++;
    for (const step of steps) {
      const { target, action } = step;
      recordIntent(this.#plan.ledger.entries, step, wave);
      this.#shipped.set(target.key, { target, wave });
      if (action !== 'unchanged' || !this.#taken.has(target.key)) this.#taken.set(target.key, step);
    }
  }

  #addChecks(checks: readonly HealthCheck[]): void {
    for (const check of checks)
      this.#checks.set(digestOf([check.cluster, check.output, check.outputs]), check);
    this.#plan.ledger.checks = [...this.#checks.values()];
  }

  #heed(problems: readonly Problem[]): void {
    const warnings = problems.filter(({ severity }) => severity === 'warning');
    this.#mandate.session.report({ type: 'warnings', problems: warnings });
    failIfErrors(problems);
  }
}
