import type { Finding } from '../core/checks/types.js';
import { type Cycle, findCycles } from '../core/graph/analyses/cycles.js';
import { type SearchIndex, searchIndexOf } from '../core/graph/analyses/search.js';
import type { Graph } from '../core/graph/store/graph.js';
import type { GraphNode } from '../core/graph/types.js';
import type { Recorder } from '../core/history/recorder.js';
import { checkOpenGraph } from '../core/inspect/findings.js';
import type { Following } from '../core/inspect/follow.js';
import type { OpenGraph } from '../core/inspect/open.js';

/** All that the routes answer from. */
export class Served {
  readonly graph: Graph;
  readonly following: Following;
  readonly recorder: Recorder;
  /** Keelson's version. */
  readonly version: string;
  /** The names of the clusters of a federated graph; otherwise empty. */
  readonly clusters: string[];
  readonly findings: () => Promise<Finding[]>;
  readonly cycles: () => Cycle[];
  readonly searchIndex: () => SearchIndex<GraphNode>;

  constructor(opened: OpenGraph, following: Following, recorder: Recorder, version: string) {
    this.graph = opened.graph;
    this.following = following;
    this.recorder = recorder;
    this.version = version;
    this.clusters = opened.clusters.flatMap(({ name }) => name ?? []).sort();
    this.findings = this.untilChanged(async () => (await checkOpenGraph(opened)).findings);
    this.cycles = this.untilChanged(() => findCycles(this.graph));
    this.searchIndex = this.untilChanged(() => searchIndexOf(this.graph.nodes()));
  }

  /** Computes on first use, and again only once the graph, or what was read to make it, has changed. */
  untilChanged<T>(compute: () => T): () => T {
    let kept: { revision: number; status: object; value: T } | undefined;
    return () => {
      const { revision } = this.graph;
      const { status } = this.following;
      if (kept?.revision !== revision || kept.status !== status) {
        kept = { revision, status, value: compute() };
      }
      return kept.value;
    };
  }

  /** One silent cluster of several does not take the others out of service. */
  get unreadyBecause(): string | undefined {
    if (this.recorder.fault !== undefined) return 'The database is unavailable.';
    const isCutOff = this.following.status.stale.length >= Math.max(1, this.clusters.length);
    return isCutOff ? 'No cluster can be followed.' : undefined;
  }
}
