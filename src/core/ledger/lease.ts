import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import { pause } from '../cluster/backoff.js';
import { hasReason } from '../cluster/errors.js';
import type { ObjectRef } from '../cluster/types.js';
import type { Cluster } from '../cluster/writer.js';
import { stringAt } from '../objects/data.js';
import { WorkError } from '../objects/errors.js';
import type { KubeObject } from '../objects/object.js';
import { type App, describeApp } from './app.js';
import type { Session } from './session.js';

/** A lease that nobody has renewed for this long may be taken. */
const DURATION_MS = 10_000;
const RENEW_MS = 2_000;
/** A run starts a write only this soon after a renewal, so that the write ends before the lease does. */
const TRUSTED_MS = 6_000;
const POLL_MS = 500;

/** The right to change one app. */
export class Lease {
  /** Whether another run held it first, and so may have changed the app since it was last read. */
  wasContested = false;
  readonly #cluster: Cluster;
  readonly #app: App;
  readonly #holder = `${hostname()}, process ${process.pid}, run ${randomUUID().slice(0, 8)}`;
  #held?: KubeObject;
  #renewedAt = 0;
  #renewing?: Promise<void>;
  #timer?: NodeJS.Timeout;

  private constructor({ clusters, app }: Session) {
    this.#cluster = clusters.home;
    this.#app = app;
  }

  static async during<T>(
    session: Session,
    waitLimitMs: number,
    work: (lease: Lease) => Promise<T>,
  ): Promise<T> {
    const lease = new Lease(session);
    await lease.#acquire(session, waitLimitMs);
    try {
      return await work(lease);
    } finally {
      await lease.#release();
    }
  }

  /** For display only, since it trusts the holder's clock. */
  static async seemsHeld({ clusters, app }: Pick<Session, 'clusters' | 'app'>): Promise<boolean> {
    const renewed = stringAt(await clusters.home.get(refOf(app)), ['spec', 'renewTime']);
    return renewed !== undefined && Date.now() - Date.parse(renewed) < DURATION_MS;
  }

  /** To be awaited before each write. Throws if another run has taken over, as it may after a long stall. */
  async confirm(): Promise<void> {
    while (performance.now() - this.#renewedAt > TRUSTED_MS) await this.#renew();
  }

  /** Expiry is timed on this machine, from when a version was first seen: no two clocks need agree. */
  async #acquire({ signal, report }: Session, waitLimitMs: number): Promise<void> {
    const started = performance.now();
    let seen: { version?: string; at: number } | undefined;
    for (;;) {
      const current = await this.#cluster.get(refOf(this.#app));
      const now = performance.now();
      const version = current?.metadata.resourceVersion;
      const wasRenewed = seen !== undefined && seen.version !== version;
      if (!seen || wasRenewed) seen = { version, at: now };
      const isFree = !current || now - seen.at > DURATION_MS;
      if (isFree && (await this.#write(current))) break;
      if (wasRenewed && now - started > waitLimitMs) throw this.#busy(current);
      if (!this.wasContested) report({ type: 'note', message: `Waiting for another run${heldBy(current)}.` });
      this.wasContested = true;
      await pause(POLL_MS, signal);
      signal.throwIfAborted();
    }
    // A renewal that fails here is tried again, and reported, by `confirm`.
    this.#timer = setInterval(() => this.#renew().catch(() => {}), RENEW_MS).unref();
  }

  #renew(): Promise<void> {
    this.#renewing ??= this.#write(this.#held)
      .then((isHeld) => {
        if (isHeld) return;
        throw new WorkError(`Another run has taken over ${describeApp(this.#app)}, so this one stopped.`, {
          code: 'lease/lost',
          next: 'See where the app stands with `keelson status`.',
        });
      })
      .finally(() => {
        this.#renewing = undefined;
      });
    return this.#renewing;
  }

  /** Replaces exactly `previous`. False if another run was quicker. */
  async #write(previous: KubeObject | undefined): Promise<boolean> {
    const sentAt = performance.now();
    const { apiVersion, kind, name, namespace } = refOf(this.#app);
    const lease = {
      apiVersion,
      kind,
      metadata: {
        name,
        namespace,
        resourceVersion: previous?.metadata.resourceVersion,
        uid: previous?.metadata.uid,
      },
      spec: {
        holderIdentity: this.#holder,
        leaseDurationSeconds: DURATION_MS / 1000,
        renewTime: new Date().toISOString().replace('Z', '000Z'),
      },
    };
    try {
      this.#held = await (previous ? this.#cluster.update(lease) : this.#cluster.create(lease));
    } catch (error) {
      const wasDeleted = previous !== undefined && hasReason(error, 'NotFound');
      if (!wasDeleted && !hasReason(error, 'Conflict', 'AlreadyExists')) throw error;
      // A write whose reply was lost is sent again, and then collides with itself.
      const current = await this.#cluster.get(refOf(this.#app));
      if (holderOf(current) !== this.#holder) return false;
      this.#held = current;
    }
    this.#renewedAt = sentAt;
    return true;
  }

  /** A lease that cannot be deleted expires, so a failure here must not hide the run's own result. */
  async #release(): Promise<void> {
    clearInterval(this.#timer);
    await this.#renewing?.catch(() => {});
    const preconditions = { resourceVersion: this.#held?.metadata.resourceVersion };
    await this.#cluster.delete(refOf(this.#app), { preconditions, retryMs: RENEW_MS }).catch(() => {});
  }

  #busy(current: KubeObject | undefined): WorkError {
    return new WorkError(`Another run${heldBy(current)} is still changing ${describeApp(this.#app)}.`, {
      code: 'lease/held',
      next: 'Run the command again when it has ended, or wait longer with --timeout.',
    });
  }
}

function refOf({ name, namespace }: App): ObjectRef {
  return { apiVersion: 'coordination.k8s.io/v1', kind: 'Lease', namespace, name: `keelson.${name}` };
}

function holderOf(lease: KubeObject | undefined): string | undefined {
  return stringAt(lease, ['spec', 'holderIdentity']);
}

function heldBy(lease: KubeObject | undefined): string {
  return lease ? ` (${holderOf(lease)})` : '';
}
