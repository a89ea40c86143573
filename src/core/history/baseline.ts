import { isDeepStrictEqual } from 'node:util';
import type { Graph } from '../graph/store/graph.js';
import type { GraphNode } from '../graph/types.js';
import { edgeKey, edgeRowOf, rowOf } from './rows.js';
import type { Batch, ChangeEvent, EdgeRow, ResourceRow, ResourceSummary, StoredGraph } from './types.js';

/** A change to the graph, as it was seen. */
export interface Observation {
  node: GraphNode;
  isDeleted: boolean;
  at: Date;
}

/** What a store holds now. Comparing it with the graph gives the next batch to write. */
export class Baseline {
  readonly #resources: Map<string, ResourceSummary>;
  #edges: Map<string, EdgeRow>;
  /** The first graph that a store gets starts its history, so its objects are not recorded as changes. */
  #isBlank: boolean;

  constructor({ resources, edges, writtenAt }: StoredGraph) {
    this.#resources = new Map(resources.map((row) => [row.id, row]));
    this.#edges = new Map(edges.map((edge) => [edgeKey(edge), edge]));
    this.#isBlank = writtenAt === undefined;
  }

  get counts(): { resourceCount: number; edgeCount: number } {
    return { resourceCount: this.#resources.size, edgeCount: this.#edges.size };
  }

  /**
   * Updates the baseline to the current graph, and returns the batch that updates the store likewise. The
   * observations only supply times and intermediate versions, so the result is right even if some are missing.
   */
  advance(graph: Graph, observations: readonly Observation[], at: Date): Batch {
    const events: ChangeEvent[] = [];
    const outcomes = new Map<string, ResourceRow | undefined>();
    const keep = (row: ResourceRow, time: Date): void => {
      const previous = this.#resources.get(row.id);
      if (previous?.digest === row.digest) return;
      this.#resources.set(row.id, row);
      outcomes.set(row.id, row);
      events.push(eventOf(previous ? 'update' : 'add', row, time));
    };
    const drop = (row: ResourceSummary, time: Date): void => {
      if (!this.#resources.delete(row.id)) return;
      outcomes.set(row.id, undefined);
      events.push(eventOf('delete', row, time));
    };

    for (const { node, isDeleted, at: time } of observations) {
      if (isDeleted) drop(rowOf(node), time);
      else keep(rowOf(node), time);
    }
    const current = new Map(graph.nodes().map((node) => [rowOf(node).id, rowOf(node)]));
    for (const row of current.values()) keep(row, at);
    for (const row of this.#resources.values()) if (!current.has(row.id)) drop(row, at);

    const wasBlank = this.#isBlank;
    this.#isBlank = false;
    return {
      at,
      upserted: [...outcomes.values()].filter((row) => row !== undefined),
      deleted: [...outcomes.keys()].filter((id) => !current.has(id)),
      events: wasBlank ? [] : events,
      ...this.#advanceEdges(graph),
    };
  }

  /** Compares all of them, since a change to one object, such as a Namespace, can move edges between others. */
  #advanceEdges(graph: Graph): Pick<Batch, 'addedEdges' | 'removedEdges'> {
    const before = this.#edges;
    const rows = graph.edges().map(edgeRowOf);
    const after = new Map(rows.map((edge) => [edgeKey(edge), edge]));
    this.#edges = after;
    return { addedEdges: onlyIn(after, before), removedEdges: onlyIn(before, after) };
  }
}

function onlyIn(these: ReadonlyMap<string, EdgeRow>, those: ReadonlyMap<string, EdgeRow>): EdgeRow[] {
  const edges: EdgeRow[] = [];
  for (const [key, edge] of these) {
    const other = those.get(key);
    if (!other || !isDeepStrictEqual(other.attributes, edge.attributes)) edges.push(edge);
  }
  return edges;
}

function eventOf(type: ChangeEvent['type'], row: ResourceSummary, at: Date): ChangeEvent {
  const { id, cluster, namespace, kind, name, uid } = row;
  return { type, at, id, cluster, namespace, kind, name, uid };
}
