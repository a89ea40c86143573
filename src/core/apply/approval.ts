import { isDeepStrictEqual } from 'node:util';
import { Lease } from '../ledger/lease.js';
import type { Ledger } from '../ledger/ledger.js';
import type { Session } from '../ledger/session.js';
import { failIfErrors } from '../objects/errors.js';
import type { PlanOptions } from '../plan/plan.js';
import { type PlanSummary, summarise } from '../plan/summary.js';
import type { Plan } from '../plan/types.js';
import type { WriteContext } from './context.js';

/** What every command that changes a cluster is given. */
export interface RunOptions extends PlanOptions {
  wait: boolean;
  timeoutMs: number;
  /** Is given each plan, refused or not. */
  show: (plan: PlanSummary) => void;
  /** Is asked before the first write, and declines by throwing. Absent if nobody needs to be asked. */
  confirm?: () => Promise<void>;
}

/** Ensures that the plan that is carried out was shown, was confirmed, and is up to date. */
export class Approval<P extends Plan & { ledger: Ledger }> {
  readonly #makePlan: () => Promise<P>;
  readonly #options: RunOptions;

  constructor(makePlan: () => Promise<P>, options: RunOptions) {
    this.#makePlan = makePlan;
    this.#options = options;
  }

  /** Throws if the plan is refused. */
  show(plan: P): void {
    this.#options.show(summarise(plan, this.#options));
    failIfErrors(plan.findings);
  }

  /** Asks the user to confirm a plan. The answer can take any time, so it then plans again. */
  async confirm(plan: P): Promise<P> {
    if (!this.#options.confirm) return plan;
    await this.#options.confirm();
    return this.renew(plan);
  }

  /** Plans again. Only a plan that differs from the confirmed one is shown and confirmed in its turn. */
  async renew(confirmed: P): Promise<P> {
    const plan = await this.#makePlan();
    if (isDeepStrictEqual(comparablePartOf(plan), comparablePartOf(confirmed))) return plan;
    this.show(plan);
    return this.confirm(plan);
  }

  /** Works on a confirmed plan under the app's lease, renewing it first if another run came between. */
  carryOut<T>(
    session: Session,
    confirmed: P,
    work: (plan: P, context: WriteContext) => Promise<T>,
  ): Promise<T> {
    const { wait, timeoutMs } = this.#options;
    return Lease.during(session, timeoutMs, async (lease) => {
      const isOutdated = lease.wasContested || (await confirmed.ledger.isStale());
      return work(isOutdated ? await this.renew(confirmed) : confirmed, { session, lease, wait, timeoutMs });
    });
  }
}

function comparablePartOf(plan: Plan): unknown {
  const { changes, kept, steps, findings } = summarise(plan);
  return [changes, kept, steps, new Set(findings.map(({ message }) => message))];
}
