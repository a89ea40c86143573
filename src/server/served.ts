import type { CheckResult, Finding } from '../core/checks/types.js';
import { kindAliases } from '../core/graph/address.js';
import { type Cycle, findCycles } from '../core/graph/analyses/cycles.js';
import { type SearchIndex, searchIndexOf } from '../core/graph/analyses/search.js';
import type { Graph } from '../core/graph/store/graph.js';
import type { GraphNode } from '../core/graph/types.js';
import type { Recorder } from '../core/history/recorder.js';
import type { Following } from '../core/inspect/follow.js';
import type { FollowedEnvironment, FollowedEnvironments } from '../core/inspect/follow-environments.js';

/** All that the routes answer from. Only the web page reaches an environment other than the first. */
export class Served {
  readonly environments: FollowedEnvironments;
  readonly graph: Graph;
  readonly following: Following;
  readonly recorder: Recorder;
  /** Keelson's version. */
  readonly version: string;
  /** The names of the clusters of a federated graph; otherwise empty. */
  readonly clusters: string[];
  readonly checked: () => Promise<CheckResult>;
  readonly cycles: () => Cycle[];
  readonly searchIndex: () => SearchIndex<GraphNode>;

  constructor(environments: FollowedEnvironments, recorder: Recorder, version: string) {
    const { opened, following, check } = environments.first;
    this.environments = environments;
    this.graph = opened.graph;
    this.following = following;
    this.recorder = recorder;
    this.version = version;
    this.clusters = opened.clusters.flatMap(({ name }) => name ?? []).sort();
    this.checked = this.untilChanged(check);
    this.cycles = this.untilChanged(() => findCycles(this.graph));
    this.searchIndex = this.untilChanged(() => searchIndexOf(this.graph.nodes(), kindAliases(this.graph)));
  }

  async findings(): Promise<Finding[]> {
    return (await this.checked()).findings;
  }

  untilChanged<T>(compute: () => T): () => T {
    return untilChanged(this.environments.first, compute);
  }

  /** One silent cluster of several does not take the others out of service. */
  get unreadyBecause(): string | undefined {
    if (this.recorder.fault !== undefined) return 'The database is unavailable.';
    const isCutOff = this.following.status.stale.length >= Math.max(1, this.clusters.length);
    return isCutOff ? 'No cluster can be followed.' : undefined;
  }
}

/** Computes on first use, and again only once the graph, or what was read to make it, has changed. */
export function untilChanged<T>({ opened, following }: FollowedEnvironment, compute: () => T): () => T {
  let kept: { revision: number; status: object; value: T } | undefined;
  return () => {
    const { revision } = opened.graph;
    const { status } = following;
    if (kept?.revision !== revision || kept.status !== status) kept = { revision, status, value: compute() };
    return kept.value;
  };
}
