import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { chownSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import pg from 'pg';
import { afterAll, beforeAll, vi } from 'vitest';
import { selfSigned } from './certificate.js';
import { freePorts } from './cluster-plane.js';
import { missing, program } from './programs.js';

/** Postgres refuses to run as root, so root runs it as `nobody`. */
const ACCOUNT = process.getuid?.() === 0 ? { uid: 65534, gid: 65534 } : undefined;

/** For `describe.skipIf(noPostgres())`. */
export function noPostgres() {
  return missing('initdb', 'postgres');
}

/** Runs SQL on a connection of its own, and gives the rows of the last statement. */
export async function sql(url: string, text: string, values?: unknown[]) {
  const client = new pg.Client(url);
  await client.connect();
  try {
    return [await client.query(text, values)].flat().at(-1).rows;
  } finally {
    await client.end();
  }
}

/** A real PostgreSQL server on loopback. */
export class TestPostgres {
  readonly password = randomBytes(12).toString('hex');
  readonly #killOnExit = () => this.#server?.kill('SIGQUIT');
  #folder = '';
  #port = 0;
  #server?: ChildProcess;
  /** The file of its certificate, if it serves TLS. */
  certFile?: string;

  async create({ tls = false } = {}) {
    this.#folder = mkdtempSync(join(tmpdir(), 'keelson-postgres-'));
    if (ACCOUNT) chownSync(this.#folder, ACCOUNT.uid, ACCOUNT.gid);
    writeFileSync(join(this.#folder, 'password'), this.password);
    const flags = ['--username=keelson', '--pwfile=password', '--auth=scram-sha-256', '--encoding=UTF8'];
    execFileSync(program('initdb'), [...flags, '--no-locale', '--no-sync', 'data'], this.#spawnOptions());
    if (tls) {
      const { certFile, keyFile } = selfSigned(join(this.#folder, 'data'));
      if (ACCOUNT) chownSync(keyFile, ACCOUNT.uid, ACCOUNT.gid);
      this.certFile = certFile;
    }
    [this.#port] = await freePorts(1);
    process.on('exit', this.#killOnExit);
    await this.start();
  }

  /** Returns once it answers, on the same port and with the same data as before. */
  async start() {
    const settings = [
      `port=${this.#port}`,
      'listen_addresses=127.0.0.1',
      'unix_socket_directories=',
      'fsync=off',
      `ssl=${this.certFile ? 'on' : 'off'}`,
    ];
    const args = ['-D', 'data', ...settings.flatMap((setting) => ['-c', setting])];
    this.#server = spawn(program('postgres'), args, { ...this.#spawnOptions(), stdio: 'ignore' });
    await vi.waitFor(() => sql(this.#url('postgres'), 'SELECT 1'), { timeout: 60_000, interval: 100 });
  }

  /** Ends it at once, with no goodbye to its clients. */
  async crash() {
    const server = this.#server;
    this.#server = undefined;
    if (server?.kill('SIGQUIT')) await once(server, 'exit');
  }

  async destroy() {
    await this.crash();
    process.off('exit', this.#killOnExit);
    rmSync(this.#folder, { recursive: true, force: true });
  }

  /** The URL of a new, empty database. */
  async freshDatabase() {
    const name = `test_${randomBytes(4).toString('hex')}`;
    await sql(this.#url('postgres'), `CREATE DATABASE ${name}`);
    return this.#url(name);
  }

  #url(database: string) {
    return `postgres://keelson:${this.password}@127.0.0.1:${this.#port}/${database}`;
  }

  #spawnOptions() {
    return { ...ACCOUNT, cwd: this.#folder, env: { LC_ALL: 'C' } };
  }
}

/** A server for the tests of the calling suite. */
export function postgresForSuite(options?: { tls: boolean }) {
  const postgres = new TestPostgres();
  beforeAll(() => postgres.create(options));
  afterAll(() => postgres.destroy());
  return postgres;
}
