import { readFileSync } from 'node:fs';
import pg from 'pg';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { MIGRATIONS, migrate } from '../../../src/core/history/postgres/migrations.js';
import { storeAt } from '../../../src/core/history/stores.js';
import { noPostgres, postgresForSuite, sql } from '../../support/postgres.js';
import { changedIds, configMap, deployment, graphOf, moment, put, record, remove } from './fixtures.js';

/** A dump of what the first release wrote. It stands for users' databases, so it is never regenerated. */
const VERSION_1 = readFileSync(new URL('schema-version-1.sql', import.meta.url), 'utf8');
const PATIENCE = { timeout: 30_000 };

describe.skipIf(noPostgres())('Postgres', () => {
  const postgres = postgresForSuite();

  test('opens a database written with schema version 1, and carries its history on', async () => {
    const url = await postgres.freshDatabase();
    await sql(url, VERSION_1);
    const store = await storeAt(url);
    const graph = graphOf(configMap('settings', { mode: 'fast' }), deployment('web', ['settings']));
    await record(graph, store, { retentionMs: Date.now() });

    expect(await changedIds(store)).toEqual({
      added: [],
      modified: ['shop/ConfigMap/settings'],
      removed: ['shop/Service/web'],
    });
    expect(await sql(url, 'SELECT type, id FROM keelson.events ORDER BY sequence')).toEqual([
      { type: 'update', id: 'shop/ConfigMap/settings' },
      { type: 'delete', id: 'shop/Service/web' },
    ]);
    expect(await store.snapshots()).toMatchObject([{ resourceCount: 2 }, { resourceCount: 3 }]);
  });

  test('applies only the migrations that are lacking, and refuses a newer schema', async () => {
    const url = await postgres.freshDatabase();
    await sql(url, VERSION_1);
    const client = new pg.Client(url);
    await client.connect();
    onTestFinished(() => client.end());
    const later = [...MIGRATIONS, 'ALTER TABLE keelson.resources ADD note text'];
    await migrate(client, later);
    await migrate(client, later);

    expect(await sql(url, 'SELECT note FROM keelson.resources')).toHaveLength(3);
    await expect(record(graphOf(), await storeAt(url))).rejects.toMatchObject({
      code: 'history/newer-schema',
    });
  });

  test('reports an outage, then catches up with each change at the time that it was made', async () => {
    const url = await postgres.freshDatabase();
    const [graph, store, onFault] = [graphOf(configMap('old')), await storeAt(url), vi.fn()];
    const recorder = await record(graph, store, { onFault, intervalMs: 50 });
    await postgres.crash();
    await vi.waitFor(() => expect(recorder.fault).toContain('Cannot use database'), PATIENCE);
    put(graph, configMap('new'), configMap('brief'));
    for (const name of ['old', 'brief']) remove(graph, configMap(name));
    const to = await moment();
    await postgres.start();
    await vi.waitFor(() => expect(recorder.fault).toBeUndefined(), PATIENCE);

    expect(onFault.mock.calls).toEqual([[expect.any(String)], [undefined]]);
    expect(await sql(url, 'SELECT name FROM keelson.resources')).toEqual([{ name: 'new' }]);
    expect(await changedIds(store, { to })).toEqual({
      added: ['shop/ConfigMap/new'],
      modified: [],
      removed: ['shop/ConfigMap/brief', 'shop/ConfigMap/old'],
    });
  });

  test('a batch that fails halfway leaves nothing, and is written once later', async () => {
    const url = await postgres.freshDatabase();
    const graph = graphOf();
    const recorder = await record(graph, await storeAt(url));
    await sql(url, 'ALTER TABLE keelson.events ADD CONSTRAINT closed CHECK (false)');
    await moment();
    put(graph, configMap('a'));
    await recorder.flush();
    expect(recorder.fault).toContain('closed');
    expect(await sql(url, 'SELECT id FROM keelson.resources')).toEqual([]);

    await sql(url, 'ALTER TABLE keelson.events DROP CONSTRAINT closed');
    await recorder.flush();
    expect(await sql(url, 'SELECT type, name FROM keelson.events')).toEqual([{ type: 'add', name: 'a' }]);
  });

  test('holds the keys of a Secret, but not its values', async () => {
    const url = await postgres.freshDatabase();
    const annotations = { 'kubectl.kubernetes.io/last-applied-configuration': '{"password":"hunter2"}' };
    const metadata = { name: 'login', annotations };
    const secret = { apiVersion: 'v1', kind: 'Secret', metadata, stringData: { password: 'hunter2' } };
    await record(graphOf(secret), await storeAt(url));
    const [{ dump }] = await sql(url, `SELECT schema_to_xml('keelson', true, false, '') AS dump`);
    expect(dump).toContain('password');
    expect(dump).not.toContain('hunter2');
  });

  test('refuses a second writer', async () => {
    const url = await postgres.freshDatabase();
    await record(graphOf(), await storeAt(url));
    await expect(record(graphOf(), await storeAt(url))).rejects.toMatchObject({ code: 'history/in-use' });
  });

  test('says why it cannot connect, without the password', async () => {
    const url = (await postgres.freshDatabase()).replace(postgres.password, 'hunter2');
    const error = await record(graphOf(), await storeAt(url)).catch((thrown) => thrown);
    expect(error.message).toMatch(
      /^Cannot use database "test_\w+" at 127.0.0.1:\d+: password authentication failed/,
    );
    expect(error.message).not.toContain('hunter2');
  });
});
