import type { ClientBase } from 'pg';
import { WorkError } from '../../objects/errors.js';

/** Schema version N is the result of the first N. Once released, an entry never changes: add another. */
export const MIGRATIONS: readonly string[] = [
  `
  CREATE TABLE keelson.resources (
    id text PRIMARY KEY,
    cluster text,
    namespace text NOT NULL,
    kind text NOT NULL,
    name text NOT NULL,
    uid text,
    digest text NOT NULL,
    object jsonb NOT NULL
  );
  CREATE TABLE keelson.edges (
    from_id text NOT NULL,
    to_id text NOT NULL,
    type text NOT NULL,
    attributes jsonb,
    added_at timestamptz NOT NULL,
    removed_at timestamptz
  );
  CREATE INDEX ON keelson.edges (from_id);
  CREATE INDEX ON keelson.edges (to_id);
  CREATE TABLE keelson.events (
    sequence bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    at timestamptz NOT NULL,
    type text NOT NULL CHECK (type IN ('add', 'update', 'delete')),
    id text NOT NULL,
    cluster text,
    namespace text NOT NULL,
    kind text NOT NULL,
    name text NOT NULL,
    uid text
  );
  CREATE INDEX ON keelson.events (at);
  CREATE TABLE keelson.snapshots (
    id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    at timestamptz NOT NULL,
    trigger text NOT NULL,
    resource_count integer NOT NULL,
    edge_count integer NOT NULL,
    duration_ms integer NOT NULL
  );
  CREATE TABLE keelson.span (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    since timestamptz NOT NULL,
    last_write timestamptz NOT NULL
  );
  `,
];

/** Brings the schema to the latest version. Call it inside a transaction. */
export async function migrate(client: ClientBase, migrations: readonly string[] = MIGRATIONS): Promise<void> {
  // IF NOT EXISTS would ask for the right to create schemas, even where someone has made this one for us.
  const schema = await client.query(`SELECT FROM pg_namespace WHERE nspname = 'keelson'`);
  if (schema.rowCount === 0) await client.query('CREATE SCHEMA keelson');
  await client.query(`
    CREATE TABLE IF NOT EXISTS keelson.schema_migrations (
      version integer PRIMARY KEY,
      applied_at timestamptz NOT NULL DEFAULT now()
    )`);
  const { rows } = await client.query<{ version: number | null }>(
    'SELECT max(version) AS version FROM keelson.schema_migrations',
  );
  const version = rows[0]?.version ?? 0;
  if (version > migrations.length) {
    const known = `this Keelson knows versions up to ${migrations.length}`;
    throw new WorkError(`The database has schema version ${version}, but ${known}.`, {
      code: 'history/newer-schema',
      next: 'Upgrade Keelson, or use another database.',
    });
  }
  for (const [index, statements] of migrations.slice(version).entries()) {
    await client.query(statements);
    await client.query('INSERT INTO keelson.schema_migrations (version) VALUES ($1)', [version + index + 1]);
  }
}
