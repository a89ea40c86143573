import { PGlite } from '@electric-sql/pglite';
import { age } from '@electric-sql/pglite-age';
import { PGLiteSocketServer } from '@electric-sql/pglite-socket';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { storeAt } from '../../../src/core/history/stores.js';
import { freePorts } from '../../support/cluster-plane.js';
import { configMap, deployment, graphOf, put, record, remove, service } from './fixtures.js';

const ODD = `it's "$$" \\ }) DETACH DELETE n //`;

let database: PGlite;
let server: PGLiteSocketServer;
let url: string;

beforeAll(async () => {
  database = await PGlite.create({ extensions: { age } });
  const [port] = await freePorts(1);
  server = new PGLiteSocketServer({ db: database, host: '127.0.0.1', port, maxConnections: 4 });
  await server.start();
  url = `postgres://postgres@127.0.0.1:${port}/postgres`;
});

beforeEach(async () => {
  await database.exec('DROP SCHEMA IF EXISTS keelson CASCADE');
});

afterAll(async () => {
  await server.stop();
  await database.close();
});

/** The values of a query that returns one list per row. */
async function cypher(query: string) {
  const { rows } = await database.query<{ row: string }>(
    `SELECT * FROM ag_catalog.cypher('keelson_graph', $query$ ${query} $query$) AS (row ag_catalog.agtype)`,
  );
  return rows.map(({ row }) => JSON.parse(row)).sort();
}

async function recordWithAge(graph) {
  await database.exec('CREATE EXTENSION IF NOT EXISTS age');
  return record(graph, await storeAt(url));
}

test('takes in what was stored before the extension came', async () => {
  const graph = graphOf(configMap('a'), deployment('web', ['a']));
  await (await record(graph, await storeAt(url))).stop();
  await recordWithAge(graph);
  expect(await cypher('MATCH (d)-[:USES_CONFIGMAP]->(c) RETURN [d.name, c.name]')).toEqual([['web', 'a']]);
});

test('answers graph patterns, whatever the names hold', async () => {
  await recordWithAge(graphOf(configMap(ODD), deployment('$$', [ODD]), service(`'`, '$$')));
  const pattern = '(s:Service)-[:SELECTS]->(d:Deployment)-[:USES_CONFIGMAP]->(c:ConfigMap)';
  expect(await cypher(`MATCH ${pattern} RETURN [s.name, d.name, c.name]`)).toEqual([[`'`, '$$', ODD]]);
});

test('follows changes, and keeps a deleted object as missing while something names it', async () => {
  const graph = graphOf(configMap(ODD), deployment('web', [ODD]));
  const recorder = await recordWithAge(graph);
  const configMaps = () => cypher('MATCH (c:ConfigMap) RETURN [c.name, c.missing]');
  expect(await configMaps()).toEqual([[ODD, false]]);

  remove(graph, configMap(ODD));
  await recorder.flush();
  expect(await configMaps()).toEqual([[ODD, true]]);

  put(graph, deployment('web', ['next']), configMap('next'));
  await recorder.flush();
  expect(await configMaps()).toEqual([['next', false]]);
  const edges = graph.edges().map(({ from, to, type }) => [from, type, to]);
  expect(await cypher('MATCH (a)-[e]->(b) RETURN [a.id, type(e), b.id]')).toEqual(edges.sort());
});

test('gives any edge type a label', async () => {
  const graph = graphOf(configMap('a'), configMap('b'));
  const [from, to] = graph.nodes();
  const types = [ODD, '1st', 'ConfigMap', 'X'];
  graph.setExtraEdges(
    from,
    types.map((type) => ({ type, from, to })),
  );
  await recordWithAge(graph);
  expect(await cypher('MATCH ()-[e]->() RETURN [e.type]')).toEqual(types.map((type) => [type]).sort());
});

test('is written in the same transaction as the tables', async () => {
  const graph = graphOf(configMap('a'));
  const recorder = await recordWithAge(graph);
  await database.exec('ALTER TABLE keelson_graph."ConfigMap" ADD CONSTRAINT closed CHECK (false) NOT VALID');
  put(graph, configMap('b'));
  await recorder.flush();
  expect(recorder.fault).toContain('closed');

  await database.exec('ROLLBACK; ALTER TABLE keelson_graph."ConfigMap" DROP CONSTRAINT closed');
  expect((await database.query('SELECT name FROM keelson.resources')).rows).toEqual([{ name: 'a' }]);
  await recorder.flush();
  expect(await cypher('MATCH (c) RETURN [c.name]')).toEqual([['a'], ['b']]);
});
