import { ClusterError, hasReason, SCHEMA_MISMATCH } from '../cluster/errors.js';
import type { WriteOptions } from '../cluster/types.js';
import type { Cluster } from '../cluster/writer.js';
import { addressKey, describeAddress, isCrd, namespaceAddress } from '../ledger/address.js';
import type { Clusters } from '../ledger/session.js';
import { messageOf, type Problem } from '../objects/errors.js';
import { parseKubePath } from '../objects/field-path.js';
import { type KubeObject, originOf } from '../objects/object.js';
import { HOME_CLUSTER } from '../objects/resource.js';
import { definedKind } from '../objects/scope.js';
import { AS_UPDATE, createObject, overwrite, withLatest } from './conditional-write.js';
import type { DesiredResource } from './desired.js';
import { patchFor } from './merge.js';
import { endsTheRun, problemWith } from './request-errors.js';

export type DryRunResult =
  | { outcome: 'accepted'; result: KubeObject }
  /** The server cannot tell until something else in the same plan has been applied. */
  | { outcome: 'unjudged' }
  | { outcome: 'immutable'; fields: string[] }
  /** `fields` are those that the server finds invalid. */
  | { outcome: 'refused'; problem: Problem; fields: string[] };

/** How the API server words its refusals to change a field, from Services to StatefulSets. */
const IMMUTABLE = /immutable|may not change|cannot change|may not be changed|updates to .* are forbidden/i;

/** A field that does not fit the schema is named only in the message. What follows a `[` there is no path. */
const MISMATCHED_FIELD = /\s\.([\w.-]+)\S*: /;
const UNKNOWN_FIELD = /unknown field "([^"]+)"/;

/** Stands in for a namespace that does not exist yet. */
const STAND_IN = 'default';

/** Why an object cannot be created while the one that it is to replace is still there. */
const BLOCKED_BY_OLD_OBJECT = /already exists|already allocated|exceeded quota/;

/** Asks the server what it would make of an object. */
export class DryRun {
  /** What the server remarks on: deprecated APIs, Pod security. */
  readonly warnings: Problem[] = [];
  readonly #clusters: Clusters;
  readonly #newKeys: ReadonlySet<string>;
  readonly #newNames: ReadonlySet<string>;
  readonly #redefinedKinds = new Set<string>();

  /** `created` do not exist yet, and `changed` may be about to change. */
  constructor(
    clusters: Clusters,
    created: readonly Pick<DesiredResource, 'address'>[],
    changed: readonly DesiredResource[],
  ) {
    this.#clusters = clusters;
    this.#newKeys = new Set(created.map(({ address }) => addressKey(address)));
    this.#newNames = new Set(created.map(({ address }) => address.name));
    for (const { object } of changed.filter(({ address }) => isCrd(address))) {
      const { group, kind } = definedKind(object);
      this.#redefinedKinds.add(`${group}/${kind}`);
    }
  }

