import { Multimap } from '../graph/multimap.js';
import { CREATES } from '../graph/store/edges.js';
import { append } from '../objects/data.js';
import { edgeKey } from './rows.js';
import type {
  Batch,
  ChangeEvent,
  Dependent,
  EdgeRow,
  HistoryStore,
  NetChange,
  ResourceSummary,
  StoredGraph,
  StoredSnapshot,
  Traversal,
  Window,
} from './types.js';

/** The most events and past edges that are kept. Beyond it the oldest are dropped, even within the retention period. */
const MAX_KEPT = 200_000;

interface DatedEdge {
  edge: EdgeRow;
  addedAt: Date;
  removedAt?: Date;
}

/** Keeps the past for as long as the process lives. */
export class MemoryStore implements HistoryStore {
  readonly kind = 'memory';
  since = new Date();
  readonly #resources = new Map<string, ResourceSummary>();
  readonly #edges = new Map<string, DatedEdge>();
  #pastEdges: Required<DatedEdge>[] = [];
  #events: ChangeEvent[] = [];
  #snapshots: StoredSnapshot[] = [];
  #snapshotCount = 0;
  #writtenAt?: Date;

  async open(): Promise<StoredGraph> {
    const edges = Array.from(this.#edges.values(), ({ edge }) => edge);
    return { resources: [...this.#resources.values()], edges, writtenAt: this.#writtenAt };
  }

  async write({ at, upserted, deleted, addedEdges, removedEdges, events, snapshot }: Batch): Promise<void> {
    for (const id of deleted) this.#resources.delete(id);
    for (const { object: _object, ...summary } of upserted) this.#resources.set(summary.id, summary);
    for (const key of removedEdges.map(edgeKey)) {
      const dated = this.#edges.get(key);
      if (dated) this.#pastEdges.push({ ...dated, removedAt: at });
      this.#edges.delete(key);
    }
    for (const edge of addedEdges) this.#edges.set(edgeKey(edge), { edge, addedAt: at });
    append(this.#events, events);
    if (snapshot) this.#snapshots.unshift({ ...snapshot, id: ++this.#snapshotCount });
    if (!this.#writtenAt) this.since = at;
    this.#writtenAt = at;
    await this.#trim();
  }

  /** Drops the past up to the newest entry that is over the limit, so that what is left has no holes. */
  async #trim(): Promise<void> {
    const lastSurplusEvent = this.#events.at(-MAX_KEPT - 1);
    const lastSurplusEdge = this.#pastEdges.at(-MAX_KEPT - 1);
    for (const time of [lastSurplusEvent?.at, lastSurplusEdge?.removedAt]) {
      if (time) await this.prune(new Date(time.getTime() + 1));
    }
  }

  async prune(before: Date): Promise<void> {
    if (before > this.since) this.since = before;
    this.#events = this.#events.filter(({ at }) => at >= before);
    this.#pastEdges = this.#pastEdges.filter(({ removedAt }) => removedAt >= before);
    this.#snapshots = this.#snapshots.filter(({ at }) => at >= before);
  }

  async changes({ from, to, namespace, cluster }: Window): Promise<NetChange[]> {
    const changes = new Map<string, NetChange>();
    for (const event of this.#events) {
      if (namespace !== undefined && event.namespace !== namespace) continue;
      if (cluster !== undefined && event.cluster !== cluster) continue;
      if (event.at < from || event.at > to) continue;
      changes.set(event.id, { ...event, firstType: changes.get(event.id)?.firstType ?? event.type });
    }
    return [...changes.values()];
  }

  async snapshots(): Promise<StoredSnapshot[]> {
    return [...this.#snapshots];
  }

  async dependents({ id: start, at, depth: limit, edgeTypes }: Traversal): Promise<Dependent[]> {
    const dependents = new Multimap<string>();
    for (const { edge, addedAt, removedAt } of [...this.#edges.values(), ...this.#pastEdges]) {
      const existed = addedAt <= at && (removedAt === undefined || removedAt > at);
      if (!existed || (edgeTypes.length > 0 && !edgeTypes.includes(edge.type))) continue;
      if (edge.type === CREATES) dependents.add(edge.from, edge.to);
      else dependents.add(edge.to, edge.from);
    }
    const depths = new Map([[start, 0]]);
    for (const [id, depth] of depths) {
      if (depth === limit) break;
      for (const next of dependents.get(id)) if (!depths.has(next)) depths.set(next, depth + 1);
    }
    return Array.from(depths, ([id, depth]) => ({ id, depth })).slice(1);
  }

  async ping(): Promise<void> {}

  async close(): Promise<void> {}
}
