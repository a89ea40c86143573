import { describe, expect, test } from 'vitest';
import { Session } from '../../../src/core/history/postgres/session.js';
import { selfSigned } from '../../support/certificate.js';
import { run } from '../../support/cli.js';
import { tempFolder } from '../../support/files.js';
import { noPostgres, postgresForSuite } from '../../support/postgres.js';
import { missing, program } from '../../support/programs.js';

const HOW = `SELECT CASE WHEN ssl THEN 'tls' ELSE 'plain' END AS how FROM pg_stat_ssl WHERE pid = pg_backend_pid()`;

async function byKeelson(url) {
  const session = await Session.open(url).catch(() => undefined);
  if (!session) return 'refused';
  const { rows } = await session.run((client) => client.query(HOW));
  await session.close();
  return rows[0].how;
}

async function byLibpq(url) {
  const { code, stdout } = await run(program('psql'), ['-AtXc', HOW, url]);
  return code === 0 ? stdout.trim() : 'refused';
}

describe.skipIf(noPostgres() || missing('psql', 'openssl'))('sslmode', () => {
  const servers = { tls: postgresForSuite({ tls: true }), plain: postgresForSuite() };

  test.for([
    ['tls', '', 'tls'],
    ['tls', 'sslmode=disable', 'plain'],
    ['tls', 'sslmode=allow', 'plain'],
    ['tls', 'sslmode=require', 'tls'],
    ['tls', 'sslmode=require&sslrootcert=OTHER', 'refused'],
    ['tls', 'sslmode=prefer&sslrootcert=OTHER', 'plain'],
    ['tls', 'sslmode=verify-ca', 'refused'],
    ['tls', 'sslmode=verify-ca&sslrootcert=OWN&host=localhost', 'tls'],
    ['tls', 'sslmode=verify-full&sslrootcert=OWN&host=localhost', 'refused'],
    ['tls', 'sslmode=verify-full&sslrootcert=OWN', 'tls'],
    ['tls', 'sslrootcert=system', 'refused'],
    ['tls', 'sslmode=no-verify', 'refused'],
    ['plain', 'sslmode=prefer', 'plain'],
    ['plain', 'sslmode=require', 'refused'],
  ])('a %s server with "%s" gives %s, as with libpq', async ([server, query, expected]) => {
    const other = selfSigned(tempFolder(), 'other').certFile;
    const parameters = query.replace('OWN', servers.tls.certFile).replace('OTHER', other);
    const url = `${await servers[server].freshDatabase()}?${parameters}`;
    expect([await byKeelson(url), await byLibpq(url)]).toEqual([expected, expected]);
  });
});
