import type { ObjectCache } from '../../cluster/object-cache.js';
import type { ClusterReader } from '../../cluster/types.js';
import { HealthContexts } from '../../health/context.js';
import type { ObjectRef } from '../../health/definition-check.js';
import type { HealthCheck, HealthReport } from '../../health/report.js';
import { healthOf } from '../../health/rules.js';
import { type Address, addressKey, describeAddress } from '../../ledger/address.js';
import type { Clusters } from '../../ledger/session.js';
import { memoised, uniqueBy } from '../../objects/collections.js';
import { concurrently } from '../../objects/concurrency.js';
import { groupOf, type KubeObject } from '../../objects/object.js';
import type { ResourcePolicy } from '../../objects/resource-policy.js';
import { readObjects } from '../../plan/read-live.js';

/** A desired resource, or an entry of the ledger. */
interface Subject {
  readonly address: Address;
  readonly policy?: Pick<ResourcePolicy, 'waitFor'>;
  /** It is a Job that the cluster deletes once it has finished. */
  readonly removedWhenFinished?: true;
}

export interface ObjectHealth<S extends Subject> {
  subject: S;
  live?: KubeObject;
  report: HealthReport;
}

type LiveObjects = ReadonlyMap<string, KubeObject>;

/** Reads live objects and tells their health, by their definition's policy if there is one, else by their status. */
export class HealthReader {
  readonly #clusters: Clusters;
  readonly #checks: readonly HealthCheck[];
  readonly #contextsIn = memoised((cluster: ClusterReader) => new HealthContexts(cluster));

  constructor(clusters: Clusters, checks: readonly HealthCheck[]) {
    this.#clusters = clusters;
    this.#checks = checks;
  }

  /** The results are in the order of `subjects`. With a cache, only what it cannot watch is requested. */
  async read<S extends Subject>(subjects: readonly S[], cache?: ObjectCache): Promise<ObjectHealth<S>[]> {
    const addresses = subjects.map(({ address }) => address);
    const keys = new Set(addresses.map(addressKey));
    const checks = this.#checks.filter((check) =>
      addressesIn(check).some((one) => keys.has(addressKey(one))),
    );
    const needed = uniqueBy([...addresses, ...checks.flatMap(addressesIn)], addressKey);
    const objects = await (cache ? this.#readThrough(cache, needed) : readObjects(this.#clusters, needed));

    const results = await concurrently(subjects, async (subject) => {
      const live = objects.get(addressKey(subject.address));
      return { subject, live, report: await this.#ownReport(subject, live) };
    });
    const checked = results.filter(({ subject }) => !subject.policy?.waitFor);
    const reports = new Map(checked.map(({ subject, report }) => [addressKey(subject.address), report]));
    for (const check of checks) await applyCheck(reports, check, objects);
    return results;
  }

  async #readThrough(cache: ObjectCache, addresses: readonly Address[]): Promise<LiveObjects> {
    const objects = new Map<string, KubeObject>();
    const unwatched: Address[] = [];
    await concurrently(addresses, async (address) => {
      const cluster = await this.#clusters.get(address.cluster);
      // A list of a cluster-scoped kind can be huge, as that of all CustomResourceDefinitions is.
      const collection = address.namespace
        ? await cache.collection(cluster, address, address.namespace)
        : undefined;
      const object = collection?.objects.get(address.name);
      if (object) objects.set(addressKey(address), object);
      if (!collection) unwatched.push(address);
    });
    return new Map([...objects, ...(await readObjects(this.#clusters, unwatched))]);
  }

  async #ownReport(subject: Subject, live: KubeObject | undefined): Promise<HealthReport> {
    const { address, policy, removedWhenFinished } = subject;
    const id = describeAddress(address);
    if (!live && removedWhenFinished) return { id, state: 'healthy', message: 'finished, and since deleted' };
    if (!live) return { id, state: 'missing', message: 'not in the cluster' };
    const context = await this.#contextsIn(await this.#clusters.get(address.cluster)).of(live);
    return { id, ...healthOf(live, { ...context, waitFor: policy?.waitFor }) };
  }
}

/** A check decides the health of all its objects, and its message goes to the first. */
async function applyCheck(
  reports: ReadonlyMap<string, HealthReport>,
  check: HealthCheck,
  objects: LiveObjects,
): Promise<void> {
  const { evaluateHealth } = await import('../../health/definition-check.js');
  const result = evaluateHealth(check, (ref) => objects.get(addressKey(addressOf(ref, check))));
  for (const [index, address] of addressesIn(check).entries()) {
    const report = reports.get(addressKey(address));
    if (!report || report.state === 'missing' || report.state === 'terminating') continue;
    // A health policy cannot tell "not yet" from "never", so an object that has failed by its own rule stays failed.
    if (report.state === 'failed' && !(check.healthPolicy && result.healthy)) continue;
    if (check.healthPolicy) report.state = result.healthy ? 'healthy' : 'progressing';
    if (index > 0) {
      if (report.state === 'progressing') report.message ||= 'the rest of its component is not healthy yet';
      continue;
    }
    report.message = result.message || report.message;
    report.details = result.details;
  }
}

function addressesIn(check: HealthCheck): Address[] {
  return [check.output ?? [], Object.values(check.outputs)].flat().map((ref) => addressOf(ref, check));
}

function addressOf(ref: ObjectRef, { cluster }: HealthCheck): Address {
  return { ...ref, cluster, group: groupOf(ref.apiVersion), namespace: ref.namespace ?? '' };
}
