import type { HealthCheck } from '../health/judge.js';
import type { Snapshot } from '../ledger/format.js';
import type { Address } from '../model/address.js';
import type { Session } from '../model/session.js';
import { type Target, toTargets } from '../model/target.js';
import { digestOf } from '../util/digest.js';

/** The objects and health checks of a revision so far, each in the last form that it was applied in. */
export class Shipped {
  readonly #objects = new Map<string, { target: Target; wave: number }>();
  readonly #checks = new Map<string, HealthCheck>();
  #waves = 0;

  /** Goes on from what a suspended run had shipped. */
  static async from({ waves, checks }: Snapshot, session: Session): Promise<Shipped> {
    const shipped = new Shipped();
    for (const wave of waves) {
      const wanted = wave.map(({ object, ...place }) => ({ source: { object, origin: {} }, ...place }));
      shipped.addWave(await toTargets(session, wanted));
    }
    shipped.addChecks(checks);
    return shipped;
  }

  get addresses(): Address[] {
    return Array.from(this.#objects.values(), ({ target }) => target.address);
  }

  get checks(): HealthCheck[] {
    return [...this.#checks.values()];
  }

  get snapshot(): Snapshot {
    const waves: Snapshot['waves'] = Array.from({ length: this.#waves }, () => []);
    for (const { target, wave } of this.#objects.values()) {
      const { address, object, handling } = target;
      waves[wave]?.push({ cluster: address.cluster, object, handling });
    }
    return { waves, checks: this.checks };
  }

  /** Gives the wave's number. */
  addWave(targets: readonly Target[]): number {
    const wave = this.#waves++;
    for (const target of targets) this.#objects.set(target.key, { target, wave });
    return wave;
  }

  addChecks(checks: readonly HealthCheck[]): void {
    for (const check of checks) {
      const subjects = digestOf([check.cluster, check.output, check.outputs]);
      this.#checks.set(subjects, check);
    }
  }
}
