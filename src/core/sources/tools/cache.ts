import { createCipheriv, createDecipheriv, createHash, randomBytes } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

const FORMAT = 'v1';
const CIPHER = 'aes-256-gcm';
const NONCE_BYTES = 12;
const TAG_BYTES = 16;
const KEPT_MS = 14 * 24 * 60 * 60 * 1000;

let hasRemovedOld = false;

/** Creates the folder if need be, for the user alone. */
export function cacheFolder(part: 'rendered' | 'fetched'): string {
  const folder = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'keelson', part, FORMAT);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  return folder;
}

/**
 * The stored output for one set of inputs. Output may hold Secrets, so it is encrypted with a key that
 * comes from those inputs, and only who has them can read it.
 */
export class CacheEntry {
  readonly #name: string;
  readonly #key: Buffer;

  constructor(inputs: Iterable<string | Buffer>) {
    const hash = createHash('sha512');
    for (const input of inputs) hash.update(`${Buffer.byteLength(input)}:`).update(input);
    const digest = hash.digest();
    this.#name = digest.subarray(0, 32).toString('hex');
    this.#key = digest.subarray(32);
  }

  /** An entry that is absent or damaged gives nothing. */
  read(): string | undefined {
    try {
      const stored = readFileSync(join(cacheFolder('rendered'), this.#name));
      const decipher = createDecipheriv(CIPHER, this.#key, stored.subarray(0, NONCE_BYTES));
      decipher.setAuthTag(stored.subarray(-TAG_BYTES));
      const body = stored.subarray(NONCE_BYTES, -TAG_BYTES);
      return Buffer.concat([decipher.update(body), decipher.final()]).toString();
    } catch {
      return undefined;
    }
  }

  write(output: string): void {
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv(CIPHER, this.#key, nonce);
    const stored = Buffer.concat([nonce, cipher.update(output), cipher.final(), cipher.getAuthTag()]);
    try {
      const folder = cacheFolder('rendered');
      const draft = join(folder, nonce.toString('hex'));
      writeFileSync(draft, stored, { mode: 0o600 });
      renameSync(draft, join(folder, this.#name));
      removeOldEntries(folder);
    } catch {
      // A cache that cannot be written, as in a read-only home folder, only costs time.
    }
  }
}

function removeOldEntries(folder: string): void {
  if (hasRemovedOld) return;
  hasRemovedOld = true;
  for (const name of readdirSync(folder)) {
    const path = join(folder, name);
    if (Date.now() - statSync(path).mtimeMs > KEPT_MS) rmSync(path, { force: true });
  }
}
