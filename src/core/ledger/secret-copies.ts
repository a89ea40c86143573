import { hasReason } from '../cluster/errors.js';
import type { ObjectRef } from '../cluster/types.js';
import { KeelsonError, type Problem } from '../objects/errors.js';
import { type KubeObject, nameOf } from '../objects/object.js';
import { isSecret } from '../objects/secrets.js';
import { ownerLabels } from './app.js';
import { type CopyRef, LEDGER_LABEL, LEDGER_SECRET_TYPE, type SnapshotItem } from './format.js';
import type { LedgerKeys } from './keys.js';
import { isAtHome } from './places.js';
import type { Session } from './session.js';

const SECRET = { apiVersion: 'v1', kind: 'Secret' } as const;
/** No app can have this name, so the ledger of an app in that namespace never takes a copy for one of its parts. */
const COPY_LABEL_VALUE = 'Copy';

/**
 * A rollback needs a Secret's earlier values, but the ledger's namespace may have more readers than the Secret's.
 * So the values of a Secret in another namespace or cluster are kept beside that Secret.
 */
export class SecretCopies {
  readonly #session: Session;
  readonly #keys: LedgerKeys;

  constructor(session: Session, keys: LedgerKeys) {
    this.#session = session;
    this.#keys = keys;
  }

  /** Where the item's values belong, or undefined if the snapshot itself may hold them. */
  async placeFor({ cluster, object }: SnapshotItem): Promise<CopyRef | undefined> {
    const { app } = this.#session;
    const { namespace = app.namespace } = object.metadata;
    const place = { cluster, namespace };
    if (isAtHome(place, app) || !isSecret(object) || !object.data) return undefined;
    return { ...place, name: `keelson.copy.${app.name}.${await this.#keys.keyedDigest(object, place)}` };
  }

  /** A namespace that has been deleted since gets no copy: its Secrets went with it. */
  async write(copy: CopyRef, { data }: KubeObject): Promise<void> {
    const labels = { ...ownerLabels(this.#session.app), [LEDGER_LABEL]: COPY_LABEL_VALUE };
    const metadata = { name: copy.name, namespace: copy.namespace, labels };
    const cluster = await this.#session.clusters.get(copy.cluster);
    try {
      await cluster.create({ ...SECRET, metadata, type: LEDGER_SECRET_TYPE, immutable: true, data });
    } catch (error) {
      if (!hasReason(error, 'AlreadyExists', 'NotFound')) throw error;
    }
  }

  /** The item as it was shipped. If its values are lost, it leaves the live Secret as it is: the rest can go back. */
  async restore({ copy, ...item }: SnapshotItem): Promise<SnapshotItem> {
    if (!copy) return item;
    const data = await this.read(copy);
    if (data) return { ...item, object: { ...item.object, data } };
    const problem: Problem = {
      severity: 'warning',
      code: 'ledger/copy-missing',
      message: `The earlier values of the Secret ${copy.namespace}/${nameOf(item.object)} cannot be read from ${copy.name}, so they cannot be restored.`,
      next: 'To restore them, run `keelson up` with the sources of that revision.',
    };
    this.#session.report({ type: 'warnings', problems: [problem] });
    return { ...item, policy: { ...item.policy, applyOnce: [{ path: [], when: 'always' }] } };
  }

  /** False if the copy may still be there, in which case a later run tries again. */
  async delete(copy: CopyRef): Promise<boolean> {
    try {
      await (await this.#session.clusters.get(copy.cluster)).delete(refOf(copy));
      return true;
    } catch (error) {
      if (error instanceof KeelsonError) return false;
      throw error;
    }
  }

  async read(copy: CopyRef): Promise<unknown> {
    try {
      return (await (await this.#session.clusters.get(copy.cluster)).get(refOf(copy)))?.data;
    } catch (error) {
      if (error instanceof KeelsonError) return undefined;
      throw error;
    }
  }
}

function refOf({ namespace, name }: CopyRef): ObjectRef {
  return { ...SECRET, namespace, name };
}
