import { Coverage, describeGaps } from '../cluster/coverage.js';
import { type FollowClusterOptions, followCluster } from '../cluster/follow-cluster.js';
import type { Snapshot } from '../cluster/list-kinds.js';
import { qualifiedId } from '../graph/ids.js';
import type { Graph, Placement } from '../graph/store/graph.js';
import type { Address } from '../graph/types.js';
import type { KubeObject, SourcedObject } from '../objects/object.js';
import type { OpenCluster } from './clusters.js';

type LayerOptions = Pick<FollowClusterOptions, 'signal' | 'onStale'> & { onKinds(): void };

/** One cluster's objects in a graph, including those that the user's own objects hide. */
export class LiveLayer {
  readonly context: string;
  readonly #graph: Graph;
  readonly #cluster: OpenCluster;
  readonly #placement: Placement;
  readonly #objects = new Map<string, SourcedObject>();

  constructor(graph: Graph, cluster: OpenCluster) {
    this.context = cluster.reader.context;
    this.#graph = graph;
    this.#cluster = cluster;
    this.#placement = { cluster: cluster.name, live: true };
    const objects = this.#objects;
    for (const sourced of cluster.live.objects) objects.set(this.#idOf(sourced.object), sourced);
    // The cluster's list stays current for a check that rebuilds the graph without the sources.
    cluster.live = {
      ...cluster.live,
      get objects(): SourcedObject[] {
        return [...objects.values()];
      },
    };
  }

  follow({ signal, onStale, onKinds }: LayerOptions): Promise<void> {
    const { reader, live, namespaces } = this.#cluster;
    return followCluster(reader, live.snapshot, {
      namespaces,
      signal,
      onStale,
      onUpsert: (object) => this.#upsert(object),
      onDelete: (object) => this.#delete(object),
      onKinds: (snapshot) => {
        this.#learnKinds(snapshot);
        onKinds();
      },
    });
  }

  /** Shows the live object again that the user's object at this address hid. False if there is none. */
  uncover(address: Address): boolean {
    const hidden = this.#objects.get(qualifiedId(address));
    if (hidden) this.#graph.upsert(hidden, this.#placement);
    return hidden !== undefined;
  }

  #upsert(object: KubeObject): void {
    const sourced = { object, origin: { cluster: this.context } };
    this.#objects.set(this.#idOf(object), sourced);
    const isHidden = this.#graph.nodeOf(object, this.#placement)?.live === false;
    if (!isHidden) this.#graph.upsert(sourced, this.#placement);
  }

  #delete(object: KubeObject): void {
    this.#objects.delete(this.#idOf(object));
    const node = this.#graph.nodeOf(object, this.#placement);
    if (node?.live) this.#graph.delete(node);
  }

  #learnKinds(snapshot: Snapshot): void {
    const { live, name } = this.#cluster;
    live.snapshot = snapshot;
    live.coverage = new Coverage(snapshot);
    live.warnings = describeGaps(this.context, snapshot, {});
    snapshot.discovery.scopes(this.#graph.scopes);
    this.#graph.setCoverage(live.coverage, name);
  }

  #idOf(object: KubeObject): string {
    return qualifiedId(this.#graph.addressOf(object, this.#placement));
  }
}
