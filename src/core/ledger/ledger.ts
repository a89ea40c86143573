import pLimit from 'p-limit';
import type { HealthCheck } from '../health/report.js';
import { concurrently } from '../objects/concurrency.js';
import { KeelsonError, WorkError } from '../objects/errors.js';
import { addressKey } from './address.js';
import { describeApp } from './app.js';
import {
  type BlobRef,
  type CopyRef,
  type Entry,
  type Inventory,
  LEDGER_FORMAT,
  type Revision,
  type Snapshot,
  type SnapshotItem,
  type Suspension,
} from './format.js';
import { migrateInventory, migrateSnapshot } from './migrate.js';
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

/** What an app has in its clusters, and has had. Changes stay in memory until `save`. */
export class Ledger {
  /** By `addressKey`. */
  readonly entries: Map<string, Entry>;
  /** Oldest first. */
  revisions: Revision[];
  revisionsKept?: number;
  checks: HealthCheck[];
  suspension?: Suspension;
  readonly #environment?: string;
  readonly #secrets: LedgerSecrets;
  readonly #secretCopies: SecretCopies;
  #copies: NonNullable<Inventory['copies']>;
  readonly #oneAtATime = pLimit(1);
  #nextSave?: Promise<void>;
  #version?: string;
  #generation: number;

  private constructor(session: Session, secrets: LedgerSecrets, inventory: Inventory, stored?: StoredHead) {
    this.#environment = session.environment;
    this.#secretCopies = new SecretCopies(session);
    this.#copies = inventory.copies ?? [];
    this.#secrets = secrets;
    this.#version = stored?.version;
    this.#generation = stored?.head.generation ?? 0;
    this.revisions = stored?.head.revisions ?? [];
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
      return new Ledger(session, secrets, migrateInventory(inventory), stored);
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

  /** Moves the values of other namespaces' Secrets out of the snapshots that format 1 wrote. */
  async #upgradeSnapshots(): Promise<void> {
    for (const revision of this.revisions) {
      if (!revision.snapshot || revision.snapshot.format) continue;
      const snapshot = await this.readSnapshot(revision.snapshot);
      // A cluster that is out of reach must not fail the run. The next revision tries again.
      revision.snapshot = await this.#store(snapshot, revision.number).catch((error: unknown) => {
        if (error instanceof KeelsonError) return revision.snapshot;
        throw error;
      });
    }
  }

  async #store(snapshot: Snapshot, revision: number): Promise<BlobRef> {
    const toCopy: [CopyRef, SnapshotItem][] = [];
    const waves = snapshot.waves.map((wave) =>
      wave.map((item) => {
        const copy = this.#secretCopies.placeFor(item);
        if (!copy) return item;
        toCopy.push([copy, item]);
        return { ...item, object: { ...item.object, data: undefined }, copy };
      }),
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

  async #write(): Promise<void> {
    const { revisions, revisionsKept, checks, suspension } = this;
    const entries = [...this.entries.values()];
    const generation = this.#generation + 1;
    const contents: Inventory = { entries, checks, suspension, copies: this.#copies };
    const inventory = await this.#secrets.writeBlob(contents, generation);
    const head = { format: LEDGER_FORMAT, generation, revisions, revisionsKept, inventory };
    this.#version = await this.#secrets.writeHead(head, this.#version);
    this.#generation = generation;
    const blobs = [inventory, suspension?.shipped, ...revisions.map(({ snapshot }) => snapshot)];
    const inUse = blobs.filter((blob) => blob !== undefined);
    await this.#secrets.sweep(generation, inUse);
    await this.#sweepCopies();
  }
}
