import type { ClientBase } from 'pg';
import { stringifyJson } from '../../objects/json.js';
import type { Batch } from '../types.js';

const ROWS_PER_STATEMENT = 1000;
/** Any escape in JSON text, capturing those for NUL and for half a surrogate pair, which jsonb refuses. */
const ESCAPE = /\\(?:(u0000|ud[89a-f]..)|.)/g;

const DELETE_RESOURCES = `
  DELETE FROM keelson.resources WHERE id IN (SELECT jsonb_array_elements_text($1))`;

const UPSERT_RESOURCES = `
  INSERT INTO keelson.resources SELECT * FROM jsonb_populate_recordset(NULL::keelson.resources, $1)
  ON CONFLICT (id) DO UPDATE SET uid = excluded.uid, digest = excluded.digest, object = excluded.object`;

const END_EDGES = `
  UPDATE keelson.edges SET removed_at = $2
  FROM jsonb_to_recordset($1) AS ended ("from" text, "to" text, type text)
  WHERE (from_id, to_id, edges.type) = ("from", "to", ended.type) AND removed_at IS NULL`;

const ADD_EDGES = `
  INSERT INTO keelson.edges (from_id, to_id, type, attributes, added_at)
  SELECT *, $2::timestamptz FROM jsonb_to_recordset($1) AS added ("from" text, "to" text, type text, attributes jsonb)`;

const ADD_EVENTS = `
  INSERT INTO keelson.events (at, type, id, cluster, namespace, kind, name, uid)
  SELECT at, type, id, cluster, namespace, kind, name, uid FROM jsonb_populate_recordset(NULL::keelson.events, $1)`;

const ADD_SNAPSHOT = `
  INSERT INTO keelson.snapshots (at, trigger, resource_count, edge_count, duration_ms) VALUES ($1, $2, $3, $4, $5)`;

const EXTEND_SPAN = `
  INSERT INTO keelson.span (since, last_write) VALUES ($1, $1)
  ON CONFLICT (only_row) DO UPDATE SET last_write = $1`;

export function toJsonb(value: unknown): string {
  return stringifyJson(value).replace(ESCAPE, (sequence, refused) => (refused ? '\uFFFD' : sequence));
}

export async function writeTables(client: ClientBase, batch: Batch): Promise<void> {
  async function forRows(statement: string, rows: readonly unknown[], ...values: unknown[]): Promise<void> {
    for (let start = 0; start < rows.length; start += ROWS_PER_STATEMENT) {
      await client.query(statement, [toJsonb(rows.slice(start, start + ROWS_PER_STATEMENT)), ...values]);
    }
  }
  await forRows(DELETE_RESOURCES, batch.deleted);
  await forRows(UPSERT_RESOURCES, batch.upserted);
  await forRows(END_EDGES, batch.removedEdges, batch.at);
  await forRows(ADD_EDGES, batch.addedEdges, batch.at);
  await forRows(ADD_EVENTS, batch.events);
  if (batch.snapshot) {
    const { at, trigger, resourceCount, edgeCount, durationMs } = batch.snapshot;
    await client.query(ADD_SNAPSHOT, [at, trigger, resourceCount, edgeCount, durationMs]);
  }
  await client.query(EXTEND_SPAN, [batch.at]);
}