  async ofCreation(desired: DesiredResource): Promise<DryRunResult> {
    const { address, object } = desired;
    const namespace = namespaceAddress(address.namespace, address.cluster);
    if (this.#newKeys.has(addressKey(namespace))) return this.#inStandIn(desired);
    return this.#try(desired, (cluster, options) => createObject(cluster, object, options));
  }

  ofApply(desired: DesiredResource, object: KubeObject): Promise<DryRunResult> {
    return this.#try(desired, async (cluster, options) => {
      const overwritten = desired.policy.overwrite
        ? await withLatest(cluster, desired.address, (latest) => overwrite(cluster, object, latest, options))
        : undefined;
      return overwritten ?? cluster.apply(object, { ...options, force: true });
    });
  }

  ofMerge(desired: DesiredResource, merged: KubeObject, live: KubeObject): Promise<DryRunResult> {
    return this.#try(desired, (cluster, options) =>
      cluster.patch(desired.address, patchFor(merged, live), { ...options, ...AS_UPDATE }),
    );
  }

  /** Tries the creation that follows a deletion, which would lose the object if it were refused. */
  async ofReplacement(desired: DesiredResource): Promise<DryRunResult> {
    const cluster = await this.#clusters.get(desired.address.cluster);
    try {
      return {
        outcome: 'accepted',
        result: await cluster.create(desired.object, { dryRun: true, strict: true }),
      };
    } catch (error) {
      return BLOCKED_BY_OLD_OBJECT.test(messageOf(error))
        ? { outcome: 'unjudged' }
        : this.#explain(desired, error);
    }
  }

  /** A dry run needs its namespace to exist, so another namespace stands in. Schema errors are the same in both. */
  async #inStandIn(desired: DesiredResource): Promise<DryRunResult> {
    const cluster = await this.#clusters.get(desired.address.cluster);
    const { object } = desired;
    const moved = { ...object, metadata: { ...object.metadata, namespace: STAND_IN } };
    try {
      await createObject(cluster, moved, { dryRun: true });
    } catch (error) {
      if (endsTheRun(error) || isWrongAnywhere(desired, error)) return this.#explain(desired, error);
    }
    return { outcome: 'unjudged' };
  }

  async #try(
    desired: DesiredResource,
    write: (cluster: Cluster, options: WriteOptions) => Promise<KubeObject>,
  ): Promise<DryRunResult> {
    const cluster = await this.#clusters.get(desired.address.cluster);
    const options = { dryRun: true, onWarning: (text: string): void => this.#noteWarning(desired, text) };
    try {
      return { outcome: 'accepted', result: await write(cluster, options) };
    } catch (error) {
      return this.#explain(desired, error);
    }
  }

  #noteWarning({ address, source }: DesiredResource, text: string): void {
    const message = `The server warns of ${describeAddress(address)}: ${text}`;
    this.warnings.push({ severity: 'warning', code: 'up/server-warning', message, at: source.origin });
  }

  #explain(desired: DesiredResource, error: unknown): DryRunResult {
    const { address, source } = desired;
    if (endsTheRun(error)) throw error;
    if (hasReason(error, 'NotFound') && error.message.startsWith('namespaces ')) {
      return { outcome: 'refused', problem: noNamespace(desired), fields: [] };
    }
    if (this.#redefinedKinds.has(`${address.group}/${address.kind}`)) return { outcome: 'unjudged' };
    // The object has appeared since it was read. Its owner is checked when it is written.
    if (hasReason(error, 'Conflict', 'AlreadyExists')) return { outcome: 'unjudged' };
    if (this.#missesNewObject(error)) return { outcome: 'unjudged' };
    // A patch that cannot be decoded is given as the cause, but is no field of the object.
    const causes = error instanceof ClusterError ? error.causes.filter(({ field }) => field !== 'patch') : [];
    if (causes.length > 0 && causes.every(({ message = '' }) => IMMUTABLE.test(message))) {
      return { outcome: 'immutable', fields: [...new Set(causes.map(({ field = 'spec' }) => field))] };
    }
    const text = messageOf(error);
    const field = UNKNOWN_FIELD.exec(text)?.[1] ?? causes[0]?.field ?? MISMATCHED_FIELD.exec(text)?.[1] ?? '';
    const at = originOf(source, parseKubePath(field));
    const fields = hasReason(error, 'Invalid') ? causes.flatMap((cause) => cause.field ?? []) : [];
    return { outcome: 'refused', problem: problemWith(address, 'apply', error, at), fields };
  }

  /** Admission looks some references up: a Pod's ServiceAccount and PriorityClass, a binding's Role. */
  #missesNewObject(error: unknown): boolean {
    if (!hasReason(error, 'Forbidden', 'NotFound')) return false;
    const [, quoted, bare] = /"([^"]+)" not found|with name (\S+) was found/.exec(error.message) ?? [];
    return this.#newNames.has(quoted ?? bare ?? '');
  }
}

function noNamespace({ address: { namespace, cluster }, source }: DesiredResource): Problem {
  const where = cluster === HOME_CLUSTER ? '' : ` in cluster "${cluster}"`;
  return {
    severity: 'error',
    code: 'up/no-namespace',
    message: `The namespace "${namespace}" does not exist${where}.`,
    at: source.origin,
    next: `Add a Namespace to the sources, or create it with \`kubectl create namespace ${namespace}\`.`,
  };
}

/** Not what permissions, quotas or admission policies say, since those differ from one namespace to the next. */
function isWrongAnywhere({ address }: DesiredResource, error: unknown): boolean {
  if (!(error instanceof ClusterError)) return true;
  const { reason, message, causes } = error;
  if (reason === 'UnknownKind' || SCHEMA_MISMATCH.test(message)) return true;
  // A namespace's LimitRange changes a Pod before it is validated.
  if (address.kind === 'Pod' || message.includes('admission webhook')) return false;
  return reason === 'Invalid' && causes.length > 0 && causes.every(({ field }) => field);
}
