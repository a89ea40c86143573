import { randomBytes } from 'node:crypto';
import { hasReason } from '../cluster/errors.js';
import type { ObjectRef } from '../cluster/types.js';
import { concurrently } from '../objects/concurrency.js';
import { stringAt } from '../objects/data.js';
import { KeelsonError, type Problem } from '../objects/errors.js';
import { ownerLabels } from './app.js';
import { digestOf } from './digest.js';
import { type Entry, LEDGER_LABEL, LEDGER_SECRET_TYPE, type Place } from './format.js';
import { placeKey, placesOfSecrets } from './places.js';
import { isSealed, sealDigest, unsealDigest } from './sealed-digest.js';
import type { Session } from './session.js';

/** No app can have this name, so the ledger of an app in that namespace never takes a key for one of its parts. */
const KEY_LABEL_VALUE = 'Key';
const KEY_BYTES = 32;

interface Key {
  readonly bytes: Buffer;
  /** A key that is `new` has yet to be stored. One that is `unusable` stands in for one that is out of reach. */
  state: 'stored' | 'new' | 'unusable';
}

/**
 * A digest of a Secret lets its reader test guesses at the values. So the ledger seals the digests that depend on a
 * Secret in another namespace or cluster, with a random key that is kept beside that Secret.
 *
 * No failure to reach a key stops a run. What it sealed then counts as changed, and nothing is given away.
 */
export class LedgerKeys {
  readonly #session: Session;
  readonly #keys = new Map<string, Promise<Key>>();

  constructor(session: Session) {
    this.#session = session;
  }

  async seal(digest: string, places: readonly Place[] = []): Promise<string> {
    if (places.length === 0 || isSealed(digest)) return digest;
    return sealDigest(digest, await this.#bytesOf(places));
  }

  async unseal(digest: string, places: readonly Place[] = []): Promise<string> {
    return isSealed(digest) ? unsealDigest(digest, await this.#bytesOf(places)) : digest;
  }

  /** The entry with its digests sealed or unsealed, if it is that of a Secret elsewhere. */
  async convert(entry: Entry, how: 'seal' | 'unseal'): Promise<Entry> {
    const places = placesOfSecrets([entry.address], this.#session.app);
    if (places.length === 0) return entry;
    const { source, applied } = entry;
    return {
      ...entry,
      source: source && (await this[how](source, places)),
      applied: applied && { ...applied, sent: await this[how](applied.sent, places) },
    };
  }

  /** A digest that only a reader of that namespace's Secrets can repeat. */
  async keyedDigest(data: unknown, place: Place): Promise<string> {
    return digestOf([(await this.#keyOf(place)).bytes.toString('hex'), data]);
  }

  /** Those that the clusters have, as text. */
  async stored(places: readonly Place[]): Promise<string[]> {
    const keys = await concurrently(places, (place) => this.#keyOf(place));
    return keys.filter(({ state }) => state === 'stored').map(({ bytes }) => bytes.toString('hex'));
  }

  /** Stores those that this run has made up. One whose namespace does not exist yet waits for the next call. */
  async storeNew(places: readonly Place[]): Promise<void> {
    await concurrently(places, async (place) => {
      const key = await this.#keys.get(placeKey(place));
      if (key?.state !== 'new') return;
      try {
        await this.#create(place, key);
        key.state = 'stored';
      } catch (error) {
        if (!(error instanceof KeelsonError)) throw error;
        if (hasReason(error, 'NotFound')) return;
        key.state = 'unusable';
        this.#warn(place, error);
      }
    });
  }

  /** False if the key may still be there, in which case a later run tries again. */
  async delete(place: Place): Promise<boolean> {
    this.#keys.delete(placeKey(place));
    try {
      await (await this.#session.clusters.get(place.cluster)).delete(this.#ref(place));
      return true;
    } catch (error) {
      if (error instanceof KeelsonError) return false;
      throw error;
    }
  }

  #bytesOf(places: readonly Place[]): Promise<Buffer[]> {
    return concurrently(places, async (place) => (await this.#keyOf(place)).bytes);
  }

  #keyOf(place: Place): Promise<Key> {
    const key = this.#keys.get(placeKey(place)) ?? this.#read(place);
    this.#keys.set(placeKey(place), key);
    return key;
  }

  async #read(place: Place): Promise<Key> {
    try {
      const secret = await (await this.#session.clusters.get(place.cluster)).get(this.#ref(place));
      const stored = stringAt(secret, ['data', 'key']);
      if (stored) return { bytes: Buffer.from(stored, 'base64'), state: 'stored' };
      return { bytes: randomBytes(KEY_BYTES), state: 'new' };
    } catch (error) {
      if (!(error instanceof KeelsonError)) throw error;
      this.#warn(place, error);
      return { bytes: randomBytes(KEY_BYTES), state: 'unusable' };
    }
  }

  async #create(place: Place, { bytes }: Key): Promise<void> {
    const { app, clusters } = this.#session;
    const { apiVersion, kind, name, namespace } = this.#ref(place);
    const labels = { ...ownerLabels(app), [LEDGER_LABEL]: KEY_LABEL_VALUE };
    const cluster = await clusters.get(place.cluster);
    await cluster.create({
      apiVersion,
      kind,
      metadata: { name, namespace, labels },
      type: LEDGER_SECRET_TYPE,
      immutable: true,
      data: { key: bytes.toString('base64') },
    });
  }

  #warn(place: Place, { message }: KeelsonError): void {
    const problem: Problem = {
      severity: 'warning',
      code: 'ledger/key-unusable',
      message: `The key ${place.namespace}/${this.#ref(place).name} is out of reach, so a revision with a Secret in that namespace counts as changed. ${message}`,
      next: 'Check that you may get and create Secrets there.',
    };
    this.#session.report({ type: 'warnings', problems: [problem] });
  }

  #ref({ namespace }: Place): ObjectRef {
    const { app } = this.#session;
    return { apiVersion: 'v1', kind: 'Secret', namespace, name: `keelson.key.${app.name}.${app.namespace}` };
  }
}
