import { promisify } from 'node:util';
import { gunzip, gzip } from 'node:zlib';
import { hasReason } from '../cluster/errors.js';
import type { ObjectRef } from '../cluster/types.js';
import type { Cluster } from '../cluster/writer.js';
import { concurrently } from '../objects/concurrency.js';
import { stringAt } from '../objects/data.js';
import { WorkError } from '../objects/errors.js';
import { parseJson, stringifyJson } from '../objects/json.js';
import { type KubeObject, nameOf } from '../objects/object.js';
import { type App, describeApp } from './app.js';
import { digestOfBytes } from './digest.js';
import { type BlobRef, type Head, LEDGER_FORMAT, LEDGER_LABEL, LEDGER_SECRET_TYPE } from './format.js';

const SECRET = { apiVersion: 'v1', kind: 'Secret' } as const;
const HEAD_PREFIX = 'keelson.ledger.';
/** A Secret holds at most 1 MiB. */
const PART_BYTES = 900 * 1024;

export interface StoredHead {
  head: Head;
  /** Changes with every write. */
  version: string;
  uid?: string;
}

/** The apps that have a ledger in a namespace, or in any, in the order of their namespaces and names. */
export async function findLedgers(cluster: Cluster, namespace: string | undefined): Promise<App[]> {
  const { items } = await cluster.list(SECRET, {
    namespace,
    labelSelector: LEDGER_LABEL,
    metadataOnly: true,
  });
  return items
    .filter((secret) => nameOf(secret).startsWith(HEAD_PREFIX))
    .map((head) => ({
      name: nameOf(head).slice(HEAD_PREFIX.length),
      namespace: head.metadata.namespace ?? '',
    }));
}

/** Keeps one app's ledger in Secrets, so that a write either happens whole or not at all. */
export class LedgerSecrets {
  readonly #cluster: Cluster;
  readonly #app: App;
  readonly #headName: string;

  constructor(cluster: Cluster, app: App) {
    this.#cluster = cluster;
    this.#app = app;
    this.#headName = `${HEAD_PREFIX}${app.name}`;
  }

  async readHead(): Promise<StoredHead | undefined> {
    const secret = await this.#cluster.get(this.#ref(this.#headName));
    if (!secret) return undefined;
    return { head: this.#parseHead(payloadOf(secret)), version: versionOf(secret), uid: secret.metadata.uid };
  }

  /** Fails unless the stored head still has this version. Gives the new one. */
  async writeHead(head: Head, version: string | undefined): Promise<string> {
    const payload = Buffer.from(JSON.stringify(head));
    const secret = this.#secret(this.#headName, payload, version);
    try {
      return versionOf(await (version ? this.#cluster.update(secret) : this.#cluster.create(secret)));
    } catch (error) {
      if (!hasReason(error, 'Conflict', 'AlreadyExists')) throw error;
      // A write whose reply was lost is sent again, and then collides with itself.
      const stored = await this.#cluster.get(this.#ref(this.#headName));
      if (stored && payloadOf(stored).equals(payload)) return versionOf(stored);
      throw new WorkError(`Something else changed the ledger of ${describeApp(this.#app)} during this run.`, {
        code: 'ledger/conflict',
        next: 'Run the command again.',
        cause: error,
      });
    }
  }

  async readBlob<T>(blob: BlobRef): Promise<T> {
    const names = this.#partNames(blob);
    const parts = await concurrently(names, async (name) => {
      const secret = await this.#cluster.get(this.#ref(name));
      if (!secret) throw this.#damaged(`the Secret ${name} is missing`);
      return payloadOf(secret);
    });
    const bytes = Buffer.concat(parts);
    if (digestOfBytes(bytes) !== blob.digest) throw this.#damaged(`${names.join(' or ')} was altered`);
    return parseJson((await promisify(gunzip)(bytes)).toString()) as T;
  }

  async writeBlob(value: unknown, generation: number): Promise<BlobRef> {
    const bytes = await promisify(gzip)(stringifyJson(value));
    const blob = { generation, digest: digestOfBytes(bytes), parts: Math.ceil(bytes.length / PART_BYTES) };
    await concurrently(this.#partNames(blob).entries(), async ([index, name]) => {
      const part = bytes.subarray(index * PART_BYTES, (index + 1) * PART_BYTES);
      await this.#cluster.create({ ...this.#secret(name, part), immutable: true }).catch((error) => {
        if (!hasReason(error, 'AlreadyExists')) throw error;
      });
    });
    return blob;
  }

