import type { HealthCheck } from '../health/report.js';
import type { Session } from '../ledger/session.js';
import type { Problem } from '../objects/errors.js';
import type { KubeObject } from '../objects/object.js';
import type { Resource } from '../objects/resource.js';
import type { LateResources } from '../workflow/late-resources.js';
import type { DesiredResource } from './desired.js';

/** All that one `up` is to ship. */
export interface Release {
  /** What is known before the run. The plan that the user confirms is made of these. */
  readonly objects: readonly Resource[];
  readonly checks: readonly HealthCheck[];
  /** Without one, `objects` are applied as one batch and waited for. */
  readonly script?: Script;
  /** The earlier revision that this release repeats. */
  readonly restores?: { number: number; digest: string };
  /** How many revisions the ledger is to keep from now on. */
  readonly revisionsKept?: number;
  /** Warnings to show with the plan. */
  readonly findings?: readonly Problem[];
}

/** Decides which batches are applied, and when. Whatever it has not applied when it ends is pruned. */
export interface Script {
  /** JSON data that, beside the objects, tells one revision from another. */
  readonly definition: unknown;
  /** It ends with exactly the release's `objects`, so it need not run again while they are unchanged. */
  readonly isForeseen?: boolean;
  readonly lateResources?: readonly LateResources[];
  readonly pruneOnFailure?: boolean;
  /** Fails by throwing a `UserError`, once all that it started has ended. */
  run(run: Run): Promise<Suspended | undefined>;
}

export interface Suspended {
  /** Shown by `up`, `status` and `history`. */
  readonly reason: string;
  /** JSON data, which the ledger keeps for `up --resume`. */
  readonly state: unknown;
}

/** A run in progress, as a script sees it. Its methods may be called concurrently. */
export interface Run {
  readonly session: Session;
  readonly revision: number;
  /** This very revision has succeeded before, so the run is only repairing drift. */
  readonly isRepeat: boolean;
  /** With `--resume`, the state that the script was suspended with. What it had applied still counts. */
  readonly resumedState?: unknown;
  /** False with `--no-wait`. */
  readonly wait: boolean;
  /** The value of `--timeout`. */
  readonly timeoutMs: number;
  /**
   * Records a batch in the ledger, then applies it in dependency order. Objects that the plan did not have
   * are planned and checked first.
   */
  apply(objects: readonly Resource[], checks?: readonly HealthCheck[]): Promise<DesiredResource[]>;
  /** Gives the live objects by their resources' keys. */
  awaitHealth(
    resources: readonly DesiredResource[],
    timeoutMs?: number,
  ): Promise<Map<string, KubeObject | undefined>>;
}
