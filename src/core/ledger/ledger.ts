import pLimit from 'p-limit';
import type { HealthCheck } from '../health/report.js';
import { concurrently } from '../objects/concurrency.js';
import { KeelsonError, WorkError } from '../objects/errors.js';
import { type Address, addressKey } from './address.js';
import { type App, describeApp } from './app.js';
import {
  type BlobRef,
  type CopyRef,
  type Entry,
  type Inventory,
  LEDGER_FORMAT,
  type ListedCopy,
  type Place,
  type Revision,
  type Snapshot,
  type SnapshotItem,
  type Suspension,
} from './format.js';
import { LedgerKeys } from './keys.js';
import { migrateInventory, migrateRevisions, migrateSnapshot } from './migrate.js';
import { distinctPlaces, placeKey, placesOfSecrets } from './places.js';
import { isSealed } from './sealed-digest.js';
import { SecretCopies } from './secret-copies.js';
import { LedgerSecrets, type StoredHead } from './secrets.js';
import type { Session } from './session.js';

const REVISIONS_KEPT = 10;
const EMPTY: Inventory = { entries: [], checks: [] };

/** The last revision that was seen healthy. If none ever was, the last one that was applied. */
export function lastGoodAmong(revisions: readonly Revision[]): Revision | undefined {
  const restorable = revisions.filter(({ snapshot }) => snapshot);
  return restorable.findLast(({ unverified }) => !unverified) ?? restorable.at(-1);
}

/**
 * What an app has in its clusters, and has had. Changes stay in memory until `save`, which seals each digest that
 * depends on a Secret in another namespace. Such a digest equals no other until `unseal` has been called.
 */
export class Ledger {
  /** By `addressKey`. */
  readonly entries: Map<string, Entry>;
  /** Oldest first. */
  revisions: Revision[];
  revisionsKept?: number;
  checks: HealthCheck[];
  suspension?: Suspension;
  readonly #app: App;
  readonly #uid?: string;
  readonly #environment?: string;
  readonly #secrets: LedgerSecrets;
  readonly #secretCopies: SecretCopies;
  readonly #keys: LedgerKeys;
  #copies: ListedCopy[];
  #listedKeys: Place[];
  readonly #oneAtATime = pLimit(1);
  #nextSave?: Promise<void>;
  #version?: string;
  #generation: number;

  private constructor(session: Session, secrets: LedgerSecrets, inventory: Inventory, stored?: StoredHead) {
    this.#environment = session.environment;
    this.#app = session.app;
    this.#uid = stored?.uid;
    this.#keys = new LedgerKeys(session);
    this.#listedKeys = inventory.keys ?? [];
    this.#secretCopies = new SecretCopies(session, this.#keys);
    this.#copies = inventory.copies ?? [];
    this.#secrets = secrets;
    this.#version = stored?.version;
    this.#generation = stored?.head.generation ?? 0;
    this.revisions = stored ? migrateRevisions(stored.head, inventory, session.app) : [];
    this.revisionsKept = stored?.head.revisionsKept;
    this.entries = new Map(inventory.entries.map((entry) => [addressKey(entry.address), entry]));
    this.checks = inventory.checks;
    this.suspension = inventory.suspension;
  }

  /** An app that has never been shipped has an empty ledger. */
  static async open(session: Session): Promise<Ledger> {
    const secrets = new LedgerSecrets(session.clusters.home, session.app);
    const stored = await secrets.readHead();
    if (!stored) return new Ledger(session, secrets, EMPTY);
    try {
      const inventory = await secrets.readBlob<Inventory>(stored.head.inventory);
      return new Ledger(session, secrets, migrateInventory(inventory, stored.head), stored);
    } catch (error) {
      // Reading takes no lease, so a run may have replaced the inventory since the head was read.
      if ((await secrets.readHead())?.version !== stored.version) return Ledger.open(session);
      throw error;
    }
  }

  static async openExisting(session: Session): Promise<Ledger> {
    const ledger = await Ledger.open(session);
    if (ledger.exists) return ledger;
    const { app, clusters } = session;
    throw new WorkError(`Cluster "${clusters.home.context}" has no app ${describeApp(app)}.`, {
      code: 'app/not-found',
      next: 'Check --name, --namespace and --context. `keelson list -A` shows all apps.',
    });
  }

  get exists(): boolean {
    return this.#version !== undefined;
  }

  get latest(): Revision | undefined {
    return this.revisions.at(-1);
  }

  /** The entries whose keys are not among these. */
  entriesExcept(keys: ReadonlySet<string>): Entry[] {
    return [...this.entries].filter(([key]) => !keys.has(key)).map(([, entry]) => entry);
  }

