import type { ClientBase } from 'pg';
import { parseId } from '../../graph/ids.js';
import { groupBy } from '../../objects/collections.js';
import { edgeKey } from '../rows.js';
import type { Batch, EdgeRow, StoredGraph } from '../types.js';
import { toJsonb } from './tables.js';

/*
 * Writes go straight to the tables behind AGE's labels. Cypher would search all vertices for each end of
 * each edge, and here names are only ever parameters, never part of a query's text. AGE's ids are
 * sent as agtype, since its 32-bit builds cannot read a graphid from text.
 */

const GRAPH = 'keelson_graph';
/** Leaves room for the `_id_seq` of a label's sequence within Postgres's 63 bytes. */
const MAX_LABEL_LENGTH = 54;

const LABELS = `SELECT label.name, kind FROM ag_label label JOIN ag_graph ON graph = graphid WHERE ag_graph.name = $1`;

const VERTICES = `
  SELECT id, uid, object #> '{metadata,labels}' AS labels, digest IS NULL AS missing,
    digest IS NOT NULL
      OR EXISTS (SELECT FROM keelson.edges WHERE to_id = id AND removed_at IS NULL)
      OR EXISTS (SELECT FROM keelson.edges WHERE from_id = id AND removed_at IS NULL) AS "isNeeded"
  FROM unnest($1::text[]) AS touched (id) LEFT JOIN keelson.resources USING (id)`;

interface VertexRow {
  id: string;
  uid: string | null;
  labels: object | null;
  missing: boolean;
  isNeeded: boolean;
}

type LabelKind = 'v' | 'e';

/**
 * A copy of the stored graph in Apache AGE, for Cypher. It must be rebuilt for each session and after a failed
 * transaction.
 */
export class AgeGraph {
  readonly #client: ClientBase;
  readonly #labels: Map<string, LabelKind>;
  /** AGE's own ids, by object id and by edge key. */
  readonly #vertices = new Map<string, string>();
  readonly #edges = new Map<string, string>();

  private constructor(client: ClientBase, labels: Map<string, LabelKind>) {
    this.#client = client;
    this.#labels = labels;
  }

  /**
   * Undefined unless the database has the extension. It rebuilds all, since the tables may have changed in the
   * meantime.
   */
  static async rebuild(client: ClientBase, { resources, edges }: StoredGraph): Promise<AgeGraph | undefined> {
    const extension = await client.query(`SELECT FROM pg_extension WHERE extname = 'age'`);
    if (extension.rowCount === 0) return undefined;
    await client.query('SET search_path = ag_catalog, public');
    await client.query('SELECT create_graph($1) WHERE NOT EXISTS (SELECT FROM ag_graph WHERE name = $1)', [
      GRAPH,
    ]);
    await client.query(`DELETE FROM ${GRAPH}._ag_label_edge; DELETE FROM ${GRAPH}._ag_label_vertex`);
    const labels = await client.query<{ name: string; kind: LabelKind }>(LABELS, [GRAPH]);
    const graph = new AgeGraph(client, new Map(labels.rows.map(({ name, kind }) => [name, kind])));
    await graph.#syncVertices([...resources.map(({ id }) => id), ...endsOf(edges)]);
    await graph.#addEdges(edges);
    return graph;
  }

  /** Call it after the batch is in the tables, in the same transaction. */
  async write({ upserted, deleted, addedEdges, removedEdges }: Batch): Promise<void> {
    await this.#delete('_ag_label_edge', this.#edges, removedEdges.map(edgeKey));
    await this.#syncVertices([
      ...upserted.map(({ id }) => id),
      ...deleted,
      ...endsOf(addedEdges),
      ...endsOf(removedEdges),
    ]);
    await this.#addEdges(addedEdges);
  }

  /** An object that is gone keeps a vertex, marked as missing, for as long as an edge needs it. */
  async #syncVertices(ids: readonly string[]): Promise<void> {
    if (ids.length === 0) return;
    const { rows } = await this.#client.query<VertexRow>(VERTICES, [[...new Set(ids)]]);
    const unneeded = rows.filter(({ isNeeded }) => !isNeeded).map(({ id }) => id);
    await this.#delete('_ag_label_vertex', this.#vertices, unneeded);

    const needed = rows.filter(({ isNeeded }) => isNeeded);
    const known = needed.filter(({ id }) => this.#vertices.has(id));
    await this.#client.query(
      `UPDATE ${GRAPH}._ag_label_vertex SET properties = fresh
       FROM unnest($1::agtype[], $2::agtype[]) AS changed (vertex, fresh) WHERE id = vertex::graphid`,
      [known.map(({ id }) => this.#vertices.get(id)), known.map(vertexProperties)],
    );

    const fresh = needed.filter(({ id }) => !this.#vertices.has(id));
    for (const [kind, group] of groupBy(fresh, ({ id }) => parseId(id)?.kind ?? '')) {
      const inserted = await this.#client.query<{ id: string; properties: string }>(
        `INSERT INTO ${await this.#tableFor(kind, 'v')} (properties) SELECT unnest($1::agtype[]) RETURNING id, properties`,
        [group.map(vertexProperties)],
      );
      for (const { id, properties } of inserted.rows) this.#vertices.set(JSON.parse(properties).id, id);
    }
  }

  async #addEdges(edges: readonly EdgeRow[]): Promise<void> {
    for (const [type, group] of groupBy(edges, (edge) => edge.type)) {
      const inserted = await this.#client.query<{ id: string; properties: string }>(
        `INSERT INTO ${await this.#tableFor(type, 'e')} (start_id, end_id, properties)
         SELECT source::graphid, target::graphid, properties
         FROM unnest($1::agtype[], $2::agtype[], $3::agtype[]) AS added (source, target, properties)
         RETURNING id, properties`,
        [
          group.map(({ from }) => this.#vertices.get(from)),
          group.map(({ to }) => this.#vertices.get(to)),
          group.map(({ attributes, ...ends }) => toJsonb({ ...attributes, ...ends })),
        ],
      );
      for (const { id, properties } of inserted.rows) this.#edges.set(edgeKey(JSON.parse(properties)), id);
    }
  }

  async #delete(table: string, ageIds: Map<string, string>, keys: readonly string[]): Promise<void> {
    if (keys.length === 0) return;
    await this.#client.query(
      `DELETE FROM ${GRAPH}.${table} WHERE id IN (SELECT unnest($1::agtype[])::graphid)`,
      [keys.map((key) => ageIds.get(key))],
    );
    for (const key of keys) ageIds.delete(key);
  }

  /** The table of the label for a kind or an edge type. A label is a plain word, and never for both vertices and edges. */
  async #tableFor(name: string, kind: LabelKind): Promise<string> {
    let label = name
      .replace(/\W/g, '_')
      .replace(/^(?![A-Za-z])/, 'X')
      .slice(0, MAX_LABEL_LENGTH);
    while (this.#labels.has(label) && this.#labels.get(label) !== kind) label += '_';
    if (!this.#labels.has(label)) {
      await this.#client.query(`SELECT create_${kind}label($1, $2)`, [GRAPH, label]);
      this.#labels.set(label, kind);
    }
    return `${GRAPH}."${label}"`;
  }
}

function endsOf(edges: readonly EdgeRow[]): string[] {
  return edges.flatMap(({ from, to }) => [from, to]);
}

function vertexProperties({ id, uid, labels, missing }: VertexRow): string {
  const { cluster, namespace, kind, name } = parseId(id) ?? {};
  return toJsonb({
    id,
    cluster,
    namespace,
    kind,
    name,
    uid: uid ?? undefined,
    labels: labels ?? {},
    missing,
  });
}
