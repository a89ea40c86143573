import type { HealthCheck } from '../health/report.js';
import type { Address } from '../ledger/address.js';
import { digestOf } from '../ledger/digest.js';
import type { Snapshot } from '../ledger/format.js';
import type { Session } from '../ledger/session.js';
import type { DataMap } from '../objects/data.js';
import { type DesiredResource, toDesiredResources } from '../plan/desired.js';

/** The objects and health checks of a revision so far, each in the last form that it was applied in. */
export class Shipped {
  readonly responses: Map<string, DataMap>;
  readonly #objects = new Map<string, { desired: DesiredResource; wave: number }>();
  readonly #checks = new Map<string, HealthCheck>();
  #waves = 0;

  constructor(responses: Snapshot['responses'] = []) {
    this.responses = new Map(responses);
  }

  /** Goes on from what a suspended run had shipped. */
  static async from({ waves, checks, responses }: Snapshot, session: Session): Promise<Shipped> {
    const shipped = new Shipped(responses);
    for (const wave of waves) {
      const resources = wave.map(({ object, cluster, policy }) => ({
        source: { object, origin: {} },
        cluster,
        policy,
      }));
      shipped.addWave(await toDesiredResources(session, resources));
    }
    shipped.addChecks(checks);
    return shipped;
  }

  get addresses(): Address[] {
    return Array.from(this.#objects.values(), ({ desired }) => desired.address);
  }

  get checks(): HealthCheck[] {
    return [...this.#checks.values()];
  }

  /** The hooks are stored as a last wave, since `rollback` and `down` run them with no source at hand. */
  snapshot(hooks: readonly DesiredResource[]): Snapshot {
    const waves: DesiredResource[][] = Array.from({ length: this.#waves }, () => []);
    for (const { desired, wave } of this.#objects.values()) waves[wave]?.push(desired);
    const stored = [...waves, hooks].map((wave) =>
      wave.map(({ address, object, policy }) => ({ cluster: address.cluster, object, policy })),
    );
    const responses = this.responses.size > 0 ? [...this.responses] : undefined;
    return { waves: stored, checks: this.checks, responses };
  }

  /** Gives the wave's number. */
  addWave(resources: readonly DesiredResource[]): number {
    const wave = this.#waves++;
    for (const desired of resources) this.#objects.set(desired.key, { desired, wave });
    return wave;
  }

  /** For an object that a step has deleted. */
  remove(key: string): void {
    this.#objects.delete(key);
  }

  addChecks(checks: readonly HealthCheck[]): void {
    for (const check of checks) {
      const subjects = digestOf([check.cluster, check.output, check.outputs]);
      this.#checks.set(subjects, check);
    }
  }
}