  async isStale(): Promise<boolean> {
    return (await this.#secrets.readHead())?.version !== this.#version;
  }

  /**
   * Makes the digests of the latest revision and its Secrets ready to compare, and those of these objects. No other
   * key is read, since its cluster may be gone.
   */
  async unseal(addresses: readonly Address[]): Promise<void> {
    const { latest } = this;
    if (latest) latest.digest = await this.unsealedDigest(latest);
    const places = new Set([...(latest?.keys ?? []), ...placesOfSecrets(addresses, this.#app)].map(placeKey));
    const entries = [...this.entries.values()].filter(({ address }) => places.has(placeKey(address)));
    await concurrently(entries, async (entry) =>
      Object.assign(entry, await this.#keys.convert(entry, 'unseal')),
    );
  }

  unsealedDigest({ digest, keys }: Revision): Promise<string> {
    return this.#keys.unseal(digest, keys);
  }

  /** Has the latest revision's digest sealed for those of these objects that are Secrets in other namespaces. */
  sealFor(resources: readonly { address: Address }[]): void {
    const addresses = resources.map(({ address }) => address);
    if (this.latest) addKeys(this.latest, placesOfSecrets(addresses, this.#app));
  }

  /** Random values that only somebody who can read the app's Secrets knows. An app that is new has none. */
  async privateValues(): Promise<string[]> {
    return [...(this.#uid ? [this.#uid] : []), ...(await this.#keys.stored(this.latest?.keys ?? []))];
  }

  /** Marks the revision with this digest as running: the latest one if it is that, else a new one. */
  beginRevision(digest: string, objects: number, note?: string): Revision {
    const { latest } = this;
    const environment = this.#environment ?? latest?.environment;
    const time = new Date().toISOString();
    const attempt = { status: 'running', time, digest, objects, note, environment } as const;
    if (latest?.digest === digest) return Object.assign(latest, attempt);
    if (latest?.status === 'running' || latest?.status === 'suspended') latest.status = 'interrupted';
    const revision = { number: (latest?.number ?? 0) + 1, ...attempt };
    // However many attempts fail, the last revision that worked stays, to roll back to.
    const lastGood = lastGoodAmong(this.revisions);
    const oldest = revision.number + 1 - (this.revisionsKept ?? REVISIONS_KEPT);
    this.revisions = [...this.revisions.filter((old) => old === lastGood || old.number >= oldest), revision];
    return revision;
  }

  async readSnapshot(blob: BlobRef): Promise<Snapshot> {
    const snapshot = migrateSnapshot(await this.#secrets.readBlob<Snapshot>(blob));
    const restore = (wave: SnapshotItem[]): Promise<SnapshotItem[]> =>
      concurrently(wave, (item) => this.#secretCopies.restore(item));
    return { ...snapshot, waves: await concurrently(snapshot.waves, restore) };
  }

  /** Stores a snapshot of the latest revision. It lasts if that revision or the suspension names it at the next `save`. */
  async writeSnapshot(snapshot: Snapshot): Promise<BlobRef> {
    await this.#upgradeSnapshots();
    return this.#store(snapshot, this.latest?.number ?? 0);
  }

  /** Calls that come while a save is under way share the next one. */
  save(): Promise<void> {
    this.#nextSave ??= this.#oneAtATime(() => {
      this.#nextSave = undefined;
      return this.#write();
    });
    return this.#nextSave;
  }

  destroy(): Promise<void> {
    return this.#secrets.deleteAll(this.#version);
  }

  /** Rewrites the snapshots that hold the values of other namespaces' Secrets, or name copies by a plain digest. */
  async #upgradeSnapshots(): Promise<void> {
    for (const revision of this.revisions) {
      const { number, snapshot } = revision;
      const plain = this.#copies.filter(
        ({ hasPlainName, revisions }) => hasPlainName && revisions.includes(number),
      );
      if (snapshot && (!snapshot.format || plain.length > 0)) {
        const rewritten = await this.#rewrite(snapshot, plain, number);
        if (!rewritten) continue;
        revision.snapshot = rewritten;
      }
      for (const copy of plain) copy.revisions = copy.revisions.filter((other) => other !== number);
    }
  }

  /** A cluster that is out of reach must not fail the run, nor cost a snapshot its values. The next revision tries again. */
  async #rewrite(blob: BlobRef, copies: readonly CopyRef[], revision: number): Promise<BlobRef | undefined> {
    const values = await concurrently(copies, (copy) => this.#secretCopies.read(copy));
    if (!values.every(Boolean)) return undefined;
    return this.#store(await this.readSnapshot(blob), revision).catch((error: unknown) => {
      if (error instanceof KeelsonError) return undefined;
      throw error;
    });
  }

  async #store(snapshot: Snapshot, revision: number): Promise<BlobRef> {
    const toCopy: [CopyRef, SnapshotItem][] = [];
    const withoutValues = async (item: SnapshotItem): Promise<SnapshotItem> => {
      const copy = await this.#secretCopies.placeFor(item);
      if (!copy) return item;
      toCopy.push([copy, item]);
      return { ...item, object: { ...item.object, data: undefined }, copy };
    };
    const waves = await Promise.all(snapshot.waves.map((wave) => Promise.all(wave.map(withoutValues))));
    const owner = this.revisions.find(({ number }) => number === revision);
    if (owner)
      addKeys(
        owner,
        toCopy.map(([copy]) => copy),
      );
    for (const [copy] of toCopy) this.#listCopy(copy, revision);
    if (toCopy.length > 0) await this.save();
    await concurrently(toCopy, ([copy, { object }]) => this.#secretCopies.write(copy, object));
    const blob = await this.#secrets.writeBlob({ ...snapshot, waves }, this.#generation + 1);
    return { ...blob, format: LEDGER_FORMAT };
  }

  #listCopy(copy: CopyRef, revision: number): void {
    const listed = this.#copies.find(({ cluster, name }) => cluster === copy.cluster && name === copy.name);
    if (!listed) this.#copies = [...this.#copies, { ...copy, revisions: [revision] }];
    else
      listed.revisions = [
        ...this.#keptAmong(listed.revisions).filter((number) => number !== revision),
        revision,
      ];
  }

  #keptAmong(numbers: readonly number[]): number[] {
    return numbers.filter((number) => this.revisions.some((revision) => revision.number === number));
  }

  async #sweepCopies(): Promise<void> {
    const unused = this.#copies.filter(({ revisions }) => this.#keptAmong(revisions).length === 0);
    await concurrently(unused, async (copy) => {
      if (await this.#secretCopies.delete(copy))
        this.#copies = this.#copies.filter((other) => other !== copy);
    });
  }

  #keysInUse(): Place[] {
    const written = [...this.entries.values()].filter(({ source }) => source).map(({ address }) => address);
    const ofRevisions = this.revisions.flatMap(({ keys = [] }) => keys);
    return distinctPlaces([...ofRevisions, ...placesOfSecrets(written, this.#app)]);
  }

  async #sweepKeys(inUse: readonly Place[]): Promise<void> {
    const needed = new Set(inUse.map(placeKey));
    const unused = this.#listedKeys.filter((place) => !needed.has(placeKey(place)));
    await concurrently(unused, async (place) => {
      if (await this.#keys.delete(place))
        this.#listedKeys = this.#listedKeys.filter((other) => other !== place);
    });
  }

  async #write(): Promise<void> {
    const { revisionsKept, checks, suspension } = this;
    const keysInUse = this.#keysInUse();
    this.#listedKeys = distinctPlaces([...this.#listedKeys, ...keysInUse]);
    const sealed = async (revision: Revision): Promise<Revision> => ({
      ...revision,
      digest: await this.#keys.seal(revision.digest, revision.keys),
    });
    const [revisions, entries] = await Promise.all([
      Promise.all(this.revisions.map(sealed)),
      Promise.all(Array.from(this.entries.values(), (entry) => this.#keys.convert(entry, 'seal'))),
    ]);
    const generation = this.#generation + 1;
    const contents: Inventory = { entries, checks, suspension, copies: this.#copies, keys: this.#listedKeys };
    const inventory = await this.#secrets.writeBlob(contents, generation);
    const head = { format: LEDGER_FORMAT, generation, revisions, revisionsKept, inventory };
    this.#version = await this.#secrets.writeHead(head, this.#version);
    this.#generation = generation;
    await this.#keys.storeNew(keysInUse);
    const blobs = [inventory, suspension?.shipped, ...revisions.map(({ snapshot }) => snapshot)];
    const inUse = blobs.filter((blob) => blob !== undefined);
    await this.#secrets.sweep(generation, inUse);
    await this.#sweepCopies();
    await this.#sweepKeys(keysInUse);
  }
}

/** A digest that is still sealed can be opened only with the keys that it has. */
function addKeys(revision: Revision, places: readonly Place[]): void {
  if (places.length === 0 || isSealed(revision.digest)) return;
  revision.keys = distinctPlaces([...(revision.keys ?? []), ...places]);
}
