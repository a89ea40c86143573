import type { ConnectionOptions } from 'node:tls';
import pLimit from 'p-limit';
import pg from 'pg';
import { KeelsonError, messageOf, systemCodeOf, UserError, WorkError } from '../../objects/errors.js';
import { parseJson } from '../../objects/json.js';
import { planTls, type TlsPlan } from './tls.js';

const OLDEST_MAJOR = 14;
/** The letters of "keel". */
const WRITER_LOCK = 0x6b65656c;
const CONNECT_MS = 5000;
const QUERY_MS = 30_000;

/** With these settings the server ends a session whose connection was dropped silently, which frees its lock. */
const SETTINGS = `SET idle_session_timeout = '2min'; SET idle_in_transaction_session_timeout = '2min'`;

/** One connection, which holds the database's writer lock and does one piece of work at a time. */
export class Session {
  readonly #client: pg.Client;
  readonly #oneAtATime = pLimit(1);

  private constructor(url: string, ssl: ConnectionOptions | false) {
    try {
      this.#client = new pg.Client({
        connectionString: url,
        ssl,
        fallback_application_name: 'keelson',
        connectionTimeoutMillis: CONNECT_MS,
        query_timeout: QUERY_MS,
        keepAlive: true,
      });
    } catch (error) {
      throw new UserError(`The store's URL cannot be used: ${messageOf(error)}.`, {
        code: 'history/store',
        next: 'Write it as postgres://USER@HOST:5432/DATABASE, and percent-encode any password in it.',
      });
    }
    this.#client.setTypeParser(pg.types.builtins.JSONB, parseJson);
    // The next query fails too, and that is where a lost connection is handled.
    this.#client.on('error', () => {});
  }

  static async open(storeUrl: string): Promise<Session> {
    const { url, attempts } = await planTls(storeUrl);
    const session = await Session.#connect(url, attempts);
    try {
      await session.run(takeWriterLock);
    } catch (error) {
      await session.close();
      throw error;
    }
    return session;
  }

  /** Tries each way to connect in turn, as `sslmode=prefer` and `allow` ask. */
  static async #connect(url: string, attempts: TlsPlan['attempts']): Promise<Session> {
    const failures: WorkError[] = [];
    // libpq never uses TLS on a Unix socket.
    const isSocket = new Session(url, false).#client.host.startsWith('/');
    for (const ssl of isSocket ? [false as const] : attempts) {
      const session = new Session(url, ssl);
      try {
        await session.run((client) => client.connect());
        return session;
      } catch (error) {
        await session.close();
        if (!(error instanceof WorkError)) throw error;
        failures.push(error);
      }
    }
    // The server's own refusal, as of a wrong password, says more than a failed handshake does.
    throw failures.find(({ cause }) => cause instanceof pg.DatabaseError) ?? failures.at(-1);
  }

  /** An error names the database and never its URL, which may hold a password. */
  run<T>(work: (client: pg.Client) => Promise<T>): Promise<T> {
    return this.#oneAtATime(work, this.#client).catch((cause: unknown) => {
      if (cause instanceof KeelsonError) throw cause;
      const { database, host, port } = this.#client;
      const reason = messageOf(cause) || systemCodeOf(cause);
      throw new WorkError(`Cannot use database "${database}" at ${host}:${port}: ${reason}.`, {
        code: 'history/unavailable',
        next: "Check that PostgreSQL is running, and the store's address, user and password.",
        cause,
      });
    });
  }

  /** A failure closes the session, which rolls the work back. */
  transaction<T>(work: (client: pg.Client) => Promise<T>): Promise<T> {
    return this.run(async (client) => {
      try {
        await client.query('BEGIN');
        const result = await work(client);
        await client.query('COMMIT');
        return result;
      } catch (error) {
        await this.close();
        throw error;
      }
    });
  }

  close(): Promise<void> {
    return this.#client.end();
  }
}

async function takeWriterLock(client: pg.Client): Promise<void> {
  const { rows } = await client.query<{ major: number; isOurs: boolean }>(
    `SELECT current_setting('server_version_num')::int / 10000 AS major, pg_try_advisory_lock($1) AS "isOurs"`,
    [WRITER_LOCK],
  );
  const { major = 0, isOurs } = rows[0] ?? {};
  if (major < OLDEST_MAJOR) {
    throw new WorkError(`The store is PostgreSQL ${major}, which is too old.`, {
      code: 'history/old-postgres',
      next: `Use PostgreSQL ${OLDEST_MAJOR} or later.`,
    });
  }
  if (!isOurs) {
    throw new WorkError(`Another Keelson server is writing to database "${client.database}".`, {
      code: 'history/in-use',
      next: 'Stop that server, or give this one a database of its own.',
    });
  }
  await client.query(SETTINGS);
}
