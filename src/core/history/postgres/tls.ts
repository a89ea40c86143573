import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { ConnectionOptions } from 'node:tls';
import { systemAuthorities } from '../../cluster/system-authorities.js';
import { messageOf, UserError } from '../../objects/errors.js';

const MODES = ['disable', 'allow', 'prefer', 'require', 'verify-ca', 'verify-full'];
const PARAMETERS = ['ssl', 'sslmode', 'sslrootcert', 'sslcert', 'sslkey', 'sslpassword', 'sslcrl'];

export interface TlsPlan {
  /** The URL without its TLS parameters, to which the driver would give other meanings than libpq does. */
  url: string;
  /** The ways to connect, in the order to try them. False is a connection without TLS. */
  attempts: (ConnectionOptions | false)[];
}

/** Reads `sslmode` and its files as libpq does: from the URL, else from `PGSSLMODE` and the like, else by default. */
export async function planTls(url: string): Promise<TlsPlan> {
  const [, address = '', query] = /^([^?]*)\??(.*)$/s.exec(url) ?? [];
  const parameters = new URLSearchParams(query);
  const setting = (name: string): string | undefined =>
    parameters.get(name) || process.env[`PG${name.toUpperCase()}`] || undefined;
  const others = new URLSearchParams([...parameters].filter(([name]) => !PARAMETERS.includes(name)));
  const plainUrl = others.size > 0 ? `${address}?${others}` : address;

  const usesSystem = setting('sslrootcert') === 'system';
  // libpq takes the JDBC spelling `ssl=true` for `sslmode=require`.
  if (parameters.get('ssl') === 'true' && !parameters.has('sslmode')) parameters.set('sslmode', 'require');
  const mode = setting('sslmode') ?? (usesSystem ? 'verify-full' : 'prefer');
  if (!MODES.includes(mode)) throw unusable(`"${mode}" is no sslmode`, `Use one of ${MODES.join(', ')}.`);
  if (usesSystem && mode !== 'verify-full') {
    throw unusable(`sslmode=${mode} is too weak for sslrootcert=system`, 'Use sslmode=verify-full.');
  }
  if (mode === 'disable') return { url: plainUrl, attempts: [false] };

  const ca = usesSystem ? await systemAuthorities() : readFile(setting('sslrootcert'), 'root.crt');
  if (!ca && mode.startsWith('verify-')) {
    throw unusable(
      `sslmode=${mode} needs a root certificate`,
      "Add sslrootcert=FILE, or sslrootcert=system for the system's authorities.",
    );
  }
  const tls: ConnectionOptions = {
    ca,
    crl: ca && readFile(setting('sslcrl'), 'root.crl'),
    cert: readFile(setting('sslcert'), 'postgresql.crt'),
    key: readFile(setting('sslkey'), 'postgresql.key'),
    passphrase: parameters.get('sslpassword') ?? undefined,
    // Wherever there is a root certificate, libpq checks the chain. Only `verify-full` checks the host name.
    rejectUnauthorized: ca !== undefined,
    ...(mode !== 'verify-full' && { checkServerIdentity: () => undefined }),
  };
  if (mode === 'allow') return { url: plainUrl, attempts: [false, tls] };
  return { url: plainUrl, attempts: mode === 'prefer' ? [tls, false] : [tls] };
}

/** The named file, else the one in libpq's own folder if it is there. */
function readFile(named: string | undefined, defaultName: string): Buffer | undefined {
  const { APPDATA } = process.env;
  const file =
    named ?? join(APPDATA ? join(APPDATA, 'postgresql') : join(homedir(), '.postgresql'), defaultName);
  if (!named && !existsSync(file)) return undefined;
  try {
    return readFileSync(file);
  } catch (error) {
    throw unusable(messageOf(error), 'Correct the path.');
  }
}

function unusable(why: string, next: string): UserError {
  return new UserError(`The store's TLS settings cannot be used: ${why}.`, { code: 'history/store', next });
}
