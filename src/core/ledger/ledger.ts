import pLimit from 'p-limit';
import type { HealthCheck } from '../health/report.js';
import { WorkError } from '../objects/errors.js';
import { addressKey } from './address.js';
import { describeApp } from './app.js';
import {
  type BlobRef,
  type Entry,
  type Inventory,
  LEDGER_FORMAT,
  type Revision,
  type Snapshot,
  type Suspension,
} from './format.js';
import { migrateInventory, migrateSnapshot } from './migrate.js';
import { LedgerSecrets, type StoredHead } from './secrets.js';
import type { Session } from './session.js';

const REVISIONS_KEPT = 10;
const EMPTY: Inventory = { entries: [], checks: [] };

/** What an app has in its clusters, and has had. Changes stay in memory until `save`. */
export class Ledger {
  /** By `addressKey`. */
  readonly entries: Map<string, Entry>;
  /** Oldest first. */
  revisions: Revision[];
  revisionsKept?: number;
  checks: HealthCheck[];
  suspension?: Suspension;
  readonly #secrets: LedgerSecrets;
  readonly #oneAtATime = pLimit(1);
  #nextSave?: Promise<void>;
  #version?: string;
  #generation: number;

  private constructor(secrets: LedgerSecrets, inventory: Inventory, stored?: StoredHead) {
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
    if (!stored) return new Ledger(secrets, EMPTY);
    try {
      const inventory = await secrets.readBlob<Inventory>(stored.head.inventory);
      return new Ledger(secrets, migrateInventory(inventory), stored);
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
      next: `Check --name, --namespace and --context. \`kubectl get secrets -A -l keelson.dev/ledger\` shows the apps' ledgers.`,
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
    const attempt = { status: 'running', time: new Date().toISOString(), digest, objects, note } as const;
    if (latest?.digest === digest) return Object.assign(latest, attempt);
    if (latest?.status === 'running' || latest?.status === 'suspended') latest.status = 'interrupted';
    const revision = { number: (latest?.number ?? 0) + 1, ...attempt };
    // However many attempts fail, the last revision that worked stays, to roll back to.
    const lastGood = this.revisions.findLast(({ snapshot, unverified }) => snapshot && !unverified);
    const oldest = revision.number + 1 - (this.revisionsKept ?? REVISIONS_KEPT);
    this.revisions = [...this.revisions.filter((old) => old === lastGood || old.number >= oldest), revision];
    return revision;
  }

  async readSnapshot(blob: BlobRef): Promise<Snapshot> {
    return migrateSnapshot(await this.#secrets.readBlob<Snapshot>(blob));
  }

  /** The snapshot lasts if a revision or the suspension names it at the next `save`. */
  writeSnapshot(snapshot: Snapshot): Promise<BlobRef> {
    return this.#secrets.writeBlob(snapshot, this.#generation + 1);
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

  async #write(): Promise<void> {
    const { revisions, revisionsKept, checks, suspension } = this;
    const entries = [...this.entries.values()];
    const generation = this.#generation + 1;
    const contents: Inventory = { entries, checks, suspension };
    const inventory = await this.#secrets.writeBlob(contents, generation);
    const head = { format: LEDGER_FORMAT, generation, revisions, revisionsKept, inventory };
    this.#version = await this.#secrets.writeHead(head, this.#version);
    this.#generation = generation;
    const blobs = [inventory, suspension?.shipped, ...revisions.map(({ snapshot }) => snapshot)];
    const inUse = blobs.filter((blob) => blob !== undefined);
    await this.#secrets.sweep(generation, inUse);
  }
}
