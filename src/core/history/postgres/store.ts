import type { ClientBase, QueryResultRow } from 'pg';
import { CREATES } from '../../graph/store/edges.js';
import { WorkError } from '../../objects/errors.js';
import type {
  Batch,
  Dependent,
  EdgeRow,
  HistoryStore,
  NetChange,
  ResourceSummary,
  StoredGraph,
  StoredSnapshot,
  Traversal,
  Window,
} from '../types.js';
import { AgeGraph } from './age.js';
import { migrate } from './migrations.js';
import { Session } from './session.js';
import { writeTables } from './tables.js';

const RESOURCES = 'SELECT id, cluster, namespace, kind, name, uid, digest FROM keelson.resources';
const EDGES = `SELECT from_id AS "from", to_id AS "to", type, attributes FROM keelson.edges WHERE removed_at IS NULL`;
const SPAN = 'SELECT since, last_write AS "writtenAt" FROM keelson.span';

const PRUNE = `
  WITH events AS (DELETE FROM keelson.events WHERE at < $1),
    edges AS (DELETE FROM keelson.edges WHERE removed_at < $1),
    snapshots AS (DELETE FROM keelson.snapshots WHERE at < $1)
  UPDATE keelson.span SET since = greatest(since, $1) RETURNING since`;

const CHANGES = `
  SELECT DISTINCT ON (id) id, cluster, namespace, kind, name, uid, at, type,
    first_value(type) OVER (PARTITION BY id ORDER BY sequence) AS "firstType"
  FROM keelson.events
  WHERE at BETWEEN $1 AND $2 AND ($3::text IS NULL OR namespace = $3) AND ($4::text IS NULL OR cluster = $4)
  ORDER BY id, sequence DESC`;

const SNAPSHOTS = `
  SELECT id, at, trigger, resource_count AS "resourceCount", edge_count AS "edgeCount", duration_ms AS "durationMs"
  FROM keelson.snapshots ORDER BY id DESC`;

/**
 * UNION keeps an object once per depth, so neither cycles nor many paths to it multiply the work. OFFSET
 * makes each step an index look-up, even before Postgres has statistics on the table.
 */
const DEPENDENTS = `
  WITH RECURSIVE reached (id, depth) AS (
    SELECT $1::text, 0
    UNION
    SELECT dependent, depth + 1
    FROM reached, LATERAL (
      SELECT from_id AS dependent, type, added_at, removed_at FROM keelson.edges WHERE to_id = id AND type <> $5
      UNION ALL
      SELECT to_id, type, added_at, removed_at FROM keelson.edges WHERE from_id = id AND type = $5
      OFFSET 0
    ) AS step
    WHERE depth < $3
      AND added_at <= $2 AND (removed_at IS NULL OR removed_at > $2)
      AND (cardinality($4::text[]) = 0 OR type = ANY ($4))
  )
  SELECT id, min(depth) AS depth FROM reached WHERE id <> $1 GROUP BY id`;

export class PostgresStore implements HistoryStore {
  readonly kind = 'postgres';
  readonly #url: string;
  #session?: Session;
  #age?: AgeGraph;
  #since?: Date;

  constructor(url: string) {
    this.#url = url;
  }

  get since(): Date {
    return this.#since ?? new Date();
  }

  async open(): Promise<StoredGraph> {
    await this.close();
    this.#session = await Session.open(this.#url);
    return this.#session.transaction(async (client) => {
      await migrate(client);
      const resources = await select<ResourceSummary>(client, RESOURCES);
      const edges = await select<EdgeRow>(client, EDGES);
      const [span] = await select<{ since: Date; writtenAt: Date }>(client, SPAN);
      this.#age = await AgeGraph.rebuild(client, { resources, edges });
      this.#since = span?.since;
      return { resources, edges, writtenAt: span?.writtenAt };
    });
  }

  async write(batch: Batch): Promise<void> {
    await this.#connected().transaction(async (client) => {
      await writeTables(client, batch);
      await this.#age?.write(batch);
    });
    this.#since ??= batch.at;
  }

  async ping(): Promise<void> {
    await this.#query('SELECT 1');
  }

  async prune(before: Date): Promise<void> {
    const [span] = await this.#query<{ since: Date }>(PRUNE, [before]);
    this.#since = span?.since;
  }

  changes({ from, to, namespace, cluster }: Window): Promise<NetChange[]> {
    return this.#query(CHANGES, [from, to, namespace, cluster]);
  }

  snapshots(): Promise<StoredSnapshot[]> {
    return this.#query(SNAPSHOTS);
  }

  dependents({ id, at, depth, edgeTypes }: Traversal): Promise<Dependent[]> {
    return this.#query(DEPENDENTS, [id, at, depth, edgeTypes, CREATES]);
  }

  async close(): Promise<void> {
    const session = this.#session;
    this.#session = undefined;
    await session?.close();
  }

  async #query<Row extends QueryResultRow>(text: string, values?: unknown[]): Promise<Row[]> {
    return this.#connected().run((client) => select<Row>(client, text, values));
  }

  #connected(): Session {
    if (this.#session) return this.#session;
    throw new WorkError('The database is not connected.', { code: 'history/unavailable' });
  }
}

/** The rows of a query, in which NULL is an absent field. */
async function select<Row extends QueryResultRow>(
  client: ClientBase,
  text: string,
  values?: unknown[],
): Promise<Row[]> {
  const { rows } = await client.query<Row>(text, values);
  return rows.map((row) => {
    const present = Object.entries(row).filter(([, value]) => value !== null);
    return Object.fromEntries(present) as Row;
  });
}
