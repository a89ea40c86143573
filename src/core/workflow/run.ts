import type { ClusterReader } from '../cluster/types.js';
import type { HealthCheck } from '../health/report.js';
import type { DataMap } from '../objects/data.js';
import type { KubeObject } from '../objects/object.js';
import type { Resource } from '../objects/resource.js';

/** Resources that are applied together, and the checks that judge their health. */
export interface Batch {
  readonly resources: readonly Resource[];
  readonly healthChecks: readonly HealthCheck[];
}

export function mergeBatches(batches: readonly Batch[]): Batch {
  return {
    resources: batches.flatMap(({ resources }) => resources),
    healthChecks: batches.flatMap(({ healthChecks }) => healthChecks),
  };
}

/** What the executor lets a workflow do. A workflow can write only through `apply` and `remove`, so the ledger misses nothing. */
export interface Run {
  readonly revision: number;
  /** This very revision has been shipped before, so the run only repairs drift. */
  readonly isRepeat: boolean;
  /** False with `--no-wait`. */
  readonly wait: boolean;
  /** The value of `--timeout`. */
  readonly timeoutMs: number;
  readonly signal: AbortSignal;
  /** What the requests of this revision got, by a hash of each. The ledger keeps these, so that none is sent twice. */
  readonly responses: Map<string, DataMap>;
  note(message: string): void;
  cluster(name: string): Promise<ClusterReader>;
  /** Records a batch in the ledger, then applies it. Resources that the plan did not have are planned first. */
  apply(batch: Batch): Promise<void>;
  /** Deletes live objects that the app owns, under the guards of a prune. */
  remove(cluster: string, objects: readonly KubeObject[]): Promise<void>;
  /** Waits for resources that were applied, and gives their live objects in the same order. */
  awaitHealth(resources: readonly Resource[], timeoutMs: number): Promise<(KubeObject | undefined)[]>;
  /** Whether the app that is being shipped owns this live object. */
  owns(live: KubeObject): boolean;
  /** The health of another app. It is `absent` if Keelson has not shipped that app. */
  healthOfApp(app: { name: string; namespace: string }): Promise<'healthy' | 'unhealthy' | 'absent'>;
}