  /**
   * Deletes the parts that a head has made obsolete, also those that a killed run left behind. Parts of later
   * generations are another run's: this one may have stalled, and lost its lease, since it wrote the head.
   */
  async sweep(generation: number, named: readonly BlobRef[]): Promise<void> {
    const kept = new Set(named.flatMap((blob) => this.#partNames(blob)));
    await this.#deleteParts((name) => !kept.has(name) && generationOf(name) <= generation);
  }

  /** Deletes the head first. Parts without a head do no harm, but a head without its parts is a damaged ledger. */
  async deleteAll(version: string | undefined): Promise<void> {
    await this.#cluster.delete(this.#ref(this.#headName), { preconditions: { resourceVersion: version } });
    await this.#deleteParts(() => true);
  }

  async #deleteParts(isObsolete: (name: string) => boolean): Promise<void> {
    const { items } = await this.#cluster.list(SECRET, {
      namespace: this.#app.namespace,
      labelSelector: `${LEDGER_LABEL}=${this.#app.name}`,
      metadataOnly: true,
    });
    const obsolete = items.map(nameOf).filter((name) => name !== this.#headName && isObsolete(name));
    await concurrently(obsolete, (name) => this.#cluster.delete(this.#ref(name)));
  }

  #parseHead(payload: Buffer): Head {
    let head: Partial<Head> | null;
    try {
      head = JSON.parse(payload.toString());
    } catch {
      head = null;
    }
    if (typeof head?.format === 'number' && head.format > LEDGER_FORMAT) {
      const message = `The ledger of ${describeApp(this.#app)} has format ${head.format}, which a newer Keelson wrote.`;
      throw new WorkError(message, { code: 'ledger/format', next: 'Upgrade Keelson.' });
    }
    if (typeof head?.format !== 'number' || !Array.isArray(head.revisions) || !head.inventory) {
      throw this.#damaged(`the Secret ${this.#headName} does not hold one`);
    }
    return head as Head;
  }

  #partNames({ generation, digest, parts }: BlobRef): string[] {
    const prefix = `keelson.part.${this.#app.name}.${generation}.${digest}`;
    return Array.from({ length: parts }, (_, index) => `${prefix}.${index}`);
  }

  #ref(name: string): ObjectRef {
    return { ...SECRET, namespace: this.#app.namespace, name };
  }

  #secret(name: string, payload: Buffer, resourceVersion?: string): KubeObject {
    const labels = { [LEDGER_LABEL]: this.#app.name };
    return {
      ...SECRET,
      metadata: { name, namespace: this.#app.namespace, labels, resourceVersion },
      type: LEDGER_SECRET_TYPE,
      data: { payload: payload.toString('base64') },
    };
  }

  #damaged(how: string): WorkError {
    const { name, namespace } = this.#app;
    return new WorkError(`The ledger of ${describeApp(this.#app)} is damaged: ${how}.`, {
      code: 'ledger/damaged',
      next:
        `Restore it from a backup, or start a new one: \`kubectl -n ${namespace} delete secret -l ${LEDGER_LABEL}=${name}\`, ` +
        'then `keelson up`. The objects keep running.',
    });
  }
}

/** A part's name ends in `GENERATION.DIGEST.N`. */
function generationOf(partName: string): number {
  return Number(partName.split('.').at(-3));
}

function payloadOf(secret: KubeObject): Buffer {
  return Buffer.from(stringAt(secret, ['data', 'payload']) ?? '', 'base64');
}

function versionOf(secret: KubeObject): string {
  return secret.metadata.resourceVersion ?? '';
}
