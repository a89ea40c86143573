import { access } from 'node:fs/promises';
import { resolve } from 'node:path';
import { sha256 } from '../objects/digest.js';
import { UserError, WorkError } from '../objects/errors.js';
import { unreadable } from '../objects/text.js';
import { OCI_SCHEME } from './layout.js';
import { runProgram } from './programs.js';

const ADDRESS =
  /^(?<repository>[a-z0-9][a-z0-9.:-]*(?:\/[a-z0-9][\w.-]*)+)(?::(?<tag>\w[\w.-]*))?(?:@(?<digest>sha256:[0-9a-f]{64}))?$/;
const LOOPBACK = /^(localhost|127\.0\.0\.1)[:/]/;

/** One artifact in an OCI registry. oras and cosign make the requests, with the user's `docker login`. */
export class Artifact {
  /** As the user gave it. */
  readonly address: string;
  readonly #repository: string;
  readonly #tag?: string;
  readonly #digest?: string;

  constructor(address: string) {
    const { repository, tag, digest } = ADDRESS.exec(address.slice(OCI_SCHEME.length))?.groups ?? {};
    if (repository === undefined || (tag ?? digest) === undefined) {
      throw new UserError(`"${address}" does not name one version of a pack.`, {
        code: 'pack/address',
        next: `Write ${OCI_SCHEME}HOST/PATH:TAG or ${OCI_SCHEME}HOST/PATH@sha256:DIGEST.`,
      });
    }
    this.address = address;
    this.#repository = repository;
    this.#tag = tag;
    this.#digest = digest;
  }

  /** Everything else is fetched by this digest, so a tag that moves meanwhile changes nothing. */
  async manifest(): Promise<{ bytes: Buffer; digest: string }> {
    const bytes = await this.#fetch('manifest', this.#digest);
    return { bytes, digest: digestOf(bytes) };
  }

  blob(digest: string): Promise<Buffer> {
    return this.#fetch('blob', digest);
  }

  /** Throws unless this digest was signed with the key. No transparency log is consulted. */
  async verify(digest: string, key: string, cwd: string): Promise<void> {
    const keyFile = resolve(cwd, key);
    await access(keyFile).catch((error: unknown) => Promise.reject(unreadable(key, error)));
    const args = ['verify', `--key=${keyFile}`, '--insecure-ignore-tlog', `${this.#repository}@${digest}`];
    await runProgram('cosign', args, {
      explain: (output) =>
        new UserError(`Cannot verify ${this.address} with ${key}: ${reasonIn(output)}.`, {
          code: 'pack/signature',
          next: 'Check that this is the public key of its publisher, and that this version was signed.',
        }),
    });
  }

  async #fetch(what: 'manifest' | 'blob', digest: string | undefined): Promise<Buffer> {
    const target = digest ? `${this.#repository}@${digest}` : `${this.#repository}:${this.#tag}`;
    const transport = LOOPBACK.test(target) ? ['--plain-http'] : [];
    const bytes = await runProgram('oras', [what, 'fetch', '--output=-', ...transport, target], {
      explain: (output) => this.#pullError(reasonIn(output)),
    });
    if (digest && digestOf(bytes) !== digest) throw this.#altered();
    return bytes;
  }

  #pullError(reason: string): UserError {
    if (/mismatch/i.test(reason)) return this.#altered();
    return new WorkError(`Cannot pull ${this.address}: ${reason}.`, {
      code: 'pack/pull',
      next: 'Check the address. For a private registry, run `oras login` or `docker login` first.',
    });
  }

  #altered(): UserError {
    return new UserError(`What the registry sent for ${this.address} does not match its digest.`, {
      code: 'pack/digest',
      next: 'It was damaged or altered after it was pushed. Tell its publisher.',
    });
  }
}

function digestOf(bytes: Buffer): string {
  return `sha256:${sha256(bytes)}`;
}

/** Both programs put warnings and advice around the line that matters. */
function reasonIn(output: string): string {
  const reason = /^Error:? (.+)/m.exec(output)?.[1] ?? output;
  return reason.replace(/[.?]$/, '');
}
